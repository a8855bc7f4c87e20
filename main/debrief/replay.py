"""Recomputes a game from its seed and moves, to confirm what is stored."""

import json
import math
from typing import Any, NamedTuple

from engine.logic import IllegalDecision
from engine.table import Table
from main.configurations.rules import rules_of
from main.configurations.schemas import InvalidData
from main.models import Game, State
from main.playing import summary_of, turn_state

# Reports and marks are left out: their words follow the site's language.
CONFIRMED_FIELDS = ("data", "steps", "rounds", "score")
UNPLAYABLE = (IllegalDecision, InvalidData, ArithmeticError, LookupError, TypeError)
LONGEST_VALUE = 80
_ABSENT: Any = object()


class Difference(NamedTuple):
    turn: int
    what: str

    def __str__(self) -> str:
        return f"turn {self.turn}: {self.what}"


def replay(game: Game) -> Difference | None:
    """The first place where the stored game differs from its recomputation, or None if there is none.

    A game that was played live replays only with its table: see `match_replay`.
    """
    rules = rules_of(game.rulebook_id)
    turn = 0
    for stored in game.states.filter(turn__lte=game.turn).order_by("turn").iterator(chunk_size=50):
        if stored.turn != turn:
            break
        try:
            if not turn:
                table = Table.begin(rules.engine, rules.valid_start(stored.begun_from), game.seed)
            for move in stored.moves:
                table.submit(move["seat"], move["decisions"])
            recomputed = turn_state(game, rules, table, turn)
        except UNPLAYABLE as error:
            return Difference(turn, unplayable(error))
        if what := state_differs(stored, recomputed):
            return Difference(turn, what)
        # Going on from what is stored keeps a difference in the last digit from growing.
        table.state = stored.data
        turn += 1
    if turn <= game.turn:
        return Difference(turn, "its State is missing")
    return Difference(game.turn, what) if (what := summary_differs(game, table)) else None


def unplayable(error: Exception) -> str:
    return f"what is stored cannot be played: {' '.join(str(error).split())}"


def state_differs(stored: State, recomputed: State) -> str:
    found = (differs(name, getattr(stored, name), getattr(recomputed, name)) for name in CONFIRMED_FIELDS)
    return next(filter(None, found), "") or series_differ(stored.series, recomputed.series)


def series_differ(stored: dict[str, float], recomputed: dict[str, float]) -> str:
    """An engine may come to graph more or fewer things without a new version of its rules."""
    found = (differs(f"series.{name}", stored[name], value) for name, value in recomputed.items() if name in stored)
    return next(filter(None, found), "")


def summary_differs(game: Game, table: Table) -> str:
    summary = summary_of(game, table)
    found = (
        differs(f"the game's {name}", getattr(game, name), summary[name]) for name in ("rounds", "score", "ending")
    )
    return next(filter(None, found), "")


def differs(path: str, stored: Any, recomputed: Any) -> str:
    if stored == recomputed or _differ_in_last_digits(stored, recomputed):
        return ""
    if isinstance(stored, dict) and isinstance(recomputed, dict):
        parts = [(key, stored.get(key, _ABSENT), recomputed.get(key, _ABSENT)) for key in recomputed | stored]
    elif isinstance(stored, list) and isinstance(recomputed, list | tuple) and len(stored) == len(recomputed):
        parts = list(zip(range(len(stored)), stored, recomputed, strict=True))
    else:
        return f"{path} is stored as {_written(stored)}, but replays as {_written(recomputed)}"
    return next(filter(None, (differs(f"{path}.{key}", one, other) for key, one, other in parts)), "")


def _differ_in_last_digits(stored: Any, recomputed: Any) -> bool:
    """As powers do between C libraries, and as sums do in games that release 0.1 stored under Python 3.12 or later."""
    return type(stored) is type(recomputed) is float and math.isclose(stored, recomputed, rel_tol=1e-12, abs_tol=1e-9)


def _written(value: Any) -> str:
    text = "nothing" if value is _ABSENT else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + "…"
