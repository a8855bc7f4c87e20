"""The steward in the fields: what to plant, and whether seeds and fertilizer should pay."""

from engine.village.v2.household import crop_factor
from engine.village.v2.inventions import CustomCrop
from engine.village.v2.steward.outlook import Outlook
from engine.village.v2.steward.plan import Plan
from engine.village.work import YEARS_THAT_FERTILIZER_LASTS

FIELD_SHARE = 0.4
"""The part of the family's hours that the fields are expected to get, when weighing what to buy for them."""


class Fields:
    """What the plots should yield, in CFA. The yields are for a tillage and a skill of 1, without supplies."""

    def __init__(self, plan: Plan, outlook: Outlook) -> None:
        self.plan, self.outlook = plan, outlook
        v, c = plan.v, plan.c
        self.soil = 1.0 if v.year - v.last_fertilized_year <= YEARS_THAT_FERTILIZER_LASTS else c.depleted_soil
        self.usual_hours = FIELD_SHARE * outlook.hours
        if "other_work" not in plan.matters:
            self.usual_hours = v.hours_farming
        elif "fishing" not in plan.matters:
            self.usual_hours = min(self.usual_hours, (outlook.hours - v.hours_fishing) / 2)
        tillage = c.farming_hours_scale * self.usual_hours
        self.grain_tilled: float = tillage**c.maize_exponent
        self.cotton_tilled: float = tillage**c.cotton_exponent
        self.maize = self.other_grain = self.cotton = 0.0

    def grain_yield(self, crop: CustomCrop | None = None) -> float:
        """Of all the plots under maize, or under an invented crop."""
        c, outlook = self.plan.c, self.outlook
        maize = c.maize_yield * c.maize_calories * outlook.calorie
        if crop is None:
            return maize * outlook.rain_fed()
        return maize * crop_factor(crop, "harvest") * outlook.rain_fed(crop_factor(crop, "drought_loss"))

    def cotton_yield(self, road: bool) -> float:
        c = self.plan.c
        transport = c.transport_cost_with_road if road else c.transport_cost
        return c.cotton_yield * (c.cotton_price - transport) * self.outlook.rain_fed()

    def sow(self) -> None:
        """Take note of what the plan plants."""
        v, c = self.plan.v, self.plan.c
        maize_plots = c.plots - v.cotton_plots
        for planting in v.plant:
            crop = next(crop for crop in c.custom_crops if crop["name"] == planting["crop"])
            self.other_grain += self.grain_yield(crop) * planting["plots"] / c.plots
            maize_plots -= planting["plots"]
        if maize_plots:
            self.maize = self.grain_yield() * maize_plots / c.plots
        if v.cotton_plots:
            self.cotton = self.cotton_yield("road" in self.plan.at_hand) * v.cotton_plots / c.plots

    def yields(self, fertilizer: bool, seeds: bool) -> tuple[float, float]:
        """Of grain and of cotton, at the family's skill and with its equipment."""
        c, rate = self.plan.c, self.outlook.rates["harvest"]
        grain = rate * (self.maize * (c.seeds_maize_factor if seeds else 1) + self.other_grain)
        if fertilizer:
            return grain * c.fertilizer_maize_factor, rate * self.cotton * c.fertilizer_cotton_factor
        return grain * self.soil, rate * self.cotton * self.soil

    def harvest(self, fertilizer: bool, seeds: bool) -> float:
        """At the usual hours."""
        grain, cotton = self.yields(fertilizer, seeds)
        return grain * self.grain_tilled + cotton * self.cotton_tilled


def choose_the_crop(plan: Plan, fields: Fields) -> None:
    """All the plots go to the crop that should earn most after its seed."""
    v, c = plan.v, plan.c
    if "crops" in plan.matters:
        v.cotton_plots = 0
        if (cotton := fields.cotton_yield("road" in plan.at_hand)) > 0 or c.custom_crops:
            _plant_the_best(plan, fields, cotton)
    fields.sow()


def _plant_the_best(plan: Plan, fields: Fields, cotton: float) -> None:
    v, c, rate = plan.v, plan.c, fields.outlook.rates["harvest"]
    fertilized = "fertilizer" in plan.at_hand or (
        "farm_supplies" in plan.matters and plan.price("fertilizer") <= plan.purse - plan.owed
    )
    grain = rate * fields.grain_tilled * (c.fertilizer_maize_factor if fertilized else fields.soil)
    cotton *= rate * fields.cotton_tilled * (c.fertilizer_cotton_factor if fertilized else fields.soil)
    maize = grain * fields.grain_yield()
    best, chosen = max(maize, maize * c.seeds_maize_factor - plan.price("seeds")), None
    for crop in c.custom_crops:
        seed = crop["price"] * c.plots
        if seed <= plan.purse and (earnings := grain * fields.grain_yield(crop) - seed) > best:
            best, chosen = earnings, crop
    if cotton > plan.habits.cotton_margin * best:
        v.cotton_plots = c.plots
    elif chosen and plan.pay(chosen["price"] * c.plots):
        v.plant = [{"crop": chosen["name"], "plots": c.plots}]


def buy_supplies(plan: Plan, fields: Fields) -> None:
    if "farm_supplies" in plan.matters:
        bare, fertilized = fields.harvest(False, False), fields.harvest(True, False)
        fertilizer = _buy_if_it_pays(plan, "fertilizer", fertilized - bare, plan.habits.fertilizer_margin)
        gain = fields.harvest(fertilizer, True) - (fertilized if fertilizer else bare)
        _buy_if_it_pays(plan, "seeds", gain, plan.habits.seeds_margin)


def _buy_if_it_pays(plan: Plan, item: str, gain: float, margin: float) -> bool:
    price = plan.price(item)
    return (
        gain > margin * price and plan.can_raise(price + plan.owed, plan.habits.credit_for_supplies) and plan.buy(item)
    )
