"""Many matches at once: by the kernel where it knows both strategies, and by the readable rules elsewhere."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.contract import State
from engine.dilemma.matches import MOST_EXTRA_TURNS, match
from engine.dilemma.moves import Strategy
from engine.dilemma.scoring import tally
from engine.dilemma.strategies import cooperator
from engine.dilemma.wiring import Terms, can_wire, odds_of, wire
from engine.lab.fallback import falls_back_to
from engine.lab.kit import Seeds

Numbers = NDArray[np.int64]

OTHER_SIDE = [0, 2, 1, 3]
"""Reorders a tally into the opponent's."""


def terms_of(start: State) -> Terms:
    c = start["coefficients"]
    return Terms(c["turns"], odds_of(c["continuation"]), odds_of(c["noise"]))


def longest_match(start: State) -> int:
    c = start["coefficients"]
    return int(c["turns"]) + (MOST_EXTRA_TURNS if c["continuation"] else 0)


def _pairs_by_the_rules(start: State, strategies: Sequence[Strategy], pairs: Numbers, seeds: Seeds) -> Numbers:
    c, tallies = start["coefficients"], np.zeros((*seeds.shape, 4), np.int64)
    for (row, pair), seed in np.ndenumerate(seeds):
        a, b = (strategies[position] for position in pairs[pair])
        moves = match(a, b, c["turns"], noise=c["noise"], continuation=c["continuation"], seed=int(seed))
        tallies[row, pair] = tally(*moves)
    return tallies


@falls_back_to(_pairs_by_the_rules)
def play_pairs(start: State, strategies: Sequence[Strategy], pairs: Numbers, seeds: Seeds) -> Numbers:
    """The first player's tallies. `pairs` holds positions in `strategies`, and `seeds` a column for each pair."""
    from engine.dilemma.kernel import play_matches

    known = np.array([can_wire(strategy) for strategy in strategies])
    stand_ins = [strategy if is_known else cooperator for strategy, is_known in zip(strategies, known, strict=True)]
    tallies = play_matches(wire(stand_ins, longest_match(start)), pairs, terms_of(start), seeds)
    unknown = ~known[pairs].all(axis=1)
    tallies[:, unknown] = _pairs_by_the_rules(start, strategies, pairs[unknown], seeds[:, unknown])
    return tallies
