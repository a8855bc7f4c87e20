"""What the family's hours produce."""

from engine.village.people import mean_health
from engine.village.season import Season

YEARS_THAT_FERTILIZER_LASTS = 2


def work(season: Season) -> None:
    v = season.v
    hours = skilled_hours = 0.0
    for person in v.people:
        own_hours = season.plans[person.name]["hours"]
        hours += own_hours
        skilled_hours += own_hours * person.skill
    v.productivity = skilled_hours / hours if hours else 0.0
    _fish(season)
    _farm(season)
    _gather_wood(season)
    water = season.c.water_per_hour * v.hours_water * season.fortune("water") * mean_health(v.people)
    v.water = season.effects.on("water", water)
    _run_business(season)


def _fish(season: Season) -> None:
    v, c = season.v, season.c
    catch = c.fish_per_hour * v.hours_fishing * v.productivity * season.fortune("fish")
    catch *= season.abundance(v.fish_stock, c.fish_capacity)
    v.fish = min(season.effects.on("catch", catch), float(season.fishing_limit))


def _farm(season: Season) -> None:
    v, c = season.v, season.c
    fertilized = "fertilizer" in season.bought
    if fertilized:
        v.last_fertilized_year = v.year
    v.soil = 1.0 if v.year - v.last_fertilized_year <= YEARS_THAT_FERTILIZER_LASTS else c.depleted_soil
    field = v.productivity * v.soil
    if v.drought:
        field *= season.drought_factor
    field = season.effects.on("harvest", field)
    tillage = c.farming_hours_scale * v.hours_farming

    maize_share, cotton_share = (c.plots - v.cotton_plots - season.other_plots) / c.plots, v.cotton_plots / c.plots
    if maize_share:
        v.maize = c.maize_yield * tillage**c.maize_exponent * field * season.fortune("maize") * maize_share
    if cotton_share:
        v.cotton = c.cotton_yield * tillage**c.cotton_exponent * field * season.fortune("cotton") * cotton_share
    if fertilized:
        v.maize *= c.fertilizer_maize_factor
        v.cotton *= c.fertilizer_cotton_factor
    if "seeds" in season.bought:
        v.maize *= c.seeds_maize_factor


def _gather_wood(season: Season) -> None:
    v, c = season.v, season.c
    wood = c.wood_per_hour * v.hours_wood * v.productivity * season.fortune("wood")
    wood *= season.abundance(v.wood_stock, c.forest_capacity)
    v.wood = min(season.effects.on("wood", wood), float(season.wood_limit))


def _run_business(season: Season) -> None:
    v, c = season.v, season.c
    v.business_capital = (1 - c.business_depreciation) * v.business_capital + v.business_investment
    if not v.epidemic:
        income = (
            c.business_productivity
            * (v.productivity * v.hours_business) ** c.business_labour_share
            * v.business_capital ** (1 - c.business_labour_share)
        )
        v.business_income = season.effects.on("business", income) * season.relative_rain**c.business_rain_exponent
