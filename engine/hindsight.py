"""Where a game went wrong, and what would have put it right."""

import hashlib
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from engine.contract import Decisions, State


class Played(NamedTuple):
    """A turn of a real game."""

    before: State
    steps: int
    """The Table's, before it."""
    decisions: Decisions


class Past(NamedTuple):
    """A finished game. Nothing that is said of it may rest on the luck of a later turn than its last."""

    end: State
    seed: int
    allowed: Collection[str]
    """The decisions that its player had."""
    turns: Callable[[int, int], Mapping[int, Played]]
    """Loads the turns from one number to another, both included. The first turn is 1."""


class Step(NamedTuple):
    """A turn of a better path."""

    turn: int
    start: str
    """The `fingerprint` of the series before it. Another means that the player has left this path."""
    decisions: Decisions


def fingerprint(series: Mapping[str, float]) -> str:
    return hashlib.sha256(repr(sorted((name, value + 0.0) for name, value in series.items())).encode()).hexdigest()[:16]


class Change(NamedTuple):
    rounds: list[int]
    """Those in which it is made. The advice is for the first."""
    advice: str


class Hindsight(NamedTuple):
    loss: str
    turn: int
    """The one to play again."""
    mistake: str
    """What went wrong in that turn."""
    changes: list[Change]
    """Empty if nothing that was tried prevents the loss."""
    verdict: str
    path: list[Step]
    """Played from `turn`, it makes the verdict come true."""
