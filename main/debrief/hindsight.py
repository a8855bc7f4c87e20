"""Where a finished game went wrong, and what would have put it right."""

import hashlib
import logging
from itertools import pairwise

from django.core.cache import cache
from django.utils.translation import get_language

from engine.contract import Decisions
from engine.hindsight import Hindsight, Past, Played
from main.configurations.rules import rules_of
from main.horizon import horizon_of
from main.models import Game, State
from main.presentation import presenter_for

KEPT_FOR_SECONDS = 24 * 3600

logger = logging.getLogger(__name__)


def hindsight_of(game: Game, latest: State) -> list[Hindsight]:
    """It uses only the luck of turns that were played, which is all that a what-if may meet.

    A live game has none: its States are views, which cannot be played again.
    """
    if not game.finished or game.match_id:
        return []
    rules = rules_of(game.rulebook_id)
    hides = rules.engine.view(latest.data, game.seat) != latest.data
    if hides and (horizon := horizon_of(game.original or game)) and horizon.keeps_secrets:
        return []

    def turns(first: int, last: int) -> dict[int, Played]:
        states = game.states.filter(turn__range=(first - 1, last)).order_by("turn")
        return {
            after.turn: Played(before.data, before.steps, own_decisions(game, after))
            for before, after in pairwise(states.only("game", "turn", "steps", "moves", "data"))
        }

    identity = game.pk, game.started, game.seed, game.turn, game.score, get_language()
    key = "hindsight/" + hashlib.sha256(repr(identity).encode()).hexdigest()
    found: list[Hindsight] | None = cache.get(key)
    if found is None:
        past = Past(latest.data, game.seed, rules.input_shape.attributes_by_name, turns)
        try:
            found = presenter_for(rules.engine).hindsight(past)
        except ArithmeticError:  # Another plan can take an extreme state beyond the numbers that it can hold.
            logger.exception("Game %d could not be replayed with other decisions.", game.pk)
            found = []
        cache.set(key, found, KEPT_FOR_SECONDS)
    return found


def own_decisions(game: Game, state: State) -> Decisions:
    return next((move["decisions"] for move in state.moves if move["seat"] == game.seat), {})
