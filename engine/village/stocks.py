"""Where the lake and the forest are heading, if the village goes on as a plan has it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.village.nature import growth
from engine.village.season import Season
from engine.village.units import LARGEST

SEASONS_AHEAD = 12
HEALTHY_SHARE = 0.5
"""Below this a stock grows back more slowly, so taking more now means less for good."""
_KEEPS_IT_DOWN = 0.9

Regrowth = Callable[[float, float], float]
"""What grows back in a season, from the stock at its start and the take."""


class Stock(NamedTuple):
    taken: float
    """By the whole village, in the coming season."""
    regrown: float
    shares: list[float]
    """How full it is now, and after each of the seasons ahead."""
    healthy_share: float

    @property
    def is_overused(self) -> bool:
        """It is heading below its healthy share, or is there already and is given no room to recover."""
        return self.shares[-1] < self.healthy_share and self.taken > max(0, _KEEPS_IT_DOWN * self.regrown)

    @property
    def seasons_left(self) -> int:
        """Until an overused stock is below its healthy share."""
        return next(index for index, share in enumerate(self.shares) if share < self.healthy_share)


class Nature(NamedTuple):
    """The part of a version's rules that the projection needs."""

    lake: Regrowth
    forest: Regrowth
    healthy_share: float = HEALTHY_SHARE
    refuge_share: float = 0.0


def classic_nature(season: Season) -> Nature:
    c = season.c
    return Nature(
        lambda stock, _taken: growth(stock, c.fish_growth, c.fish_capacity),
        lambda stock, _taken: growth(stock, c.forest_growth, c.forest_capacity),
    )


def lake_and_forest(before: dict[str, float], trials: Sequence[Season], nature: Nature) -> tuple[Stock, Stock]:
    season = trials[0]

    def project(stock: float, capacity: float, takes: list[float], limit: float, regrowth: Regrowth) -> Stock:
        first = taken = min(stock, season.households * sum(takes) / len(takes))
        regrown, ease = regrowth(stock, taken), season.abundance(stock, capacity)
        stocks, most = [stock], limit * season.households if season.households else 0.0
        for _season in range(SEASONS_AHEAD):
            stock = max(0.0, stock - taken + regrowth(stock, taken))
            stocks.append(stock)
            # The same hours bring less from a thinner stock, unless it is the limit that holds the take down.
            wanted = first if min(takes) >= limit or not ease else first * season.abundance(stock, capacity) / ease
            taken = min(max(0.0, stock - nature.refuge_share * capacity), wanted, most)
        shares = [min(stock / capacity, LARGEST) for stock in stocks]
        return Stock(first, max(0.0, regrown), shares, nature.healthy_share)

    fish, wood = [one.v.fish for one in trials], [one.v.wood for one in trials]
    return (
        project(before["fish_stock"], season.c.fish_capacity, fish, season.fishing_limit, nature.lake),
        project(before["wood_stock"], season.c.forest_capacity, wood, season.wood_limit, nature.forest),
    )
