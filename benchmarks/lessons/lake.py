"""The shared lake: greed pays one family and ruins them all, until wardens make the quota worth keeping."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import mean, median
from typing import NamedTuple

from benchmarks.lessons.games import VILLAGE, Finding, part_of, scenario, seeds
from engine.contract import Bot, Decisions, State
from engine.luck import Luck
from engine.table import Table

SIZES = (3, 5, 8)
LEAST_TEMPTATION, LEAST_TRAGEDY = 5, 15
COLLAPSED, COLLAPSED_BY, NO_DEATH_BEFORE = 0.1, 6, 8
RESTRAINED, GREEDY = VILLAGE.bots["restrained"], VILLAGE.bots["greedy"]


@dataclass(frozen=True)
class Cheat:
    """Is restrained, except in some seasons, when it breaks the quota for some hours more."""

    when: Callable[[int], bool]
    """By the season's number."""
    extra_hours: int = 100

    def __call__(self, view: State, seat: int, luck: Luck) -> Decisions:
        plan, variables = RESTRAINED(view, seat, luck), view["variables"]
        if "hours_fishing" not in plan or not self.when(variables["seasons_played"] + 1):
            return plan
        hours = min(plan["hours_fishing"] + self.extra_hours, GREEDY(view, seat, luck)["hours_fishing"])
        return plan | {"hours_fishing": hours, "exceed_limit": True}


CHEATS = {
    "always": Cheat(lambda season: True),
    "always, by one hour": Cheat(lambda season: True, 1),
    "always, by three hours": Cheat(lambda season: True, 3),
    "in every third season": Cheat(lambda season: season % 3 == 0),
    "in the first two seasons, with little cash to lose": Cheat(lambda season: season <= 2),
    "in the last season": Cheat(lambda season: season == 12),
    "in the last three seasons": Cheat(lambda season: season >= 10),
}


class Outcome(NamedTuple):
    score: float
    """The first family's."""
    collapse: float
    first_death: float
    """The seasons after which the lake was nearly empty, and in which anyone first died. Infinite for never."""


def play(start: State, bots: Sequence[Bot], seed: int) -> Outcome:
    table, collapse, death = Table.begin(VILLAGE, start, seed), float("inf"), float("inf")
    while not table.finished:
        for seat in VILLAGE.to_move(table.state):
            table.move_bot(seat, bots[seat])
        variables = table.state["variables"]
        if variables["fish_stock"] < COLLAPSED * start["coefficients"]["fish_capacity"]:
            collapse = min(collapse, variables["seasons_played"])
        if any(family["deaths"] for family in (variables, *variables["neighbours"])):
            death = min(death, variables["seasons_played"])
    return Outcome(VILLAGE.result(table.state, 0).score, collapse, death)


def outcomes(start: State, first: Bot, others: Bot, games: int) -> list[Outcome]:
    bots = [first, *[others] * (start["coefficients"]["families"] - 1)]
    return [play(start, bots, seed) for seed in seeds(games)]


def mean_score(start: State, first: Bot, others: Bot, games: int) -> float:
    return mean(outcome.score for outcome in outcomes(start, first, others, games))


def open_access(games: int) -> Iterator[Finding]:
    games = part_of(games, 10)
    for size in SIZES:
        start = scenario("shared-lake", families=size)
        all_restrained, tempted = (mean_score(start, first, RESTRAINED, games) for first in (RESTRAINED, GREEDY))
        tragedies = outcomes(start, GREEDY, GREEDY, games)
        all_greedy = mean(outcome.score for outcome in tragedies)
        yield Finding(
            f"One greedy family of {size} gains",
            f"{tempted:.1f} against {all_restrained:.1f}: {tempted - all_restrained:+.1f}",
            f"at least {LEAST_TEMPTATION}",
            tempted - all_restrained >= LEAST_TEMPTATION,
        )
        yield Finding(
            f"{size} restrained beat {size} greedy",
            f"{all_restrained:.1f} against {all_greedy:.1f}: {all_restrained - all_greedy:+.1f}",
            f"at least {LEAST_TRAGEDY}",
            all_restrained - all_greedy >= LEAST_TRAGEDY,
        )
        collapses = [outcome.collapse for outcome in tragedies]
        early_deaths = sum(outcome.first_death < NO_DEATH_BEFORE for outcome in tragedies)
        yield Finding(
            f"{size} greedy empty the lake, and live to see it",
            f"below {COLLAPSED:.0%} after season {median(collapses):g} ({max(collapses):g} at the latest); "
            f"a death before season {NO_DEATH_BEFORE} in {early_deaths} of {games} games",
            f"by season {COLLAPSED_BY}; none",
            max(collapses) <= COLLAPSED_BY and not early_deaths,
        )


def under_wardens(games: int, sizes: Sequence[int] = SIZES) -> Iterator[Finding]:
    games = part_of(games, 4)
    for size in sizes:
        start = scenario("governed-lake", families=size)
        honest = mean_score(start, RESTRAINED, RESTRAINED, games)
        cheating = {way: mean_score(start, cheat, RESTRAINED, games) for way, cheat in CHEATS.items()}
        best = max(cheating, key=cheating.__getitem__)
        yield Finding(
            f"Under wardens, a family of {size} does best to keep the quota",
            f"{honest:.1f}; the best cheating ({best}) {cheating[best]:.1f}; always {cheating['always']:.1f}",
            "above all cheating",
            honest > cheating[best],
        )
