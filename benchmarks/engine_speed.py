"""Seasons a second through `Turn.go()` on one core, decisions checked and all."""

import statistics
import time
from collections.abc import Iterator

from engine.contract import Decisions, State
from engine.logic import SeededLuck, Turn
from engine.registry import get_engine
from engine.table import Table

GOAL = 5000
PASSES = 15
SEASONS = 1000


def seasons_played_by(bot: str) -> Iterator[tuple[State, Decisions]]:
    """From whole default games, recorded first so that the bot's own thinking is not timed."""
    engine = get_engine("village")
    for seed in range(SEASONS):
        table = Table.begin(engine, engine.default_state(), seed)
        while not table.finished:
            decisions = engine.bots[bot](table.state, 0, SeededLuck(seed, table.steps))
            yield table.state, decisions
            table.submit(0, decisions)


def seasons_a_second(seasons: list[tuple[State, Decisions]]) -> float:
    start = time.process_time()
    for step, (state, decisions) in enumerate(seasons):
        Turn("village", state, decisions, SeededLuck(1, step)).go()
    return len(seasons) / (time.process_time() - start)


def main() -> bool:
    print(f"| Seasons of | Mean family | Seasons a second (goal: {GOAL:,}) |\n|---|--:|--:|")
    rates = []
    for bot in ("idle", "random", "steward"):
        seasons = [season for season, _ in zip(seasons_played_by(bot), range(SEASONS), strict=False)]
        family = statistics.mean(len(state["variables"]["people"]) for state, _ in seasons)
        rates.append(statistics.median(seasons_a_second(seasons) for _ in range(PASSES)))
        print(f"| `{bot}` | {family:.1f} | {rates[-1]:,.0f} |")
    print()
    return min(rates) >= GOAL


if __name__ == "__main__":
    main()
