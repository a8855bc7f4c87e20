"""How each bot fares in each village scenario, and how the steward fares without the lever that a scenario teaches.

python -m benchmarks.village_bots [--games N] [--scenario KEY]
"""

import argparse
from collections.abc import Iterator, Mapping
from functools import partial
from statistics import mean, median
from typing import Any, NamedTuple

import numpy as np

from engine.contract import Bot, Decisions, State
from engine.lab import Runner
from engine.lab.kit import kit_for
from engine.luck import Luck
from engine.village import Village
from engine.village.coefficients import Coefficients
from engine.village.goods import NET
from engine.village.steward import steward

VILLAGE = Village()
FIRST_SEED = 1_000_000
"""Far from the seeds on which the bots and the scenarios were tuned."""


class Summary(NamedTuple):
    survived: float
    seasons: float
    score: float


def misled_steward(**beliefs: Any) -> Bot:
    """The steward, believing that these variables or coefficients have other values."""

    def bot(view: State, seat: int, luck: Luck) -> Decisions:
        believed = {
            part: values | {name: beliefs[name] for name in beliefs if name in values} for part, values in view.items()
        }
        return steward(believed, seat, luck)

    return bot


WITHOUT_THE_LEVER: Mapping[str, Mapping[str, Bot]] = {
    "one-class": {"steward, no projects": misled_steward(projects=[])},
    # With no neighbours to share the lake, it sees no need for a quota.
    "lake": {"steward, no quota": misled_steward(village_population=0)},
    "fever": {"steward, no nets": misled_steward(market=[e for e in Coefficients().market if e["item"] != NET])},
    "road": {
        "steward, no projects": misled_steward(projects=[]),
        "steward, no loans": misled_steward(loan_offer_limit=0),
    },
}


def play_seeds(start: State, bot: Bot, seeds: range) -> list[tuple[bool, int, float]]:
    batch = kit_for(VILLAGE).play(start, [bot], np.array(seeds, np.uint64))
    survived = batch.endings[:, 0] == list(VILLAGE.endings).index("survived")
    return list(zip(survived.tolist(), batch.rounds.tolist(), batch.scores[:, 0].tolist(), strict=True))


def measure(start: State, bot: Bot, seeds: range, workers: int | None = 1) -> Summary:
    """Game by game rather than by `simulate`, for exact medians on the very seeds given."""
    size, runner = kit_for(VILLAGE).games_in_a_chunk(start, [bot]), Runner(workers)
    chunks = (seeds[at : at + size] for at in range(0, len(seeds), size))
    games = [game for chunk in runner.map(partial(play_seeds, start, bot), chunks) for game in chunk]
    if runner.interrupted:
        raise KeyboardInterrupt
    survived, seasons, scores = zip(*games, strict=True)
    return Summary(mean(survived), median(seasons), median(scores))


def table_rows(games: int, only: str | None = None) -> Iterator[str]:
    yield "| Scenario | Bot | Survived | Median seasons | Median score |"
    yield "|---|---|--:|--:|--:|"
    for scenario in VILLAGE.scenarios:
        if only not in (None, scenario.key):
            continue
        start = VILLAGE.starting_state(scenario)
        for name, bot in {**VILLAGE.bots, **WITHOUT_THE_LEVER.get(scenario.key, {})}.items():
            survived, seasons, score = measure(start, bot, range(FIRST_SEED, FIRST_SEED + games), workers=None)
            yield f"| {scenario.key} | {name} | {survived:.0%} | {seasons:g} | {score:,.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=300, help="games for each row (default: %(default)s)")
    parser.add_argument("--scenario", choices=[one.key for one in VILLAGE.scenarios], help="only this one")
    arguments = parser.parse_args()
    if arguments.games < 1:
        parser.error("--games must be at least 1")
    for row in table_rows(arguments.games, arguments.scenario):
        print(row, flush=True)


if __name__ == "__main__":
    main()
