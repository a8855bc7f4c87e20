"""What recording five series adds to a simulation's CPU time, on one worker, with the file of rounds written.

python -m benchmarks.recording_speed

Engines with a kernel miss the goal, and the exit status leaves them out. A kernel plays a game in less time than its
rows take to write, and keeps no series, so recording plays by the readable rules instead.
"""

import os
import sys
import time
from collections.abc import Callable
from statistics import median

from engine.lab import simulate
from engine.lab.kit import Kit, kit_for
from engine.lab.plans import opponents_for
from engine.lab.runner import Runner
from engine.lab.setup import game_seeds, prepare
from engine.registry import get_engine

GOAL = 1.25
PAIRS = 9
KERNEL_GAMES = 200
"""For each game that is recorded."""
RUNS = {
    "village@2": ("steward", 60, "cash,income,living,mean_health,lake_full"),
    "village@1": ("steward", 10, "cash,income,fish_stock,mean_health,family_size"),
    "pairs": ("tit-for-tat", 15, "points,their_points,payoff,cooperation,their_cooperation"),
    "dilemma": ("tit-for-tat", 80, "points,their_points,payoff,cooperation,their_cooperation"),
    "risk": ("linear", 8, "score,territories/Red,territories/Blue,strength/Red,income/Red"),
    "mod10": ("standard", 80, "cards_in_deck,piles_cleared,triplets_taken,cards_on_table,longest_pile"),
}


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def measure(name: str, bot: str, games: int, series: str) -> bool:
    engine = get_engine(name)
    setup = prepare("simulate", engine, None, None, 1, Runner(1), {})
    bots = [engine.bots[bot], *(player.bot(engine) for player in opponents_for(setup, ()))]
    has_kernel = type(kit_for(engine)).play is not Kit.play

    def plain(count: int = games) -> object:
        return simulate(engine, count, bot=bot, seed=1, workers=1)

    def by_the_rules() -> object:
        return Kit(engine).play(setup.start, bots, game_seeds(1, 0, games)) if has_kernel else plain()

    def recorded() -> object:
        return simulate(engine, games, bot=bot, record=series, rounds_csv=os.devnull, seed=1, workers=1)

    plain(1)  # Compiling is not timed.
    pairs = [(cpu_seconds(by_the_rules), cpu_seconds(recorded)) for _ in range(PAIRS)]
    ratio, seconds = median(after / before for before, after in pairs), median(after for _before, after in pairs)
    kernel = f"{seconds * KERNEL_GAMES / cpu_seconds(lambda: plain(games * KERNEL_GAMES)):,.0f}×" if has_kernel else ""
    print(f"| {name} | {games / seconds:,.0f} | {ratio:.2f}× | {kernel} |")
    return has_kernel or ratio <= GOAL


def main() -> bool:
    print(f"| Engine | Recorded games a second | Against its rules (goal: {GOAL}×) | Against its kernel |")
    print("|---|--:|--:|--:|")
    return all([measure(name, *run) for name, run in RUNS.items()])  # noqa: C419 - Every row is printed.


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
