"""A noisy round robin of the twenty strategies on one core: the lab against the Axelrod library."""

import importlib
import importlib.util
import statistics
import time
from collections.abc import Callable
from itertools import product

from engine.dilemma import STRATEGIES
from engine.lab.players import resolve_bots
from engine.lab.runner import Runner
from engine.lab.setup import prepare

GOAL = 500
TURNS, NOISE, REPETITIONS = 200, 0.05, 5
MOVES = 2 * TURNS * REPETITIONS * len(STRATEGIES) ** 2
AXELRODS_NAMES = (
    "Cooperator Defector TitForTat SuspiciousTitForTat AntiTitForTat Bully TitFor2Tats TwoTitsForTat HardTitForTat "
    "Grudger SoftGrudger WinStayLoseShift Alternator CyclerCCD GoByMajority Prober Random GTFT FirstByJoss ZDExtort2"
)


def in_the_lab() -> Callable[[], object]:
    setup = prepare("tournament", "dilemma", None, {"turns": TURNS, "noise": NOISE}, 1, Runner(workers=1), {})
    players = resolve_bots(setup.kit, STRATEGIES)
    return lambda: setup.kit.tournament(setup, players, REPETITIONS)


def in_axelrod() -> Callable[[], object]:
    """Bare matches and their scores. Its Tournament class adds files and analysis, which would flatter us."""
    axelrod = importlib.import_module("axelrod")
    kinds = [getattr(axelrod, name) for name in AXELRODS_NAMES.split()]

    def play() -> None:
        for seed, (a, b) in enumerate(product(kinds, repeat=2)):
            match = axelrod.Match((a(), b()), turns=TURNS, noise=NOISE, seed=seed)
            for _repetition in range(REPETITIONS):
                match.play()
                match.final_score()

    return play


def moves_a_second(play: Callable[[], object], passes: int) -> float:
    """The first pass only warms up."""
    seconds = []
    for _pass in range(1 + passes):
        began = time.process_time()
        play()
        seconds.append(time.process_time() - began)
    return MOVES / statistics.median(seconds[1:])


def main() -> bool:
    ours = moves_a_second(in_the_lab(), passes=101)
    print(f"| {REPETITIONS} noisy round robins of {len(STRATEGIES)} strategies | Moves a second |\n|---|--:|")
    print(f"| The lab | {ours:,.0f} |")
    if not importlib.util.find_spec("axelrod"):
        print("\nThe comparison is skipped: Axelrod is not installed. It comes with `pip install -e '.[bench]'`.\n")
        return True
    theirs = moves_a_second(in_axelrod(), passes=1)
    print(f"| Axelrod | {theirs:,.0f} |\n| Ratio (goal: {GOAL}×) | {ours / theirs:,.0f}× |\n")
    return ours / theirs >= GOAL


if __name__ == "__main__":
    main()
