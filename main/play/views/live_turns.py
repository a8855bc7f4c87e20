"""The game page and its form, for a seat in a live game. The views in turns.py hand such a game over.

The page's script follows no redirect: it gets the page itself or, for a plan that now waits, a short receipt.
"""

import logging
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.db import Error as DatabaseFault
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from engine.logic import WHOLE_TURN, IllegalDecision
from engine.registry import UnknownEngine
from main import access
from main.configurations.schemas import InvalidData
from main.live import chat
from main.live.seat import LiveSeat
from main.matches import presence, rounds, sweeper
from main.matches.counters import stamp
from main.matches.sequels import sequel_of
from main.models import Game, State
from main.models.live import LONGEST_CHAT_LINE
from main.play.lateness import has_same_form, what_became_of
from main.play.page import game_page
from main.play.plans import beyond_the_model, engine_failed, forecast_of, posted_turn, presenter_of, read_plan
from main.playing import StaleTurn
from main.presentation.base import Submission
from main.web.scripted import is_from_script

logger = logging.getLogger(__name__)

BETWEEN_NOTES = timedelta(seconds=15)


def show(request: HttpRequest, game: Game) -> HttpResponse:
    live = LiveSeat(game)
    # A page without script never polls, so loading it does what a poll would.
    if not is_from_script(request) and game.player_id == request.user.pk and live.is_open:
        if live.read_at - live.seat.seen > BETWEEN_NOTES:
            presence.note_seen([game.pk])
        if live.counters["left"] == 0 and sweeper.notice_deadlines(live.room):
            live = LiveSeat(game)
    return page(request, live)


def submit(request: HttpRequest, game: Game) -> HttpResponse:
    """With `?unsent`, nothing is played: the script asks for the newest page, with what has been typed so far."""
    live = LiveSeat(game)
    submission = read_plan(request, game, live.view)
    try:
        if "unsent" in request.GET:
            return _carried_over(request, live, submission, was_sent=False)
        if "ask_if_risky" in request.GET:
            outlook = forecast(request, live, submission)
            if outlook and outlook.is_risky:
                return page(request, live, submission, outlook=outlook, asks_to_confirm=True)
        _require_step(request, live)
        waiting = rounds.submit_at(live.match, live.latest, game, submission.decisions, submission.typed)
    except StaleTurn:
        return too_late(request, game, submission)
    except IllegalDecision as error:
        return page(request, live, submission, error.faults)
    except (InvalidData, ArithmeticError):
        logger.exception("Game %d could not take a plan for step %d.", game.pk, live.match.step)
        return page(request, live, submission, beyond_the_model())
    except (DatabaseFault, UnknownEngine):
        raise
    except Exception:
        logger.exception("The engine failed on a plan for step %d of game %d.", live.match.step, game.pk)
        return page(request, live, submission, engine_failed())
    if not is_from_script(request):
        return redirect(game)
    if "receipt" in request.GET and waiting and live.plans_wait:
        return JsonResponse({"at": stamp(timezone.now()), "plan": stamp(waiting.received)})
    return page(request, LiveSeat(game))


def forecast(request: HttpRequest, live: LiveSeat, submission: Submission) -> Any:
    """Raises StaleTurn or IllegalDecision, as sending the plan would."""
    _require_step(request, live)
    return forecast_of(live.game, live.latest.data, live.view, submission.decisions)


@require_POST
def come_back(request: HttpRequest, game_id: int) -> HttpResponse:
    game = access.my_game(request, game_id)
    if not game.match_id:
        raise Http404
    if LiveSeat(game).is_open:
        presence.come_back(game)
    return page(request, LiveSeat(game)) if is_from_script(request) else redirect(game)


def too_late(request: HttpRequest, game: Game, submission: Submission) -> HttpResponse:
    return _carried_over(request, LiveSeat(game), submission, was_sent=True)


def _require_step(request: HttpRequest, live: LiveSeat) -> None:
    if posted_turn(request) != live.match.step or live.is_over:
        raise StaleTurn
    if not live.is_open:
        raise IllegalDecision({WHOLE_TURN: _("This game has closed, so no more turns can be played.")})


def _carried_over(request: HttpRequest, live: LiveSeat, submission: Submission, was_sent: bool) -> HttpResponse:
    """The newest page, which says what became of a form for an earlier step, and keeps it if it still applies."""
    step = posted_turn(request)
    if step == live.match.step and live.is_open:
        return page(request, live, submission)
    outcome = what_became_of(live, step, submission, was_sent)
    if not live.is_open:
        messages.info(request, outcome.words)
        return redirect(live.game)
    is_kept = not outcome.was_played and has_same_form(live, step)
    response = page(request, live, submission if is_kept else None, late=outcome.words)
    if was_sent and not outcome.was_played:
        response.status_code = HTTPStatus.CONFLICT
    return response


def page(
    request: HttpRequest,
    live: LiveSeat,
    posted: Submission | None = None,
    faults: dict[str, str] | None = None,
    outlook: Any = None,
    asks_to_confirm: bool = False,
    late: str = "",
) -> HttpResponse:
    game, rules, presenter = live.game, live.rules, presenter_of(live.game)
    if game.finished:
        return redirect("report", game.pk, game.turn)
    is_player = game.player_id == request.user.pk
    has_chat = is_player and live.is_open and live.room.has_chat
    sent = Submission(rules.input_shape, live.plan.typed) if is_player and live.plan and live.plan.typed else None
    last, before = _last_turns(game, count=1 if presenter.has_quick_turns else 2)
    # A seat that only watches gets no turns, so its last one is old news.
    is_news = last is not None and (live.plans_wait or last.steps == live.latest.luck_steps)
    # A seat that has had a turn at every step has the latest view in its last, which saves reading the whole table.
    view = last.data if last and before and game.turn == live.match.step else live.view
    return game_page(
        request,
        game,
        presenter,
        view,
        can_play=live.can_decide,
        filled_in=posted or sent,
        faults=faults,
        notices=last.report["notices"] if last and is_news else [],
        report=presenter.report(rules, before.data, last.data) if last and before else None,
        was_posted=posted is not None,
        forecast=outlook,
        asks_to_confirm=asks_to_confirm,
        live=live,
        late=late,
        sequel=sequel_of(game) if is_player and live.is_over else None,
        has_chat=has_chat,
        # The script keeps the lines that it has.
        chat_lines=chat.latest_lines(game) if has_chat and not is_from_script(request) else [],
        longest_line=LONGEST_CHAT_LINE,
    )


def _last_turns(game: Game, count: int) -> tuple[State | None, State | None]:
    """The seat's last turn if it has had one and, with a `count` of two, the one before."""
    if not game.turn:
        return None, None
    fields = ("game", "steps", "report", "data") if count > 1 else ("game", "steps", "report")
    last, *before = game.states.filter(turn__range=(game.turn - count + 1, game.turn)).only(*fields).order_by("-turn")
    return last, next(iter(before), None)
