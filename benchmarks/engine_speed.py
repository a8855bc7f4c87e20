"""Seasons a second through `Turn.go()` on one core, with every decision checked, in both versions of the village."""

import statistics
import time
from itertools import count

from engine.contract import Decisions, Engine, State
from engine.logic import SeededLuck, Turn
from engine.registry import get_engine
from engine.table import Table
from engine.village.v2.coefficients import OXEN

GOAL = 1.25
"""The most that a season of version 2 may cost, over one of version 1."""
PASSES = 21
SEASONS = 500
PARTS = ("variables", "coefficients")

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


def in_version_1(season: Season) -> Season:
    """A season of version 2, with the same people, goods, projects and decisions, but for what version 1 lacks."""
    (state, decisions, luck), engine = season, get_engine("village@1")
    usual = engine.default_state()
    v, c = ({name: state[part].get(name, value) for name, value in usual[part].items()} for part in PARTS)
    v |= {name: usual["variables"][name] for name in ("score", "score_parts", "health_ledgers")}
    v["equipment"] = [item for item in v["equipment"] if item != OXEN]
    c["market"] = [entry for entry in c["market"] if entry["item"] != OXEN]
    plan = {name: decisions[name] for name in engine.decisions}
    plan["buy"] = [order for order in plan["buy"] if order["item"] != OXEN]
    return {"variables": v, "coefficients": c}, plan, luck


def seasons_a_second(engine: Engine, seasons: list[Season]) -> float:
    began = time.process_time()
    for state, decisions, luck in seasons:
        Turn(engine, state, decisions, luck).go()
    return len(seasons) / (time.process_time() - began)


def main() -> bool:
    print(f"| Seasons a second of | Version 1 | Version 2 | Version 2's cost (goal: {GOAL}×) |\n|---|--:|--:|--:|")
    engines = [get_engine("village", version) for version in (1, 2)]
    rows = {f"`{bot}`": [record(engine, bot) for engine in engines] for bot in ("idle", "random", "steward")}
    # With this family, version 1's steward can afford to buy and build nothing, so its own seasons have less in them.
    busy = rows["`steward`"][1]
    rows["Version 2's `steward`, in both"] = [list(map(in_version_1, busy)), busy]
    ratios = []
    for label, recordings in rows.items():
        passes = [list(map(seasons_a_second, engines, recordings)) for _ in range(PASSES)]
        first, second = map(statistics.median, zip(*passes, strict=True))
        ratios.append(statistics.median(one / two for one, two in passes))
        print(f"| {label} | {first:,.0f} | {second:,.0f} | {ratios[-1]:.2f}× |")
    print()
    return max(ratios) <= GOAL


if __name__ == "__main__":
    main()
