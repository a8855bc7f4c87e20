"""A round robin, repeated, on the lab's workers."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from engine.contract import State
from engine.dilemma import arena
from engine.dilemma.moves import ODDS, Strategy
from engine.dilemma.rules import mean_match
from engine.dilemma.scoring import Payoffs
from engine.dilemma.standings import Standings, Sums
from engine.dilemma.wiring import can_wire, wire
from engine.lab.errors import LabError
from engine.lab.setup import Setup, game_seeds
from engine.ties import originals

_TURNS_IN_A_PIECE = 20_000_000
_SLOWER_BY_THE_RULES = 1000


def play_tournament(
    setup: Setup, names: Sequence[str], strategies: Sequence[Strategy], repetitions: int | None
) -> Standings:
    size = len(strategies)
    repetitions = repetitions or _enough_repetitions(setup.start, strategies)
    slow_matches = size**2 - sum(map(can_wire, strategies)) ** 2
    effort = (mean_match(setup.start) + 40) * (size**2 + slow_matches * _SLOWER_BY_THE_RULES)
    at_once = max(1, int(_TURNS_IN_A_PIECE / effort))
    firsts = range(0, repetitions, at_once)
    pieces = ((first, min(at_once, repetitions - first)) for first in firsts)

    sums = Sums(np.zeros((), np.int64), np.zeros((size, size, 4), np.int64), np.zeros((size, size)), np.zeros(size))
    for piece in setup.runner.map(partial(_repeat, setup.start, strategies, setup.seed), pieces, len(firsts)):
        sums = Sums(*(so_far + more for so_far, more in zip(sums, piece, strict=True)))
    if not sums.repetitions:
        raise LabError("The tournament was stopped before its first round robin was complete.")
    options = setup.options
    return Standings(setup.as_json(), setup.start, names, sums, options["generations"], options["matches"])


def _enough_repetitions(start: State, strategies: Sequence[Strategy]) -> int:
    if not all(map(can_wire, strategies)):
        return 10
    terms, odds = arena.terms_of(start), wire(strategies, arena.longest_match(start)).odds
    return 100 if terms.noise or terms.continuation or (odds % ODDS).any() else 1


def _repeat(start: State, strategies: Sequence[Strategy], seed: int, piece: tuple[int, int]) -> list[Any]:
    """The `Sums` of some repetitions, as plain JSON."""
    (first, count), size = piece, len(strategies)
    pairs = np.column_stack(np.divmod(np.arange(size**2, dtype=np.int64), size))
    by_pair = game_seeds(seed, first * size**2, count * size**2).reshape(count, size, size)
    # Copies of a strategy have the same luck, so that they tie.
    firsts = originals(strategies)
    seeds = np.ascontiguousarray(by_pair[:, firsts][:, :, firsts]).reshape(count, -1)
    tallies = arena.play_pairs(start, strategies, pairs, seeds).reshape(count, size, size, 4)
    by_outcome = np.moveaxis(tallies, -1, 0)
    rates = Payoffs.among(start["coefficients"]).total(by_outcome) / sum(by_outcome)
    squares = (rates.mean(axis=2) ** 2).sum(axis=0)
    return [count, tallies.sum(axis=0).tolist(), rates.sum(axis=0).tolist(), squares.tolist()]
