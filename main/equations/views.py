"""The equations map of a game or a state: its index, or with a `name` that term's page."""

from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from main import access
from main.configurations.rules import current_rules, rules_of
from main.equations.map import EquationsMap

LONGEST_QUERY = 100


@require_safe
def of_game(request: HttpRequest, game_id: int, name: str | None = None) -> HttpResponse:
    game = access.visible_game(request, game_id)
    rules = rules_of(game.rulebook_id)
    view = rules.engine.view(access.current_state(game).data, game.seat)
    equations = EquationsMap(rules, view, reverse("game_equations", args=[game.pk]))
    return _page(request, equations, name, game=game, is_player=game.player_id == request.user.pk, state=None)


@require_safe
def of_state(request: HttpRequest, course_id: int, state_id: int, name: str | None = None) -> HttpResponse:
    course, state = access.taught_state(request, course_id, state_id)
    url = reverse("state_equations", args=[course.pk, state.pk])
    rules = current_rules(state.configuration)
    equations = EquationsMap(rules, state.data if state.game_id else rules.with_defaults(state.data), url)
    return _page(request, equations, name, game=None, course=course, state=state)


def _page(request: HttpRequest, equations: EquationsMap, name: str | None, **context: Any) -> HttpResponse:
    if name is None:
        query = request.GET.get("q", "").strip()[:LONGEST_QUERY]
        context.update(query=query, longest_query=LONGEST_QUERY, found=partial(equations.any_match, query))
        return render(request, "equations/index.html", {"map": equations, **context})
    if (entry := equations.find(name, request.GET.get("part", ""))) is None:
        raise Http404
    return render(request, "equations/entry.html", {"map": equations, "entry": entry, **context})
