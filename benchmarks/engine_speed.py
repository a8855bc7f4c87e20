"""Seasons a second through `Turn.go()` on one core, with every decision checked. It has no goal."""

import statistics
import time
from itertools import count
from typing import NamedTuple

from engine.contract import Decisions
from engine.logic import SeededLuck, Turn, default_state
from engine.registry import get_engine
from engine.table import Table

PASSES = 21
SEASONS = 1000


class Recording(NamedTuple):
    games: dict[int, list[Decisions]]
    """By seed."""
    family_sizes: list[int]


def record(bot: str) -> Recording:
    """Whole default games, recorded first so that the bot's own thinking is not timed."""
    engine, recording, seeds = get_engine("village"), Recording({}, []), count()
    while len(recording.family_sizes) < SEASONS:
        table = Table.begin(engine, engine.default_state(), next(seeds))
        recording.games[table.seed] = []
        while not table.finished:
            decisions = engine.bots[bot](table.state, 0, SeededLuck(-table.seed, table.steps))
            recording.games[table.seed].append(decisions)
            recording.family_sizes.append(len(table.state["variables"]["people"]))
            table.submit(0, decisions)
    return recording


def seasons_a_second(recording: Recording) -> float:
    start = default_state("village")
    began = time.process_time()
    for seed, game in recording.games.items():
        state = start
        for step, decisions in enumerate(game, start=1):
            state = Turn("village", state, decisions, SeededLuck(seed, step)).go().state
    return len(recording.family_sizes) / (time.process_time() - began)


def main() -> bool:
    print("| Games of | Mean family | Seasons a second |\n|---|--:|--:|")
    for bot in ("idle", "random", "steward"):
        recording = record(bot)
        rate = statistics.median(seasons_a_second(recording) for _ in range(PASSES))
        print(f"| `{bot}` | {statistics.mean(recording.family_sizes):.1f} | {rate:,.0f} |")
    print()
    return True


if __name__ == "__main__":
    main()
