"""Good play always has something to look forward to, and can go on for generations."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean

from benchmarks.lessons.games import CHAMPION, GOOD_BOTS, VILLAGE, Finding, History, histories, part_of, scenario, seeds
from engine.village.v2.scenarios import NO_DONORS

SEASONS_THAT_COUNT = 15
"""What is bought in the last five has little time to pay."""
LONGEST_MEAN_WAIT, LONG_WAIT, LEAST_WITHOUT_A_LONG_WAIT = 3, 4, 0.75
LOWEST_STOCK = 1 / 3


def seasons_with_something_new(history: History) -> list[int]:
    """Those with a first purchase of a good, a new project, or the first cotton or business."""
    had: set[str] = set()
    seasons = []
    for number, season in enumerate(history[:SEASONS_THAT_COUNT], 1):
        has = {*(order["item"] for order in season["buy"]), *season["projects_built"]}
        has |= {name for name in ("business_investment", "cotton_plots") if season[name]}
        if has - had:
            seasons.append(number)
        had |= has
    return seasons


def something_new(games: int) -> Iterator[Finding]:
    for claim, start in (
        ("Something new to afford", scenario("default")),
        ("And without donors", scenario("default", **NO_DONORS)),
    ):
        news = [seasons_with_something_new(one) for one in histories(start, CHAMPION, seeds(part_of(games, 2)))]
        wait = SEASONS_THAT_COUNT / fmean(map(len, news))
        longest = [max(b - a for a, b in pairwise([0, *seasons, SEASONS_THAT_COUNT + 1])) for seasons in news]
        steady = fmean(one <= LONG_WAIT for one in longest)
        yield Finding(
            claim,
            f"every {wait:.1f} seasons; no wait is over {LONG_WAIT} in {steady:.0%} of games",
            f"every {LONGEST_MEAN_WAIT}; {LEAST_WITHOUT_A_LONG_WAIT:.0%}",
            wait <= LONGEST_MEAN_WAIT and steady >= LEAST_WITHOUT_A_LONG_WAIT,
        )


def a_hundred_seasons(games: int) -> Iterator[Finding]:
    start = scenario("long")
    for name in GOOD_BOTS:
        ends = [history[-1] for history in histories(start, VILLAGE.bots[name], seeds(part_of(games, 5)))]
        lake, forest = (min(end[stock] for end in ends) for stock in ("lake_lowest", "forest_lowest"))
        lasted = fmean(end["seasons_played"] == start["coefficients"]["game_length"] for end in ends)
        yield Finding(
            f"The {name} keeps lake and forest for 100 seasons",
            f"lowest in any game: lake {lake:.0%}, forest {forest:.0%}; {lasted:.0%} of families last; "
            f"mean score {fmean(end['score'] for end in ends):.1f}",
            f"above {LOWEST_STOCK:.0%}; all last",
            min(lake, forest) > LOWEST_STOCK and lasted == 1,
        )
