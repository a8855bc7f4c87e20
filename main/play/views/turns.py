"""The game page, and what its form leads to."""

import logging
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.db import Error as DatabaseFault
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from engine.logic import WHOLE_TURN, IllegalDecision
from engine.registry import UnknownEngine
from main import access
from main.configurations.rules import rules_of
from main.configurations.schemas import InvalidData
from main.debrief.stored import or_what_is_stored
from main.debrief.what_if import plan_for_now
from main.live.seat import LiveSeat
from main.models import Game, State
from main.play.page import game_page
from main.play.plans import beyond_the_model, engine_failed, forecast_of, posted_turn, presenter_of, read_plan
from main.play.repeats import play_while_quiet
from main.play.views import live_turns
from main.playing import BeyondKnownLuck, StaleTurn, play_turn, require_turn, why_halted
from main.presentation.base import Submission
from main.web import lanes, throttles
from main.web.scripted import is_from_script

logger = logging.getLogger(__name__)


@require_safe
@cache_control(private=True, no_cache=True)
@or_what_is_stored
def show_game(request: HttpRequest, game_id: int) -> HttpResponse:
    game = access.visible_game(request, game_id)
    if game.finished:
        return redirect("report", game.pk, game.turn)
    if game.match_id:
        return live_turns.show(request, game)
    current, previous = _latest_states(game)
    return _game_page(request, current, previous=previous)


def submit_turn(request: HttpRequest, game_id: int) -> HttpResponse:
    """With `?ask_if_risky`, a plan whose forecast is risky comes back unplayed, to be confirmed.

    With `?repeat`, the turns that follow are played too, while they are quiet. With `?next`, which the page's script
    adds, the answer is the next turn's page in place of a redirect to it. That saves a request and reading both states.
    """
    game = access.my_game(request, game_id)
    if request.method != "POST":
        return redirect(game)
    if game.match_id:
        return live_turns.submit(request, game)
    current, submission = _read_form(request, game)
    try:
        if "ask_if_risky" in request.GET:
            outlook = _forecast(request, current, submission)
            if outlook and outlook.is_risky:
                return _game_page(request, current, submission, outlook=outlook, asks_to_confirm=True)
        state = play_turn(current, posted_turn(request), submission.decisions)
    except StaleTurn:
        return _already_played(request, game_id)
    except BeyondKnownLuck as limit:
        return _game_page(request, current, submission, limit.faults, is_at_limit=True)
    except IllegalDecision as error:
        return _game_page(request, current, submission, error.faults)
    except (InvalidData, ArithmeticError):
        logger.exception("Game %d could not be played from turn %d.", game.pk, game.turn)
        return _game_page(request, current, submission, beyond_the_model())
    except (DatabaseFault, UnknownEngine):
        raise
    except Exception:
        logger.exception("The engine failed at turn %d of game %d.", game.turn, game.pk)
        return _game_page(request, current, submission, engine_failed())
    if "repeat" in request.GET and presenter_of(game).most_repeats:
        _repeat(request, current, state)
    elif "next" in request.GET and presenter_of(game).has_news and not game.finished:
        with suppress(Exception):  # The turn is stored, and the redirect leads to a page that explains any failure.
            return _game_page(request, state, previous=current)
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
    presenter = presenter_of(game)
    if not presenter.has_forecast:
        raise Http404
    if request.method != "POST":
        return redirect(game)
    panel_only = is_from_script(request)
    if live := LiveSeat(game) if game.match_id else None:
        submission = read_plan(request, game, live.view)
    else:
        current, submission = _read_form(request, game)
    outlook, faults = None, {}
    try:
        outlook = live_turns.forecast(request, live, submission) if live else _forecast(request, current, submission)
    except StaleTurn:
        if not panel_only:
            return live_turns.too_late(request, game, submission) if live else _already_played(request, game_id)
        played = _("This turn has been played already, perhaps in another tab. Reload the page.")
        faults = {WHOLE_TURN: _("This round has just closed.") if live else played}
    except IllegalDecision as error:
        faults = error.faults
    except ArithmeticError:
        faults = beyond_the_model()
    except DatabaseFault:
        raise
    except Exception:
        logger.exception("The forecast failed at turn %d of game %d.", game.turn, game.pk)
        faults = engine_failed()
    if not panel_only and live:
        return live_turns.page(request, live, submission, faults, outlook)
    if not panel_only:
        return _game_page(request, current, submission, faults, outlook)
    context = {"presenter": presenter, "forecast": outlook, "faults": submission.by_field(faults)}
    return render(request, "games/forecast.html", context)


def _forecast(request: HttpRequest, current: State, submission: Submission) -> Any:
    """Raises StaleTurn or IllegalDecision, as playing the plan would."""
    game = current.played_in
    require_turn(game, posted_turn(request))
    view = rules_of(game.rulebook_id).engine.view(current.data, game.seat)
    return forecast_of(game, view, view, submission.decisions)


def _latest_states(game: Game) -> tuple[State, State | None]:
    """The current state and, if the page tells what led to it, the one before. It takes one query."""
    if not (game.turn and presenter_of(game).has_news):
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
    presenter = presenter_of(game)
    view = rules.engine.view(current.data, game.seat)
    halted = why_halted(current)
    # How far the other seats' replies go is known only once a move has been tried.
    may_try_another = is_at_limit and not halted
    if is_at_limit and faults:
        halted = faults[WHOLE_TURN]
    plan = None if submission else plan_for_now(current)
    has_notices = previous is not None or presenter.has_quick_turns
    return game_page(
        request,
        game,
        presenter,
        view,
        can_play=not game.has_closed and not halted,
        filled_in=presenter.filled_in(rules, view, plan) if plan else submission,
        faults=faults,
        notices=current.report.get("notices", []) if has_notices else [],
        report=presenter.report(rules, rules.engine.view(previous.data, game.seat), view) if previous else None,
        was_posted=submission is not None,
        forecast=outlook,
        asks_to_confirm=asks_to_confirm,
        halted=halted,
        may_try_another=may_try_another,
    )


def _returns_to_board(game: Game) -> bool:
    presenter = presenter_of(game)
    return (presenter.has_quick_turns or presenter.has_news) and not game.finished


def _read_form(request: HttpRequest, game: Game) -> tuple[State, Submission]:
    current = access.current_state(game)
    return current, read_plan(request, game, rules_of(game.rulebook_id).engine.view(current.data, game.seat))


def _already_played(request: HttpRequest, game_id: int) -> HttpResponse:
    game, asked_for = access.my_game(request, game_id), posted_turn(request)
    if asked_for < game.turn and _returns_to_board(game):
        messages.info(request, _("That turn had been played already. This is how the game stands now."))
        return redirect(game)
    if asked_for < game.turn:
        messages.info(request, _("That turn had been played already, so nothing has changed. This is its report."))
        return redirect("report", game.pk, asked_for + 1)
    messages.info(request, _("This game is over.") if game.finished else _("That form was not for this turn."))
    return redirect(game)
