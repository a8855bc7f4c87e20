"""The page on which a game is played, alone or live."""

from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from main.configurations.rules import rules_of
from main.models import Game
from main.presentation.base import Draft, Presenter, Submission
from main.presentation.notices import grouped
from main.reflections.terms import is_owed


def game_page(
    request: HttpRequest,
    game: Game,
    presenter: Presenter,
    view: dict[str, Any],
    *,
    can_play: bool,
    filled_in: Submission | None,
    faults: dict[str, str] | None,
    notices: list[Any],
    **more: Any,
) -> HttpResponse:
    """`more` is the rest of the template's context."""
    rules = rules_of(game.rulebook_id)
    field_faults = filled_in.by_field(faults) if filled_in and faults else {}
    draft = Draft(filled_in, field_faults, reverse("game_equations", args=[game.pk]))
    is_player = game.player_id == request.user.pk
    context = {
        "game": game,
        "engine": rules.engine,
        "presenter": presenter,
        "is_player": is_player,
        "board": presenter.board(rules, view),
        "form": presenter.form(rules, view, draft) if is_player and can_play else None,
        "submit_label": presenter.submit_label(view),
        "offers_repeats": not game.match_id and presenter.offers_repeats(view),
        "notices": grouped(presenter.corrected(notices)),
        "faults": field_faults,
        "owes_reflection": is_player and not can_play and is_owed(game),
        "live": None,
        "halted": "",
        "may_try_another": False,
    }
    status = HTTPStatus.UNPROCESSABLE_ENTITY if faults else HTTPStatus.OK
    return render(request, "games/play.html", context | more, status=status)
