"""`matches.py` and `rules.py` for wired strategies, compiled. It draws the same luck, so it gives the same tallies."""

import numpy as np
from numpy.typing import NDArray

from engine.dilemma.matches import MOST_EXTRA_TURNS
from engine.dilemma.moves import ODDS
from engine.dilemma.strategies import STRATEGIES
from engine.dilemma.wiring import Terms as Terms
from engine.dilemma.wiring import Wiring
from engine.lab.compiled import compiled, derive_seed, draw, luck_at
from engine.lab.kit import Seeds
from engine.luck import name_key

Numbers = NDArray[np.int64]

TO_BE_DRAWN = -1
TIT_FOR_TAT = list(STRATEGIES).index("tit-for-tat")
_CHOICE_A, _CHOICE_B, _NOISE_A, _NOISE_B, _ANOTHER_TURN, _BOT = (
    np.uint64(name_key(name)) for name in ("choice#0", "choice#1", "noise#0", "noise#1", "another turn", "bot#0")
)
_SURPRISE, _ORDER = (
    np.array([name_key(f"{name}#{place}") for place in range(len(STRATEGIES))], np.uint64)
    for name in ("surprise", "order")
)


@compiled
def _happens(odds: int, luck: np.uint64, key: np.uint64) -> bool:
    return draw(luck, key, ODDS - 1) < odds


@compiled
def _match(
    wiring: Wiring, a: int, b: int, terms: Terms, seed: np.uint64, seed_of_a: np.uint64, step: int, tally: Numbers
) -> int:
    """Add a's outcomes to the tally, and give the number of turns. `step` is how many came before in the series."""
    odds, onward = wiring.odds, wiring.onward
    state_a, state_b = wiring.openings[a], wiring.openings[b]
    played = 0
    while True:
        played += 1
        luck = luck_at(seed, step + played)
        luck_of_a = luck if seed_of_a == seed else luck_at(seed_of_a, step + played)
        # Drawing even for a sure move is quicker than a branch that cannot be predicted.
        a_defects = not _happens(odds[state_a], luck_of_a, _CHOICE_A)
        b_defects = not _happens(odds[state_b], luck, _CHOICE_B)
        if terms.noise:
            a_defects ^= _happens(terms.noise, luck, _NOISE_A)
            b_defects ^= _happens(terms.noise, luck, _NOISE_B)
        outcome = 2 * a_defects + b_defects
        tally[outcome] += 1
        state_a, state_b = onward[state_a, outcome], onward[state_b, 2 * b_defects + a_defects]
        if played >= terms.turns and (
            played >= terms.turns + MOST_EXTRA_TURNS or not _happens(terms.continuation, luck, _ANOTHER_TURN)
        ):
            return played


@compiled
def play_matches(wiring: Wiring, pairs: Numbers, terms: Terms, seeds: Seeds) -> Numbers:
    """The first player's tally, for each row of seeds and each pair."""
    tallies = np.zeros((len(seeds), len(pairs), 4), np.int64)
    for row in range(len(seeds)):
        for pair in range(len(pairs)):
            seed = seeds[row, pair]
            _match(wiring, pairs[pair, 0], pairs[pair, 1], terms, seed, seed, 0, tallies[row, pair])
    return tallies


@compiled
def _line_up(opponents: Numbers, unlisted: Numbers, shuffled: bool, luck: np.uint64) -> Numbers:
    met, pool, left = opponents.copy(), unlisted.copy(), len(unlisted)
    for place in range(len(met)):
        if met[place] == TO_BE_DRAWN:
            left -= 1
            drawn = draw(luck, _SURPRISE[place], left)
            met[place] = pool[drawn]
            for later in range(drawn, left):
                pool[later] = pool[later + 1]
    for place in range(1, len(met) if shuffled else 0):
        other = draw(luck, _ORDER[place], place)
        met[place], met[other] = met[other], met[place]
    return met


@compiled
def play_series(
    wiring: Wiring, opponents: Numbers, unlisted: Numbers, shuffled: bool, terms: Terms, seeds: Seeds
) -> Numbers:
    """The player's tally and tit for tat's, for each seed. The wiring has the `STRATEGIES`, and then the player."""
    player = len(wiring.openings) - 1
    tallies = np.zeros((len(seeds), 2, 4), np.int64)
    for game in range(len(seeds)):
        seed, step = seeds[game], 0
        for opponent in _line_up(opponents, unlisted, shuffled, luck_at(seed, 0)):
            _match(wiring, player, opponent, terms, seed, derive_seed(seed, _BOT), step, tallies[game, 0])
            step += _match(wiring, TIT_FOR_TAT, opponent, terms, seed, seed, step, tallies[game, 1])
    return tallies
