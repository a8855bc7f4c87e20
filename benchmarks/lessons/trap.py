"""The poverty trap: a transfer large enough for oxen lasts, and a smaller one does not."""

from collections.abc import Iterator
from statistics import median

from benchmarks.lessons.games import GOOD_BOTS, VILLAGE, Finding, histories, part_of, scenario, seeds
from engine.contract import Bot, State

LAST_SEASONS = 4
LEAST_WITH_ALL, MOST_WITH_HALF = 2.5, 1.3


def final_income(start: State, bot: Bot, games: int) -> float:
    """The median game's living before tax, over its last seasons. Those that the family did not reach count as 0."""
    first = start["coefficients"]["game_length"] - LAST_SEASONS
    return median(
        sum(season["living"] + season["taxes"] for season in history[first:]) / LAST_SEASONS
        for history in histories(start, bot, seeds(games))
    )


def the_trap(games: int) -> Iterator[Finding]:
    aided = scenario("trap-transfer")
    starts = (scenario("trap"), scenario("trap-transfer", cash=aided["variables"]["cash"] / 2), aided)
    for name in GOOD_BOTS:
        none, half, whole = (final_income(start, VILLAGE.bots[name], part_of(games, 2)) for start in starts)
        yield Finding(
            f"A transfer lifts the {name} out of the trap",
            f"final income {none:,.0f} CFA without and {whole:,.0f} with: {whole / none:.2f} times",
            f"at least {LEAST_WITH_ALL}",
            whole >= LEAST_WITH_ALL * none,
        )
        yield Finding(
            f"Half of it does not lift the {name}",
            f"{half:,.0f} CFA: {half / none:.2f} times",
            f"at most {MOST_WITH_HALF}",
            half <= MOST_WITH_HALF * none,
        )
