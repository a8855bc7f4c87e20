"""Reading a posted plan, and what may be wrong with it."""

from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _

from engine.contract import Decisions
from engine.logic import WHOLE_TURN, IllegalDecision, SeededLuck, Turn
from main.configurations.rules import rules_of
from main.models import Game, State
from main.models.games import new_seed
from main.playing import permitted_decisions
from main.presentation import presenter_for
from main.presentation.base import Presenter, Submission


def presenter_of(game: Game) -> Presenter:
    return presenter_for(rules_of(game.rulebook_id).engine, game)


def read_plan(request: HttpRequest, game: Game, view: dict[str, Any]) -> Submission:
    presenter = presenter_of(game)
    submission = presenter.read_form(rules_of(game.rulebook_id), request)
    presenter.fill_blanks(view, submission.decisions)
    return submission


def posted_turn(request: HttpRequest) -> int:
    turn = request.POST.get("turn", "")
    if not (turn.isascii() and turn.isdigit() and len(turn) < 10):
        raise IllegalDecision({WHOLE_TURN: _("The form did not say which turn it was for. Send it again.")})
    return int(turn)


def forecast_of(game: Game, state: dict[str, Any], view: dict[str, Any], decisions: Decisions) -> Any:
    """The plan is checked against `state`, and raises IllegalDecision as playing it would.

    The forecast gets only the player's view, and throwaway luck.
    """
    rules = rules_of(game.rulebook_id)
    permitted = permitted_decisions(rules, State(game=game, data=state), decisions)
    _seat, settled = Turn(rules.engine, state, permitted, SeededLuck(0), game.seat).check()
    return presenter_of(game).forecast(view, settled, new_seed())


def engine_failed() -> dict[str, str]:
    return {
        WHOLE_TURN: _(
            "The simulation failed, through no fault of yours. Your decisions are kept: send them again, try others,"
            " or tell your instructor."
        )
    }


def beyond_the_model() -> dict[str, str]:
    return {
        WHOLE_TURN: _("This plan takes the game beyond the numbers it can hold. Try another, or tell your instructor.")
    }
