"""Seasons a second through `Turn.go()` on one core, with every decision checked, in both versions of the village."""

import statistics
import time
from itertools import count

from engine.contract import Decisions, Engine, State
from engine.logic import SeededLuck, Turn
from engine.registry import get_engine
from engine.table import Table

GOAL = 1.25
"""The most that a season of version 2 may cost, over one of version 1."""
PASSES = 21
SEASONS = 500

Season = tuple[State, Decisions, SeededLuck]


def record(engine: Engine, bot: str) -> list[Season]:
    """Twenty-season games of version 2's family, recorded first so that the bot's own thinking is not timed."""
    family = get_engine("village@2").default_state()["variables"]
    start = engine.default_state()
    start["variables"] |= {name: family[name] for name in ("people", "births", "food_store")}
    start["coefficients"]["game_length"] = 20
    seasons: list[Season] = []
    for seed in count():
        table = Table.begin(engine, start, seed)
        while not table.finished and len(table.state["variables"]["people"]) == len(family["people"]):
            decisions = engine.bots[bot](table.state, 0, SeededLuck(-seed, table.steps))
            seasons.append((table.state, decisions, SeededLuck(seed, table.steps + 1)))
            table.submit(0, decisions)
        if len(seasons) >= SEASONS:
            break
    return seasons


def seasons_a_second(engine: Engine, seasons: list[Season]) -> float:
    began = time.process_time()
    for state, decisions, luck in seasons:
        Turn(engine, state, decisions, luck).go()
    return len(seasons) / (time.process_time() - began)


def main() -> bool:
    print(f"| Seasons a second of | Version 1 | Version 2 | Version 2's cost (goal: {GOAL}×) |\n|---|--:|--:|--:|")
    ratios = []
    for bot in ("idle", "random", "steward"):
        recordings = [(engine, record(engine, bot)) for engine in map(get_engine, ("village@1", "village@2"))]
        passes = [[seasons_a_second(*recording) for recording in recordings] for _ in range(PASSES)]
        first, second = map(statistics.median, zip(*passes, strict=True))
        ratios.append(statistics.median(one / two for one, two in passes))
        print(f"| `{bot}` | {first:,.0f} | {second:,.0f} | {ratios[-1]:.2f}× |")
    print()
    return max(ratios) <= GOAL


if __name__ == "__main__":
    main()
