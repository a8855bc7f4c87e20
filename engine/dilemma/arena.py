"""Many matches at once: by the kernel where it knows both strategies, and by the readable rules elsewhere."""

from collections.abc import Sequence

import numpy as np

from engine.contract import State
from engine.dilemma.kernel import Numbers, Terms, play_matches
from engine.dilemma.matches import MOST_EXTRA_TURNS, match
from engine.dilemma.moves import Strategy
from engine.dilemma.scoring import tally
from engine.dilemma.strategies import cooperator
from engine.dilemma.wiring import can_wire, odds_of, wire
from engine.lab.kit import Seeds

OTHER_SIDE = [0, 2, 1, 3]
"""Reorders a tally into the opponent's."""


def terms_of(start: State) -> Terms:
    c = start["coefficients"]
    return Terms(c["turns"], odds_of(c["continuation"]), odds_of(c["noise"]))


def longest_match(start: State) -> int:
    c = start["coefficients"]
    return int(c["turns"]) + (MOST_EXTRA_TURNS if c["continuation"] else 0)


def play_pairs(start: State, strategies: Sequence[Strategy], pairs: Numbers, seeds: Seeds) -> Numbers:
    """The first player's tallies. `pairs` holds positions in `strategies`, and `seeds` a column for each pair."""
    known = np.array([can_wire(strategy) for strategy in strategies])
    stand_ins = [strategy if is_known else cooperator for strategy, is_known in zip(strategies, known, strict=True)]
    tallies = play_matches(wire(stand_ins, longest_match(start)), pairs, terms_of(start), seeds)
    for pair in np.flatnonzero(~known[pairs].all(axis=1)):
        a, b = (strategies[position] for position in pairs[pair])
        tallies[:, pair] = [_by_the_rules(start, a, b, seed) for seed in seeds[:, pair].tolist()]
    return tallies


def _by_the_rules(start: State, a: Strategy, b: Strategy, seed: int) -> tuple[int, ...]:
    c = start["coefficients"]
    return tally(*match(a, b, c["turns"], noise=c["noise"], continuation=c["continuation"], seed=seed))
