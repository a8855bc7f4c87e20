"""Strategies as tables of states, the one form that the kernel plays."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.dilemma import strategies as named
from engine.dilemma.families import Machine, MemoryOne
from engine.dilemma.moves import ODDS, C, Chance, D, Move, Strategy


class Wiring(NamedTuple):
    """The states of several strategies, end to end."""

    odds: NDArray[np.int64]
    """Of cooperating in each state, out of `ODDS`."""
    onward: NDArray[np.int32]
    """For each state, the next one after each of the `OUTCOMES`."""
    openings: NDArray[np.int32]
    """Each strategy's first state."""


class Terms(NamedTuple):
    """Of a match. The chances are out of `ODDS`."""

    turns: int
    continuation: int
    noise: int


def _unforgetting(turns: int) -> Machine:
    """Defects until the opponent has cooperated this many times running."""
    return Machine((C, 0, turns), *[(D, left - 1, turns) for left in range(1, turns + 1)])


def _counting(longest: int) -> Machine:
    """A mood for each lead of Cs over Ds that a match can reach. Negative leads count back from the last mood."""
    leads = [*range(longest + 1), *range(-longest, 0)]
    return Machine(*[(C if lead >= 0 else D, (lead + 1) % len(leads), (lead - 1) % len(leads)) for lead in leads])


_TWINS: dict[Strategy, MemoryOne | Machine] = {
    named.cooperator: Machine((C, 0, 0)),
    named.defector: Machine((D, 0, 0)),
    named.tit_for_tat: MemoryOne(1, 0, 1, 0),
    named.suspicious_tit_for_tat: MemoryOne(1, 0, 1, 0, opening=0),
    named.anti_tit_for_tat: MemoryOne(0, 1, 0, 1),
    named.bully: MemoryOne(0, 1, 0, 1, opening=0),
    named.tit_for_two_tats: Machine((C, 0, 1), (C, 0, 2), (D, 0, 2)),
    named.two_tits_for_tat: _unforgetting(2),
    named.hard_tit_for_tat: _unforgetting(3),
    named.grudger: Machine((C, 0, 1), (D, 1, 1)),
    named.win_stay_lose_shift: MemoryOne(1, 0, 0, 1),
    named.alternator: Machine((C, 1, 1), (D, 0, 0)),
    named.cycler_ccd: Machine((C, 1, 1), (C, 2, 2), (D, 0, 0)),
    named.prober: Machine((D, 1, 1), (C, 2, 4), (C, 3, 5), (D, 3, 3), (C, 4, 5), (D, 4, 5)),
    named.at_random: Machine((Chance(0.5), 0, 0)),
    named.generous_tit_for_tat: MemoryOne(1, 1 / 3, 1, 1 / 3),
}


def can_wire(strategy: Callable[..., object]) -> bool:
    """A subclass may play otherwise, so it does not count."""
    if type(strategy) in (MemoryOne, Machine) or strategy is named.go_by_majority:
        return True
    return isinstance(strategy, Hashable) and strategy in _TWINS


def wire(strategies: Sequence[Strategy], longest: int) -> Wiring:
    """For matches of at most `longest` turns."""
    tables = [_states(strategy, longest) for strategy in strategies]
    openings = np.cumsum([0, *(len(odds) for odds, _onward in tables[:-1])], dtype=np.int32)
    onward = [own + opening for (_odds, own), opening in zip(tables, openings, strict=True)]
    return Wiring(np.concatenate([odds for odds, _onward in tables]), np.concatenate(onward), openings)


def odds_of(chance: float) -> int:
    """A draw is below this just when `happens` says yes."""
    return int(np.ceil(chance * ODDS))


@lru_cache(maxsize=1024)
def _states(strategy: Strategy, longest: int) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    twin = _counting(longest) if strategy is named.go_by_majority else _TWINS.get(strategy, strategy)
    if isinstance(twin, MemoryOne):
        chances, onward = [twin.opening, *twin.replies], [(1, 2, 3, 4)] * 5
    elif isinstance(twin, Machine):
        chances = [_chance(mood.plays) for mood in twin.moods]
        onward = [(mood.after_c, mood.after_d, mood.after_c, mood.after_d) for mood in twin.moods]
    else:
        raise TypeError(f"{strategy!r} has no table of states.")
    return np.array([odds_of(chance) for chance in chances], np.int64), np.array(onward, np.int32)


def _chance(plays: Move | Chance) -> float:
    return plays.of_cooperating if isinstance(plays, Chance) else float(plays is C)
