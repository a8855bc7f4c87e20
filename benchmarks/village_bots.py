"""How each bot fares in each village scenario, and how the steward fares without the lever that a scenario teaches.

python -m benchmarks.village_bots [--games N]
"""

import argparse
from collections.abc import Iterable, Iterator, Mapping
from statistics import mean, median
from typing import Any, NamedTuple

from engine.contract import Bot, Decisions, State
from engine.luck import Luck
from engine.table import Table
from engine.village import Village
from engine.village.coefficients import Coefficients
from engine.village.goods import NET
from engine.village.steward import steward

VILLAGE = Village()
FIRST_SEED = 1_000_000
"""Far from the seeds below 1,000 on which the steward and the scenarios were tuned."""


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


def play(start: State, bot: Bot, seed: int) -> State:
    table = Table.begin(VILLAGE, start, seed)
    table.play_out(lambda state, seat: bot)
    return table.state


def measure(start: State, bot: Bot, seeds: Iterable[int]) -> Summary:
    ends = [play(start, bot, seed) for seed in seeds]
    return Summary(
        survived=mean([VILLAGE.ending(end, 0) == "survived" for end in ends]),
        seasons=median([VILLAGE.rounds(end) for end in ends]),
        score=median([VILLAGE.result(end, 0).score for end in ends]),
    )


def table_rows(games: int) -> Iterator[str]:
    yield "| Scenario | Bot | Survived | Median seasons | Median score |"
    yield "|---|---|--:|--:|--:|"
    for scenario in VILLAGE.scenarios:
        start = VILLAGE.starting_state(scenario)
        for name, bot in {**VILLAGE.bots, **WITHOUT_THE_LEVER.get(scenario.key, {})}.items():
            survived, seasons, score = measure(start, bot, range(FIRST_SEED, FIRST_SEED + games))
            yield f"| {scenario.key} | {name} | {survived:.0%} | {seasons:g} | {score:,.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=300, help="games for each row (default: %(default)s)")
    games = parser.parse_args().games
    if games < 1:
        parser.error("--games must be at least 1")
    for row in table_rows(games):
        print(row, flush=True)


if __name__ == "__main__":
    main()
