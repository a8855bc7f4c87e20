"""An equation for each crop, fuel, piece of equipment and project that a starting state adds."""

from collections.abc import Iterator, Mapping
from typing import Any

from engine.equations import Equation
from engine.text import number

TITLE = "This scenario’s inventions"
_AFFECTED = {
    "harvest": "[growing conditions]",
    "drought_loss": "[drought loss]",
    "catch": "{fish}",
    "wood": "{wood}",
    "water": "{water}",
    "business": "{business_income}",
    "fuel_needed": "[fuel needed]",
    "illness": "{health_ledgers.illness: health lost to illness}",
    "malaria": "[chance of malaria]",
    "lake_growth": "{fish_regrown}",
    "forest_growth": "{wood_regrown}",
}
# For each kind: its sentence, the line that links to its list, and when its effects hold.
_KINDS = {
    "custom_crops": (
        "“%(name)s” is a crop whose seed costs %(price)s CFA a plot.",
        "It is one of the {custom_crops}, and its harvest is among the {other_crops}",
        "on its plots",
    ),
    "custom_fuels": (
        "“%(name)s” is a fuel. A lot costs %(price)s CFA, and cooks %(cooks)s kcal.",
        "It is one of the {custom_fuels}",
        "while some is in the {fuel_store}",
    ),
    "custom_equipment": (
        "“%(name)s” is equipment that costs %(price)s CFA.",
        "It is part of the {custom_equipment}",
        "while it is in the family’s {equipment}",
    ),
    "custom_projects": (
        "“%(name)s” is a project that costs %(price)s CFA.",
        "It is one of the {custom_projects}",
        "while it is {built}",
    ),
}


def of_inventions(coefficients: Mapping[str, Any]) -> Iterator[Equation]:
    """A name may hold any text, so it stays in the sentence, where nothing is read as a mark."""
    for kind, (sentence, listing, when) in _KINDS.items():
        for thing in coefficients[kind]:
            facts = {"name": thing["name"], "price": number(thing["price"]), "cooks": number(thing.get("cooks", 0))}
            lines = [
                f"{_AFFECTED[one['on']]} becomes {one['factor']:g} times as much, {when}" for one in thing["effects"]
            ]
            yield Equation(TITLE, sentence % facts, "\n".join([listing, *lines]))
