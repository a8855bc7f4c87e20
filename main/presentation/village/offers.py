"""The goods, crops and projects that the form offers, sorted by whether they are within reach."""

from collections.abc import Mapping
from typing import NamedTuple

from django.utils.translation import gettext as _

from engine.text import words
from engine.village.fuels import Propane
from engine.village.goods import FARM_SUPPLIES, NET, owned
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.goods import inventions
from engine.village.v2.season import PEOPLE_UNDER_A_NET
from main.presentation.village.asked import Asked
from main.presentation.village.posted import field_name


class Offer(NamedTuple):
    key: str
    name: str
    icon: str
    field: str
    price: float
    worth: str = ""
    """What it is expected to bring."""
    is_single: bool = True
    """It is chosen with a box, not a number."""
    owned: int = 0
    full_price: float = 0.0
    """Of a subsidised project."""


class Shelf(NamedTuple):
    now: list[Offer]
    later: list[Offer]
    """Too dear, or of no use yet; the cheapest first."""
    goal: Offer | None
    """The next thing to save for."""


class Offers:
    def __init__(self, asked: Asked, worth: Mapping[str, str]) -> None:
        self.asked, self.worth = asked, worth
        self.prices = asked.prices
        self.v, self.c = self.prices.v, self.prices.c
        made_up = inventions(self.c) if isinstance(self.c, Coefficients) else []
        self.icons = {thing["name"]: thing["icon"] for thing in made_up}

    def market(self) -> Shelf:
        v, prices, means = self.v, self.prices, self.v.cash + self.c.debt_limit
        now: list[Offer] = []
        later: list[Offer] = []
        for item in prices.market if "buy" in self.asked.fields else ():
            if item in v.equipment or not self.asked.trades_in(item):
                continue
            is_single = item in prices.equipment or item in FARM_SUPPLIES
            offer = self._offer("buy", item, prices.item(item))._replace(is_single=is_single, owned=owned(v, item))
            (now if offer.price <= means and self._is_of_use(item) else later).append(offer)
        now.sort(key=lambda offer: (offer.key not in FARM_SUPPLIES, not offer.is_single, offer.price))
        later.sort(key=lambda offer: offer.price)
        goals = [offer for offer in later if offer.price > means and self._is_of_use(offer.key)]
        # A propane stove earns nothing and needs fuel bought for it, so it is the last thing to suggest.
        return Shelf(now, later, min(goals, key=lambda offer: offer.key == Propane.stove, default=None))

    def sales(self) -> list[Offer]:
        return [
            self._offer("sell", item, self.prices.resale(item))._replace(is_single=item != NET, owned=count)
            for item in (self.prices.market if "sell" in self.asked.fields else ())
            if (count := owned(self.v, item)) and self.asked.trades_in(item)
        ]

    def projects(self) -> Shelf:
        prices, offers = self.prices, []
        for key, full_price in prices.full_projects.items() if "build" in self.asked.fields else ():
            if key not in self.v.built:
                price = prices.project(key)
                subsidised_from = full_price if price != full_price else 0.0
                offers.append(self._offer("build", key, price)._replace(field="build", full_price=subsidised_from))
        offers.sort(key=lambda offer: offer.price)
        fund = prices.fund_to_spend
        later = [offer for offer in offers if offer.price > fund]
        return Shelf([offer for offer in offers if offer.price <= fund], later, later[0] if later else None)

    def crops(self) -> list[Offer]:
        if not (isinstance(self.c, Coefficients) and "plant" in self.asked.fields):
            return []
        return [self._offer("plant", crop["name"], crop["price"]) for crop in self.c.custom_crops]

    def _is_of_use(self, item: str) -> bool:
        if item == Propane.refill:
            return Propane.stove in self.v.equipment
        if item != NET:
            return True
        v, c = self.v, self.c
        is_near = c.epidemics_enabled and v.year - c.base_year >= c.malaria_arrives_after - 1
        return bool(v.village_infected or is_near) and PEOPLE_UNDER_A_NET * len(v.bednet_ages) < len(v.people)

    def _offer(self, action: str, key: str, price: float) -> Offer:
        name = key if key in self.icons else _shipped_name(key)
        return Offer(key, name, self.icons.get(key, key), field_name(action, key), price, self.worth.get(key, ""))


def _shipped_name(key: str) -> str:
    if key == "seeds":
        return _("High-yield seeds")
    return _("Tank of propane") if key == "propane" else _(words(key).capitalize())
