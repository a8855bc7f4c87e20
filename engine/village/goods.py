"""What the market deals in, what projects cost, and the prices of the day."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Annotated

from engine.records import Spec
from engine.village.fuels import FUELS, Fuel

if TYPE_CHECKING:
    from engine.village.coefficients import Coefficients, MarketItem
    from engine.village.variables import Variables

NET = "bednet"
FARM_SUPPLIES = ("fertilizer", "seeds")
EQUIPMENT = (*sorted(fuel.stove for fuel in FUELS if fuel.stove), "boat", "dragnet")
REFILLS = {fuel.refill: fuel for fuel in FUELS if fuel.refill}

Equipment = Annotated[str, Spec(choices=EQUIPMENT)]
Item = Annotated[str, Spec(choices=(NET, *EQUIPMENT, *REFILLS, *FARM_SUPPLIES))]


class Prices:
    """Prices given what the village has built so far."""

    equipment: Collection[str] = EQUIPMENT
    """The goods that a family keeps, one of each."""
    refills: Mapping[str, Fuel] = REFILLS

    def __init__(self, v: Variables, c: Coefficients) -> None:
        self.v, self.c = v, c
        self.market: dict[str, MarketItem] = {entry["item"]: entry for entry in c.market}
        if c.fuels_off:
            withdrawn = {item for fuel in FUELS if fuel.name in c.fuels_off for item in (fuel.stove, fuel.refill)}
            self.market = {item: entry for item, entry in self.market.items() if item not in withdrawn}

    @property
    def food(self) -> float:
        return self.c.food_price * self._meals_factor

    @property
    def food_sale(self) -> float:
        return self.c.food_sale_price * self._meals_factor

    @property
    def doctor(self) -> float:
        return self.c.doctor_fee * (self.c.clinic_fee_factor if "clinic" in self.v.built else 1)

    @property
    def transport(self) -> float:
        return self.c.transport_cost_with_road if "road" in self.v.built else self.c.transport_cost

    @property
    def full_projects(self) -> dict[str, float]:
        return {entry["project"]: entry["price"] for entry in self.c.projects}

    @property
    def planting(self) -> float:
        """What the seed costs for crops that are not maize or cotton."""
        return 0.0

    @property
    def fund_to_spend(self) -> float:
        """The part of the village fund that is free for new projects."""
        return self.v.village_fund

    def item(self, item: str) -> float:
        return self.market[item]["price"] * (self.c.road_price_factor if "road" in self.v.built else 1)

    def resale(self, item: str) -> float:
        return self.market[item]["resale"]

    def project(self, project: str) -> float:
        return self.full_projects[project] * (self.c.subsidy_price_factor if project in self.v.subsidy_offers else 1)

    @property
    def _meals_factor(self) -> float:
        return self.c.school_meals_price_factor if "school_meals" in self.v.built else 1


def owned(v: Variables, item: str) -> int:
    """How many the family could sell."""
    return len(v.bednet_ages) if item == NET else int(item in v.equipment)
