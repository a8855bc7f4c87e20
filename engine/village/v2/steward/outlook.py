"""The steward's forecast of what an hour's work brings in an ordinary season."""

from engine.village.people import mean_health
from engine.village.steward.plan import enough, whole
from engine.village.units import KCAL_IN_FOOD_UNIT, LARGEST
from engine.village.v2.goods import Effects
from engine.village.v2.season import Season, after_drought
from engine.village.v2.steward.plan import Plan

LEAST_WORTH_OF_FOOD = 0.6
"""As a part of its price. Food that would sell for nothing still saves buying some."""
MOST_HOURS_FOR_WOOD = 0.4
"""As a part of those left after water."""


class Outlook:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.c = plan, plan.c
        v, c = plan.v, plan.c
        self.hours, skilled_hours = 0, 0.0
        for person, day in zip(v.people, v.family_plan, strict=True):
            if day["hours"]:
                self.hours += day["hours"]
                skilled_hours += day["hours"] * person.skill
        skill = skilled_hours / self.hours if self.hours else 0.0

        self.rates: dict[str, float] = {
            "harvest": skill,
            "catch": skill * c.fish_per_hour * Season.abundance(v.fish_stock, c.fish_capacity),
            "wood": skill * c.wood_per_hour * Season.abundance(v.wood_stock, c.forest_capacity),
            "water": c.water_per_hour * mean_health(v.people),
            "business": c.business_productivity * skill**c.business_labour_share,
            "drought_loss": 1.0,
            "fuel_needed": 1.0,
        }
        """By the names that effects use, and with those of everything at hand."""
        self.effects: dict[str, dict[str, float]] = {}
        """What each thing would multiply."""
        for quantity, things in Effects(v, c).factors.items():
            for name, factor in things:
                self.effects.setdefault(name, {})[quantity] = factor
                if name in plan.at_hand and quantity in self.rates:
                    self.rates[quantity] *= factor

        self.calorie = max(plan.prices.food_sale, LEAST_WORTH_OF_FOOD * plan.prices.food / KCAL_IN_FOOD_UNIT)
        self.capital = (1 - c.business_depreciation) * v.business_capital + v.business_investment
        self.fish_quota = self._quota(v.fish_stock, c.fish_capacity, plan.habits.lake_kept)
        self.wood_quota = self._quota(v.wood_stock, c.forest_capacity, plan.habits.forest_kept)
        self.to_cook = plan.mouths * c.calories_needed
        """The kcal that firewood has to cook."""

    def _quota(self, stock: float, capacity: float, percent_kept: float) -> float:
        """A household's share of what a stock can spare."""
        households = self.plan.households
        return max(0.0, stock - percent_kept / 100 * capacity) / households if households else LARGEST

    def add(self, name: str) -> None:
        """Count on something that has just been bought or built."""
        self.plan.at_hand.add(name)
        for quantity, factor in self.effects.get(name, {}).items():
            if quantity in self.rates:
                self.rates[quantity] *= factor

    def rain_fed(self, drought_loss: float = 1.0) -> float:
        """What droughts leave of the harvest, on average."""
        c = self.c
        if not c.droughts_enabled or "irrigation" in self.plan.at_hand:
            return 1.0
        chance = c.drought_rainfall / c.max_rainfall if c.drought_rainfall < c.max_rainfall else 1.0
        return 1 - chance + chance * after_drought(c, self.rates["drought_loss"] * drought_loss)

    def business_income(self, hours: float, capital: float) -> float:
        share = self.c.business_labour_share
        inputs: float = hours**share * capital ** (1 - share)
        return self.rates["business"] * inputs

    def water_hours(self) -> int:
        if "water_pump" in self.plan.at_hand:
            return 0
        wanted = self.plan.habits.water_margin * self.plan.mouths * self.c.water_needed
        return enough(wanted, self.rates["water"], self.hours)

    def firewood(self) -> float:
        """The tonnes that the cooking takes."""
        c = self.c
        if "wood" in c.fuels_off:
            return 0.0
        stove = c.improved_stove_factor if "improved_stove" in self.plan.at_hand else 1
        to_cook = self.to_cook
        if "school_meals" in self.plan.at_hand:
            pupils = sum([day["school"] for day in self.plan.v.family_plan])
            to_cook = max(0.0, to_cook - c.school_meal_calories * pupils)
        return self.plan.habits.firewood_margin * to_cook * self.rates["fuel_needed"] / c.wood_cooks / stove

    def firewood_hours(self, hours_left: int) -> int:
        return enough(self.firewood(), self.rates["wood"], whole(MOST_HOURS_FOR_WOOD * hours_left + 0.5))
