"""Version 2's market and projects, with those that the starting state adds: their prices and their effects."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from engine.arithmetic import total
from engine.village import effects, goods
from engine.village.fuels import Fuel
from engine.village.units import LARGEST
from engine.village.v2.coefficients import OXEN, Coefficients, CommonsRule
from engine.village.v2.inventions import RESALE_SHARE, CustomFuel, Invention
from engine.village.v2.variables import Variables

if TYPE_CHECKING:
    from engine.village.season import Season


def rule_in_force(v: Variables, c: Coefficients) -> CommonsRule:
    """In the coming season."""
    return c.commons_rule if v.seasons_played >= c.commons_rule_from else "open"


def inventions(c: Coefficients) -> list[Invention]:
    return [*c.custom_crops, *c.custom_fuels, *c.custom_equipment, *c.custom_projects]


def lots_in_store(v: Variables, fuel: str) -> float:
    return next((entry["lots"] for entry in v.fuel_store if entry["fuel"] == fuel), 0.0)


class Prices(goods.Prices):
    v: Variables
    c: Coefficients
    equipment = (*goods.EQUIPMENT, OXEN)
    _full_projects: dict[str, float] | None = None

    def __init__(self, v: Variables, c: Coefficients) -> None:
        super().__init__(v, c)
        for thing in c.custom_equipment:
            name, price = thing["name"], thing["price"]
            self.equipment = (*self.equipment, name)
            # Never above the price with a road, or trading would print money.
            self.market[name] = {"item": name, "price": price, "resale": price * min(RESALE_SHARE, c.road_price_factor)}
        for fuel in c.custom_fuels:
            self.refills = {**self.refills, fuel["name"]: ScenarioFuel(fuel)}
            self.market[fuel["name"]] = {"item": fuel["name"], "price": fuel["price"], "resale": 0.0}

    @property
    def full_projects(self) -> dict[str, float]:
        # Kept by hand, as `cached_property` takes a lock before Python 3.12.
        if self._full_projects is None:
            self._full_projects = super().full_projects
            for project in self.c.custom_projects:
                self._full_projects[project["name"]] = project["price"]
        return self._full_projects

    @property
    def planting(self) -> float:
        if not self.v.plant:
            return 0.0
        seed = {crop["name"]: crop["price"] for crop in self.c.custom_crops}
        return total([seed[planting["crop"]] * planting["plots"] for planting in self.v.plant])

    @property
    def upkeep(self) -> float:
        """Of the projects that stand, for a season."""
        if not self.v.built:
            return 0.0
        full, standing = self.full_projects, 0.0
        for project in self.v.built:
            standing += full.get(project, 0.0)
        return self.c.project_upkeep * standing

    @property
    def fund_to_spend(self) -> float:
        left = max(0.0, self.v.village_fund - self.upkeep)
        has_wardens = rule_in_force(self.v, self.c) == "wardens" and left >= self.c.warden_cost
        return left - self.c.warden_cost if has_wardens else left

    @property
    def collateral(self) -> float:
        """What the bank could get for the family's business and equipment."""
        equipment = 0.0
        for item in self.v.equipment:
            equipment += self.resale(item)
        return self.v.business_capital + equipment

    def resale(self, item: str) -> float:
        """Nothing, for what the family owns and this market does not trade."""
        return self.market[item]["resale"] if item in self.market else 0.0


class Effects(effects.Effects):
    v: Variables

    def __init__(self, v: Variables, c: Coefficients) -> None:
        super().__init__(v, c)
        self.factors["harvest"].append((OXEN, c.oxen_factor))
        for things in (c.custom_fuels, c.custom_equipment, c.custom_projects):
            for thing in things:
                for effect in thing["effects"]:
                    self.factors.setdefault(effect["on"], []).append((thing["name"], effect["factor"]))

    def has(self, name: str) -> bool:
        v = self.v
        return name in v.equipment or name in v.built or (bool(v.fuel_store) and lots_in_store(v, name) > 0)


class ScenarioFuel(Fuel):
    """One that a starting state adds. It is bought by the lot, and keeps."""

    def __init__(self, description: CustomFuel) -> None:
        self.name = self.refill = description["name"]
        self.cooks = description["cooks"]

    def can_cook(self, season: Season) -> float:
        return lots_in_store(_variables(season), self.name) * self.cooks

    def burn(self, season: Season, kcal: float) -> None:
        v = _variables(season)
        burnt = min(lots_in_store(v, self.name), kcal / self.cooks)
        v.fuel_burnt = [*v.fuel_burnt, {"fuel": self.name, "lots": burnt}]
        self._add(v, -burnt)

    def stock_up(self, season: Season, refills: int) -> None:
        self._add(_variables(season), refills)

    def _add(self, v: Variables, lots: float) -> None:
        lots = min(lots_in_store(v, self.name) + lots, float(LARGEST))
        others = [entry for entry in v.fuel_store if entry["fuel"] != self.name]
        v.fuel_store = [*others, {"fuel": self.name, "lots": lots}] if lots else others


def _variables(season: Season) -> Variables:
    return cast(Variables, season.v)
