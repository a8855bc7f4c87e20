"""A game's graphs: the page, the image and the numbers. All three read the same query."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.db.models import Case, F, Q, When
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from engine.charts.lines import draw_lines
from engine.charts.style import IMAGE_TYPES
from engine.spreadsheets import BYTE_ORDER_MARK, csv_pieces
from engine.text import quoted
from main import access
from main.charts.drawing import draw
from main.charts.graph import MOST_GAMES, MOST_SERIES, Graph, read_graph
from main.charts.graph_data import Series
from main.charts.graph_layout import lay_out
from main.charts.images import chart_image
from main.models import Game
from main.naming import name_from
from main.web import lanes, throttles
from main.web.downloads import download

MOST_OFFERED_GAMES = 1000


@lanes.in_lane(lanes.ANALYSIS)
@require_safe
def graphs(request: HttpRequest, game_id: int) -> HttpResponse:
    graph = _requested_graph(request, game_id)
    game = graph.paths[0].game
    context = {
        "game": game,
        "engine": graph.engine,
        "is_player": game.player_id == request.user.pk,
        "graph": graph,
        "drawing": None if graph.faults else draw(lay_out(graph)),
        "choices": _choices(graph),
        "by_category": _by_category,
        "most_series": MOST_SERIES,
        "most_games": MOST_GAMES,
        **_games_to_overlay(request, graph),
    }
    return render(request, "graphs/page.html", context, status=400 if graph.faults else 200)


@lanes.in_lane(lanes.PICTURES)
@require_safe
def graph_image(request: HttpRequest, game_id: int, image_type: str) -> HttpResponse:
    if image_type not in IMAGE_TYPES:
        raise Http404
    graph = _requested_graph(request, game_id)
    if graph.faults:
        return _refusal(graph)
    chart = lay_out(graph, is_narrow=request.GET.get("narrow") == "1")
    return chart_image(request, chart, lambda: draw_lines(chart), _file_name(graph), image_type)


@lanes.in_lane(lanes.EXPORTS)
@throttles.limited_to(throttles.EXPORTS)
@require_safe
def graph_csv(request: HttpRequest, game_id: int) -> HttpResponse:
    graph = _requested_graph(request, game_id)
    if graph.faults:
        return _refusal(graph)
    header = [_("Game"), _(graph.engine.round_name), *(series.heading for series in graph.columns), _("What happened")]
    rows = [[path.label, at, *values, marks] for path in graph.paths for at, values, marks in graph.rows(path)]
    return download(BYTE_ORDER_MARK + "".join(csv_pieces([header, *rows])), _file_name(graph), "csv", "text/csv")


def _requested_graph(request: HttpRequest, game_id: int) -> Graph:
    games, faults = [access.visible_game(request, game_id)], []
    others = [other for other in dict.fromkeys(request.GET.getlist("with")) if other not in ("", str(game_id))]
    if len(others) >= MOST_GAMES:
        message = _("A graph can compare %(most)d games, and %(count)d are chosen. Choose fewer.")
        faults.append(message % {"most": MOST_GAMES, "count": len(others) + 1})
    for other in others[: MOST_GAMES - 1]:
        if re.fullmatch(r"[1-9][0-9]{0,17}", other):
            games.append(access.visible_game(request, int(other)))
        else:
            faults.append(_("%s is not the number of a game.") % quoted(other))
    graph = read_graph(games, request.GET)
    graph.faults += faults
    return graph


def _refusal(graph: Graph) -> HttpResponse:
    return HttpResponseBadRequest("\n".join(graph.faults), content_type="text/plain; charset=utf-8")


def _file_name(graph: Graph) -> str:
    return f"{graph.paths[0].game.name} {graph.title}"


def _choices(graph: Graph) -> dict[str, Series]:
    """The catalogue, with `health/*` before the first `health/...`."""
    choices: dict[str, Series] = {}
    for series in graph.catalogue.values():
        if series.member:
            choices.setdefault(series.wildcard, replace(series, name=series.wildcard, member=_("all")))
        choices[series.name] = series
    return choices


def _by_category(offered: Iterable[Series]) -> dict[str, list[Series]]:
    categories = defaultdict(list)
    for series in offered:
        categories[series.category].append(series)
    return categories


def _games_to_overlay(request: HttpRequest, graph: Graph) -> dict[str, Any]:
    """The player's other games and those already shown, and for staff the rest of those that they may see."""
    game, shown = graph.paths[0].game, [path.game.pk for path in graph.paths[1:]]
    user = access.user_of(request)
    mine = Q(player=user, is_removed=False, course__in=access.my_courses(request).values("pk"))
    offered = Q(pk__in=shown) | Q(access.is_overseen_by(user), course=game.course_id)
    games = (
        Game.objects.filter(
            offered | mine,
            configuration__engine_key=graph.engine.key,
            configuration__engine_version=graph.engine.version,
        )
        .exclude(pk=game.pk)
        .order_by(
            Case(When(Q(pk__in=shown), then=0), When(player=game.player_id, then=1), default=2),
            "player__last_name",
            "player",
            "-pk",
        )
        .values("pk", "name", "rounds", "original", "player", "player__first_name", "player__last_name")
        .annotate(username=F("player__username"))
    )
    near: list[dict[str, Any]] = []
    far: list[dict[str, Any]] = []
    for other in games[:MOST_OFFERED_GAMES]:
        name = name_from(other["player__first_name"], other["player__last_name"], other["username"])
        owner, is_shown = "" if other["player"] == game.player_id else name, other["pk"] in shown
        (far if owner and not is_shown else near).append({**other, "owner": owner, "is_shown": is_shown})
    return {"near_games": near, "class_games": far}
