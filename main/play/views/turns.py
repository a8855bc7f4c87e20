"""The game page, and what its form leads to."""

import logging
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.db import Error as DatabaseFault
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from engine.contract import Decisions
from engine.logic import WHOLE_TURN, IllegalDecision, SeededLuck, Turn
from engine.registry import UnknownEngine
from main import access
from main.configurations.rules import rules_of
from main.configurations.schemas import InvalidData
from main.debrief.stored import or_what_is_stored
from main.debrief.what_if import plan_for_now
from main.models import Game, State
from main.models.games import new_seed
from main.play.repeats import play_while_quiet
from main.playing import BeyondKnownLuck, StaleTurn, permitted_decisions, play_turn, require_turn, why_halted
from main.presentation import presenter_for
from main.presentation.base import Draft, Presenter, Submission
from main.presentation.notices import grouped
from main.web import lanes, throttles

logger = logging.getLogger(__name__)


@require_safe
@cache_control(private=True, no_cache=True)
@or_what_is_stored
def show_game(request: HttpRequest, game_id: int) -> HttpResponse:
    game = access.visible_game(request, game_id)
    if game.finished:
        return redirect("report", game.pk, game.turn)
    current, previous = _latest_states(game)
    return _game_page(request, current, previous=previous)


def submit_turn(request: HttpRequest, game_id: int) -> HttpResponse:
    """With `?ask_if_risky`, a plan whose forecast is risky comes back unplayed, to be confirmed.

    With `?repeat`, the turns that follow are played too, while they are quiet.
    """
    game = access.my_game(request, game_id)
    if request.method != "POST":
        return redirect(game)
    current, submission = _read_form(request, game)
    try:
        if "ask_if_risky" in request.GET and (outlook := _risky_forecast(request, current, submission)):
            return _game_page(request, current, submission, outlook=outlook, asks_to_confirm=True)
        state = play_turn(current, _posted_turn(request), submission.decisions)
    except StaleTurn:
        return _already_played(request, game_id)
    except BeyondKnownLuck as limit:
        return _game_page(request, current, submission, limit.faults, is_at_limit=True)
    except IllegalDecision as error:
        return _game_page(request, current, submission, error.faults)
    except (InvalidData, ArithmeticError):
        logger.exception("Game %d could not be played from turn %d.", game.pk, game.turn)
        return _game_page(request, current, submission, _beyond_the_model())
    except (DatabaseFault, UnknownEngine):
        raise
    except Exception:
        logger.exception("The engine failed at turn %d of game %d.", game.turn, game.pk)
        return _game_page(request, current, submission, _engine_failed())
    if "repeat" in request.GET and _presenter_of(game).most_repeats:
        _repeat(request, current, state)
    if _returns_to_board(game):
        return HttpResponseRedirect(game.get_absolute_url())
    return HttpResponseRedirect(reverse("report", args=[game.pk, game.turn]))


def _repeat(request: HttpRequest, previous: State, latest: State) -> None:
    game, first = latest.played_in, latest.rounds
    reason = play_while_quiet(previous, latest)
    engine = rules_of(game.rulebook_id).engine
    if game.rounds > first:
        span = {"rounds": _(engine.rounds_name).capitalize(), "first": first, "last": game.rounds}
        played = _("%(rounds)s %(first)d to %(last)d were played.") % span
    else:
        played = _("Only one %s was played.") % _(engine.round_name).lower()
    messages.info(request, f"{played} {reason}".strip())


@lanes.in_lane(lanes.FORECASTS)
@throttles.limited_to(throttles.FORECASTS)
def forecast(request: HttpRequest, game_id: int) -> HttpResponse:
    """Try the plan under throwaway luck. The page's script asks for the panel alone; without script, it is a page."""
    game = access.my_game(request, game_id)
    presenter = _presenter_of(game)
    if not presenter.has_forecast:
        raise Http404
    if request.method != "POST":
        return redirect(game)
    panel_only = request.headers.get("X-Requested-With") == "fetch"
    current, submission = _read_form(request, game)
    outlook, faults = None, {}
    try:
        outlook = presenter.forecast(*_checked_plan(request, current, submission), new_seed())
    except StaleTurn:
        if not panel_only:
            return _already_played(request, game_id)
        faults = {WHOLE_TURN: _("This turn has been played already, perhaps in another tab. Reload the page.")}
    except IllegalDecision as error:
        faults = error.faults
    except ArithmeticError:
        faults = _beyond_the_model()
    except DatabaseFault:
        raise
    except Exception:
        logger.exception("The forecast failed at turn %d of game %d.", game.turn, game.pk)
        faults = _engine_failed()
    if not panel_only:
        return _game_page(request, current, submission, faults, outlook)
    context = {"presenter": presenter, "forecast": outlook, "faults": submission.by_field(faults)}
    return render(request, "games/forecast.html", context)


def _checked_plan(request: HttpRequest, current: State, submission: Submission) -> tuple[dict[str, Any], Decisions]:
    """The player's view and settled decisions. Raises StaleTurn or IllegalDecision, as playing them would."""
    game = current.played_in
    require_turn(game, _posted_turn(request))
    rules = rules_of(game.rulebook_id)
    view = rules.engine.view(current.data, game.seat)
    decisions = permitted_decisions(rules, current, submission.decisions)
    _seat, decisions = Turn(rules.engine, view, decisions, SeededLuck(0), game.seat).check()
    return view, decisions


def _risky_forecast(request: HttpRequest, current: State, submission: Submission) -> Any:
    """The plan's forecast if it is risky, or else None."""
    presenter = _presenter_of(current.played_in)
    outlook = presenter.forecast(*_checked_plan(request, current, submission), new_seed())
    return outlook if outlook and outlook.is_risky else None


def _latest_states(game: Game) -> tuple[State, State | None]:
    """The current state and, if the page tells what led to it, the one before. It takes one query."""
    if not (game.turn and _presenter_of(game).has_news):
        return access.current_state(game), None
    states = game.states.filter(turn__in=[game.turn - 1, game.turn]).only("game", "steps", "data", "report")
    previous, current = states.order_by("turn")
    return current, previous


def _game_page(
    request: HttpRequest,
    current: State,
    submission: Submission | None = None,
    faults: dict[str, str] | None = None,
    outlook: Any = None,
    is_at_limit: bool = False,
    asks_to_confirm: bool = False,
    previous: State | None = None,
) -> HttpResponse:
    game = current.played_in
    rules = rules_of(game.rulebook_id)
    presenter = presenter_for(rules.engine, game)
    view = rules.engine.view(current.data, game.seat)
    is_player = game.player_id == request.user.pk
    halted = why_halted(current)
    # How far the other seats' replies go is known only once a move has been tried.
    may_try_another = is_at_limit and not halted
    if is_at_limit and faults:
        halted = faults[WHOLE_TURN]
    can_play = is_player and not game.has_closed and not halted
    field_faults = submission.by_field(faults or {}) if submission else {}
    plan = None if submission else plan_for_now(current)
    start = presenter.filled_in(rules, view, plan) if plan else submission
    draft = Draft(start, field_faults, reverse("game_equations", args=[game.pk]))
    has_notices = previous is not None or presenter.has_quick_turns
    context = {
        "game": game,
        "engine": rules.engine,
        "presenter": presenter,
        "is_player": is_player,
        "halted": halted,
        "may_try_another": may_try_another,
        "board": presenter.board(rules, view),
        "form": presenter.form(rules, view, draft) if can_play else None,
        "notices": grouped(presenter.corrected(current.report.get("notices", []))) if has_notices else [],
        "report": presenter.report(rules, rules.engine.view(previous.data, game.seat), view) if previous else None,
        "was_posted": submission is not None,
        "faults": field_faults,
        "forecast": outlook,
        "asks_to_confirm": asks_to_confirm,
    }
    status = HTTPStatus.UNPROCESSABLE_ENTITY if faults else HTTPStatus.OK
    return render(request, "games/play.html", context, status=status)


def _returns_to_board(game: Game) -> bool:
    presenter = _presenter_of(game)
    return (presenter.has_quick_turns or presenter.has_news) and not game.finished


def _presenter_of(game: Game) -> Presenter:
    return presenter_for(rules_of(game.rulebook_id).engine, game)


def _read_form(request: HttpRequest, game: Game) -> tuple[State, Submission]:
    current, rules, presenter = access.current_state(game), rules_of(game.rulebook_id), _presenter_of(game)
    submission = presenter.read_form(rules, request)
    presenter.fill_blanks(rules.engine.view(current.data, game.seat), submission.decisions)
    return current, submission


def _posted_turn(request: HttpRequest) -> int:
    turn = request.POST.get("turn", "")
    if not (turn.isascii() and turn.isdigit() and len(turn) < 10):
        raise IllegalDecision({WHOLE_TURN: _("The form did not say which turn it was for. Send it again.")})
    return int(turn)


def _already_played(request: HttpRequest, game_id: int) -> HttpResponse:
    game, asked_for = access.my_game(request, game_id), _posted_turn(request)
    if asked_for < game.turn and _returns_to_board(game):
        messages.info(request, _("That turn had been played already. This is how the game stands now."))
        return redirect(game)
    if asked_for < game.turn:
        messages.info(request, _("That turn had been played already, so nothing has changed. This is its report."))
        return redirect("report", game.pk, asked_for + 1)
    messages.info(request, _("This game is over.") if game.finished else _("That form was not for this turn."))
    return redirect(game)


def _engine_failed() -> dict[str, str]:
    return {
        WHOLE_TURN: _(
            "The simulation failed, through no fault of yours. Your decisions are kept: send them again, try others,"
            " or tell your instructor."
        )
    }


def _beyond_the_model() -> dict[str, str]:
    return {
        WHOLE_TURN: _("This plan takes the game beyond the numbers it can hold. Try another, or tell your instructor.")
    }
