"""What a game's pages show when its engine is missing or fails: what was stored, and never a State's variables."""

import logging
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from itertools import pairwise

from django.core.exceptions import BadRequest, PermissionDenied, SuspiciousOperation
from django.db import Error as DatabaseFault
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from engine.registry import UnknownEngine
from main import access
from main.configurations.rules import rules_of
from main.models.retired import RetiredEngine
from main.presentation.notices import grouped
from main.reflections.form import ReflectionForm

logger = logging.getLogger(__name__)


def or_what_is_stored(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: HttpRequest, game_id: int, **where: int) -> HttpResponse:
        try:
            return view(request, game_id, **where)
        except (Http404, BadRequest, PermissionDenied, SuspiciousOperation, DatabaseFault):
            raise
        except UnknownEngine:
            status = HTTPStatus.OK
        except Exception:
            logger.exception("Game %d could not be shown.", game_id)
            status = HTTPStatus.INTERNAL_SERVER_ERROR
        return _stored_page(request, game_id, where.get("turn"), status)

    return guarded


def _stored_page(request: HttpRequest, game_id: int, turn: int | None, status: HTTPStatus) -> HttpResponse:
    """One turn's report, or else all of them and the reflection."""
    game = access.visible_game(request, game_id)
    engine, is_player = rules_of(game.rulebook_id).engine, game.player_id == request.user.pk
    states = game.states.filter(turn__in=[turn - 1, turn]) if turn else game.states.all()
    rows = states.order_by("turn").values_list("rounds", "score", "moves", "report", named=True)
    written = request.POST if request.method == "POST" else None
    context = {
        "game": game,
        "engine": engine,
        "is_retired": isinstance(engine, RetiredEngine),
        "is_player": is_player,
        "reports": [
            (before, state, grouped(state.report["notices"]))
            for before, state in pairwise(rows)
            if turn or state.moves or state.rounds > before.rounds
        ],
        "form": None if turn or game.original_id else ReflectionForm(game, written),
    }
    return render(request, "games/stored.html", context, status=status)
