"""A game's story, its player's reflection, and its what-ifs."""

from http import HTTPStatus

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from engine.charts.lines import draw_lines
from engine.hindsight import Hindsight
from main import access
from main.charts.drawing import draw
from main.charts.graph_data import load_paths, paths_from
from main.charts.images import chart_image
from main.configurations.rules import rules_of
from main.debrief import comparison
from main.debrief.charts import game_charts, yardstick_layout
from main.debrief.hindsight import hindsight_of
from main.debrief.paths import key_figures
from main.debrief.stored import or_what_is_stored
from main.debrief.story import compared_turns, figures_of, rounds_from, rows_of, turning_points
from main.debrief.what_if import branch, why_no_what_if
from main.debrief.yardstick import yardstick_of
from main.matches.sequels import sequel_of
from main.models import Game
from main.playing import CannotStart, why_halted
from main.presentation import presenter_for
from main.reflections.form import ReflectionForm
from main.reflections.terms import is_owed
from main.web import lanes, throttles


@lanes.in_lane(lanes.ANALYSIS)
@require_safe
@cache_control(private=True, no_cache=True)
@or_what_is_stored
def debrief(request: HttpRequest, game_id: int) -> HttpResponse:
    game = access.visible_game(request, game_id)
    return _debrief_page(request, game, ReflectionForm(game))


@or_what_is_stored
def reflect(request: HttpRequest, game_id: int) -> HttpResponse:
    game = access.my_game(request, game_id)
    if game.original_id:
        raise Http404
    # A GET is a writer who had to sign in again. The page's script has kept their text.
    if request.method == "POST":
        form = ReflectionForm(game, request.POST)
        if not form.is_valid():
            return _debrief_page(request, game, form)
        form.save()
    return redirect(reverse("debrief", args=[game.pk], fragment="reflection"))


@lanes.in_lane(lanes.ANALYSIS)
@throttles.limited_to(throttles.NEW_GAMES)
@require_POST
def what_if(request: HttpRequest, game_id: int) -> HttpResponse:
    game, turn = access.my_game(request, game_id), request.POST.get("turn", "")
    number = int(turn) if turn.isdecimal() and len(turn) < 10 else 0
    remedy = _remedy(game, number, request.POST["remedy"]) if "remedy" in request.POST else None
    try:
        imagined = branch(game, number, remedy.path if remedy else ())
    except CannotStart as reason:
        messages.error(request, _("No what-if began. %s") % reason)
        return redirect("debrief", game.pk)
    if remedy and remedy.changes:
        advice = " ".join(change.advice for change in remedy.changes if number in change.rounds)
        messages.info(request, _("The plan that you played is filled in, with this change: %s") % advice)
    return redirect(imagined)


def _remedy(game: Game, turn: int, place: str) -> Hindsight | None:
    found = enumerate(hindsight_of(game, access.current_state(game)), start=1)
    return next((one for at, one in found if (str(at), one.turn) == (place, turn)), None)


@lanes.in_lane(lanes.ANALYSIS)
@require_safe
@or_what_is_stored
def compare(request: HttpRequest, game_id: int) -> HttpResponse:
    game = access.visible_game(request, game_id)
    if not (original := game.original):
        return redirect("debrief", game.pk)
    rules = rules_of(game.rulebook_id)
    compared, current = comparison.compare(original, game), access.current_state(game)
    context = {
        "game": game,
        "original": original,
        "engine": rules.engine,
        "presenter": presenter_for(rules.engine),
        "is_player": game.player_id == request.user.pk,
        "halted": why_halted(current),
        "compared": compared,
        "figures": key_figures(rules),
        "charts": game_charts(load_paths([game, original], rules), rules) if compared.imagined.rounds else [],
    }
    return render(request, "debrief/compare.html", context)


@lanes.in_lane(lanes.PICTURES)
@require_safe
def yardstick_chart(request: HttpRequest, game_id: int) -> HttpResponse:
    game = access.visible_game(request, game_id)
    if not (yardstick := yardstick_of(game)) or not yardstick.rounds:
        raise Http404
    chart = yardstick_layout(rules_of(game.rulebook_id), rows_of(game), yardstick, "narrow" in request.GET)
    return chart_image(request, chart, lambda: draw_lines(chart), game.name, "svg")


def _debrief_page(request: HttpRequest, game: Game, form: ReflectionForm) -> HttpResponse:
    rules, rows = rules_of(game.rulebook_id), rows_of(game)
    read = figures_of(game, rows)
    rounds = rounds_from(game, rows, read)
    engine, presenter = rules.engine, presenter_for(rules.engine, game)
    is_player = game.player_id == request.user.pk
    states = compared_turns(game, game.turn, "data")
    views = [engine.view(state.data, game.seat) for state in states]
    obstacle = why_no_what_if(game) if is_player else ""
    yardstick = yardstick_of(game)
    has_bots = not game.match_id and engine.seats(states[-1].data) > 1
    context = {
        "game": game,
        "sequel": sequel_of(game) if is_player else None,
        "engine": engine,
        "presenter": presenter,
        "is_player": is_player,
        "result": presenter.scoring.shown(engine.result(states[-1].data, game.seat), rows[-1].series),
        "most_points": presenter.scoring.most(views[-1]),
        "hindsight": hindsight_of(game, states[-1]),
        "report": presenter.report(rules, *views) if game.finished and game.turn else None,
        "rounds": rounds,
        "joined_after": rows[0].rounds if game.match_id else 0,
        "turning_points": turning_points(rounds),
        "figures": key_figures(rules),
        "charts": game_charts(paths_from({game: read}, rules), rules, has_bots) if rounds else [],
        "yardstick": yardstick,
        "yardstick_chart": draw(yardstick_layout(rules, rows, yardstick)) if yardstick and yardstick.rounds else None,
        "can_branch": is_player and not obstacle,
        "obstacle": obstacle,
        "what_ifs": (game.original or game).branches.exclude(pk=game.pk).select_related("configuration").order_by("pk"),
        "form": form,
        "owes_reflection": is_player and is_owed(game),
    }
    status = HTTPStatus.UNPROCESSABLE_ENTITY if form.errors else HTTPStatus.OK
    return render(request, "debrief/debrief.html", context, status=status)
