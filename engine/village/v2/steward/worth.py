"""What a piece of equipment, a fuel or a project would bring the family in a season, in CFA."""

from engine.village.v2.coefficients import OXEN
from engine.village.v2.steward.farm import Fields
from engine.village.v2.steward.outlook import Outlook
from engine.village.v2.steward.plan import Plan

BUSINESS_SHARE = 0.25
"""The least part of the family's hours that the business is expected to get."""
ILLNESS_SPARED = {"improved_stove": 0.1, "propane_stove": 0.13, "latrines": 0.15, "water_pump": 0.4, "clinic": 0.6}
"""Roughly, the part of the harm from illness that each prevents."""


class Worth:
    """Estimates from the season at hand. An hour saved is worth what it would earn in the fields or the business."""

    def __init__(self, plan: Plan, outlook: Outlook, fields: Fields) -> None:
        self.plan, self.outlook, self.fields = plan, outlook, fields
        v, c = plan.v, plan.c
        self.harvest = max(0.0, fields.harvest("fertilizer" in plan.at_hand, "seeds" in plan.at_hand))
        self.business_hours = max(plan.usual_business_hours, BUSINESS_SHARE * outlook.hours)
        if "other_work" not in plan.matters:
            self.business_hours = v.hours_business
        self.business = outlook.business_income(self.business_hours, outlook.capital)
        self.hour = max(
            c.maize_exponent * self.harvest / max(1, fields.usual_hours),
            c.business_labour_share * self.business / max(1, self.business_hours),
        )
        self.fish = c.fish_calories * outlook.calorie
        self.health = plan.habits.health_worth / 100 * max(self.harvest + self.business, plan.cost_of_living)

    def of(self, name: str) -> float:
        gain = self.health * ILLNESS_SPARED[name] if name in ILLNESS_SPARED else 0.0
        if name in self.outlook.effects:
            for quantity, factor in self.outlook.effects[name].items():
                gain += self._of_effect(quantity, factor)
        return gain + self._beyond_effects(name)

    def _of_effect(self, quantity: str, factor: float) -> float:
        v, c, outlook = self.plan.v, self.plan.c, self.outlook
        match quantity:
            case "harvest":
                return (factor - 1) * self.harvest
            case "business":
                return (factor - 1) * self.business
            case "catch":
                return self._fishing(factor, 1) - self._fishing(1, 1)
            case "lake_growth":
                return self._fishing(1, factor) - self._fishing(1, 1)
            case "wood":
                return self._logging(factor, 1) - self._logging(1, 1) + self.firewood() * _saved_by(factor)
            case "forest_growth":
                return self._logging(1, factor) - self._logging(1, 1)
            case "water":
                return outlook.water_hours() * self.hour * _saved_by(factor)
            case "drought_loss":
                return self.harvest * (outlook.rain_fed(factor) - outlook.rain_fed())
            case "fuel_needed":
                return (1 - factor) * self.firewood()
            case "malaria":
                return (
                    (1 - factor) * self.health * c.malaria_exposure * v.village_infected / (v.village_population or 1)
                )
            case _:
                return (1 - factor) * self.health

    def _beyond_effects(self, name: str) -> float:
        plan, c, outlook = self.plan, self.plan.c, self.outlook
        if name == OXEN:
            return -c.oxen_upkeep
        if name == "improved_stove":
            return self.firewood() * _saved_by(c.improved_stove_factor)
        if name == "propane_stove":
            replaced = self.health * ILLNESS_SPARED["improved_stove"] * ("improved_stove" in plan.at_hand)
            propane = self.cooking_with("propane", c.propane_per_tank * c.propane_cooks)
            return max(0.0, self.firewood() - propane) - replaced
        if name == "water_pump":
            return outlook.water_hours() * self.hour
        if name == "irrigation":
            return self.harvest * c.irrigation_factor * (1 - outlook.rain_fed())
        if name == "road":
            cotton = self.fields.cotton_yield(road=True) * self.fields.cotton_tilled * c.fertilizer_cotton_factor
            return max(0.0, cotton * outlook.rates["harvest"] - self.harvest)
        if name == "school_meals":
            meals = c.school_meal_calories * sum([day["school"] for day in plan.v.family_plan]) * outlook.calorie
            return meals + (c.school_meals_price_factor - 1) * plan.v.food_income
        return 0.0

    def firewood(self) -> float:
        """What cooking with wood costs: the hours for it or, where there is none, the food that goes uncooked."""
        rate, uncooked = self.outlook.rates["wood"], self.plan.cost_of_living
        if "wood" in self.plan.c.fuels_off or not rate:
            return uncooked
        return min(uncooked, self.outlook.firewood() * self.hour / rate)

    def cooking_with(self, refill: str, kcal_each: float) -> float:
        """What a season's cooking would cost with a fuel from the market."""
        kcal = self.outlook.to_cook * self.outlook.rates["fuel_needed"]
        return self.plan.price(refill) * kcal / kcal_each if kcal_each else float("inf")

    def _fishing(self, speed: float, growth: float) -> float:
        """A lake that is fuller than it is to be kept can spare more for a while."""
        c, outlook = self.plan.c, self.outlook
        lasting = self._lasting_share(c.fish_growth * c.fish_capacity)
        share = growth * lasting + max(0.0, outlook.fish_quota - lasting) / 2
        return self._gathering(speed * outlook.rates["catch"], share, self.fish)

    def _logging(self, speed: float, growth: float) -> float:
        c = self.plan.c
        share = growth * self._lasting_share(c.forest_growth * c.forest_capacity)
        return self._gathering(speed * self.outlook.rates["wood"], share, c.wood_price)

    def _lasting_share(self, growth_of_a_full_stock: float) -> float:
        """A household's part of the most that grows back in a season, which it does when the stock is half full."""
        return growth_of_a_full_stock / 4 / (self.plan.households or 1)

    def _gathering(self, an_hour: float, share: float, price: float) -> float:
        """What taking a share brings, beyond what its hours would earn elsewhere."""
        if an_hour * price <= self.hour:
            return 0.0
        return (an_hour * price - self.hour) * min(share / an_hour, self.outlook.hours / 2)


def _saved_by(factor: float) -> float:
    """The part of the effort that is saved when it brings `factor` times as much."""
    return 1 - 1 / max(factor, 0.1)
