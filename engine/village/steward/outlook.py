"""The steward's forecast of what an hour's work is worth."""

from engine.village.nature import abundance
from engine.village.people import mean_health
from engine.village.steward.plan import Plan, enough
from engine.village.work import YEARS_THAT_FERTILIZER_LASTS

WORST_LUCK = 0.95


class Outlook:
    """What the family's work should bring in an ordinary season."""

    def __init__(self, plan: Plan) -> None:
        v, c = plan.v, plan.c
        self.c = c
        total, skilled_hours = 0, 0.0
        for person, day in zip(v.people, v.family_plan, strict=True):
            total += day["hours"]
            skilled_hours += day["hours"] * person.skill
        skill = skilled_hours / total if total else 0.0

        thirst = 0.0 if plan.has("water_pump") else plan.mouths * c.water_needed
        self.water_hours = enough(thirst, c.water_per_hour * mean_health(v.people) * WORST_LUCK, total)
        self.free_hours = total - self.water_hours

        gear = (c.boat_factor if "boat" in v.equipment else 1) * (c.dragnet_factor if "dragnet" in v.equipment else 1)
        self.fish_an_hour = c.fish_per_hour * skill * gear * abundance(v.fish_stock, c.fish_capacity)
        self.wood_an_hour = c.wood_per_hour * skill * abundance(v.wood_stock, c.forest_capacity)

        self.capital = (1 - c.business_depreciation) * v.business_capital

        field = skill * (c.irrigation_factor if plan.has("irrigation") else _rain_fed_share(plan))
        soil = 1 if v.year - v.last_fertilized_year <= YEARS_THAT_FERTILIZER_LASTS else c.depleted_soil
        transport = c.transport_cost_with_road if plan.has("road") else c.transport_cost
        self._maize = c.maize_yield * field * soil * c.maize_calories
        self._cotton = c.cotton_yield * field * c.fertilizer_cotton_factor * (c.cotton_price - transport)
        self._business: float = (
            c.business_productivity
            * skill**c.business_labour_share
            * (1 + c.business_road_effect * plan.has("road"))
            * (1 + c.business_electricity_effect * plan.has("electricity"))
        )

    def maize_calories(self, hours: float) -> float:
        tilled: float = (self.c.farming_hours_scale * hours) ** self.c.maize_exponent
        return self._maize * tilled

    def cotton_income(self, hours: float) -> float:
        """From all the plots, fertilized, after transport."""
        tilled: float = (self.c.farming_hours_scale * hours) ** self.c.cotton_exponent
        return self._cotton * tilled

    def business_income(self, hours: float, capital: float) -> float:
        share = self.c.business_labour_share
        inputs: float = hours**share * capital ** (1 - share)
        return self._business * inputs


def _rain_fed_share(plan: Plan) -> float:
    """What droughts leave of the harvest, on average."""
    c = plan.c
    if not c.droughts_enabled:
        return 1.0
    chance = c.drought_rainfall / c.max_rainfall if c.drought_rainfall < c.max_rainfall else 1.0
    return 1 - chance + chance * c.drought_factor
