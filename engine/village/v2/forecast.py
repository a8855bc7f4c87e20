"""What version 2 adds to a forecast: well-being, what may be lost, and the scenario's own crops."""

from collections import Counter
from typing import NamedTuple, cast

from engine.contract import Decisions, State
from engine.village.forecast import Forecast, Likely, summarise
from engine.village.stocks import Nature
from engine.village.trials import try_plan
from engine.village.v2.nature import regrowth
from engine.village.v2.rules import try_season
from engine.village.v2.season import Season


class ForecastV2(NamedTuple):
    shared: Forecast
    """All that version 1 foresees too."""
    wellbeing: Likely
    other_crops: dict[str, Likely]
    oxen_sold_in: int
    seized_in: Counter[str]
    """For each piece of equipment, the number of trials in which the bank sells it."""
    fined_in: int
    upkeep: float
    """What the projects will cost the fund next season."""
    upkeep_unpaid_in: int
    """The number of trials after which the fund holds less than that."""
    trial: Season
    """One of them, for what luck has no part in: the decisions, and the projects built and lost."""


def forecast(view: State, decisions: Decisions, seed: int) -> ForecastV2:
    seasons = cast(list[Season], try_plan(view, decisions, seed, try_season))
    trials, upkeep = [season.v for season in seasons], seasons[0].prices.upkeep
    harvests = zip(*(v.other_crops for v in trials), strict=True)
    return ForecastV2(
        shared=summarise(view, seasons, _nature(seasons[0])),
        wellbeing=Likely.of(v.wellbeing for v in trials),
        other_crops={crop[0]["crop"]: Likely.of(harvest["tonnes"] for harvest in crop) for crop in harvests},
        oxen_sold_in=sum(v.oxen_sold for v in trials),
        seized_in=Counter(item for v in trials for item in v.seized),
        fined_in=sum(v.fine > 0 for v in trials),
        upkeep=upkeep,
        upkeep_unpaid_in=sum(v.village_fund < upkeep for v in trials),
        trial=seasons[0],
    )


def _nature(season: Season) -> Nature:
    c, on = season.c, season.effects.on
    lake_rate, forest_rate = on("lake_growth", c.fish_growth), on("forest_growth", c.forest_growth)
    return Nature(
        lambda stock, taken: regrowth(stock - taken, lake_rate, c.fish_capacity),
        lambda stock, taken: regrowth(stock - taken, forest_rate, c.forest_capacity),
        c.healthy_stock_share,
        c.refuge_share,
    )
