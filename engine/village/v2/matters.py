"""The parts of a plan that a starting state can leave to the family, for a while or for good."""

from typing import TYPE_CHECKING, Annotated, Literal, TypedDict, get_args

from engine.records import Spec
from engine.text import gettext_noop
from engine.village.goods import FARM_SUPPLIES, NET, Prices
from engine.village.units import Seasons

if TYPE_CHECKING:
    from engine.village.v2.coefficients import Coefficients
    from engine.village.v2.variables import Variables

Matter = Literal[
    "fishing", "other_work", "crops", "farm_supplies", "fishing_gear", "equipment", "nets", "fuel", "food", "doctor",
    "school", "rest", "child", "business", "loans", "tax", "fishing_limit", "wood_limit", "projects",
]  # fmt: skip
MATTERS: frozenset[Matter] = frozenset(get_args(Matter))

MATTER_LABELS: dict[Matter, str] = {
    "fishing": gettext_noop("Hours of fishing"),
    "other_work": gettext_noop("Hours of other work"),
    "crops": gettext_noop("What to plant"),
    "farm_supplies": gettext_noop("Seeds and fertilizer"),
    "fishing_gear": gettext_noop("Fishing gear"),
    "equipment": gettext_noop("Other equipment"),
    "nets": gettext_noop("Bednets"),
    "fuel": gettext_noop("Buying fuel"),
    "food": gettext_noop("Buying and sharing food"),
    "doctor": gettext_noop("The doctor"),
    "school": gettext_noop("School"),
    "rest": gettext_noop("Each person’s hours"),
    "child": gettext_noop("Having a child"),
    "business": gettext_noop("Investing in the business"),
    "loans": gettext_noop("Loans"),
    "tax": gettext_noop("The village tax"),
    "fishing_limit": gettext_noop("The fishing limit"),
    "wood_limit": gettext_noop("The limit on wood"),
    "projects": gettext_noop("Village projects"),
}

MATTER_OF_DECISION: dict[str, Matter] = {
    "hours_fishing": "fishing",
    "exceed_limit": "fishing",
    "hours_farming": "other_work",
    "hours_wood": "other_work",
    "hours_water": "other_work",
    "hours_business": "other_work",
    "cotton_plots": "crops",
    "plant": "crops",
    "food_to_buy": "food",
    "try_for_child": "child",
    "business_investment": "business",
    "borrow": "loans",
    "tax_rate": "tax",
    "fishing_limit": "fishing_limit",
    "wood_limit": "wood_limit",
    "build": "projects",
}
"""All but `buy` and `sell`, which go by `matter_of_item`, and `family_plan`, which goes by `MATTER_OF_PLAN_PART`."""
MATTER_OF_PLAN_PART: dict[str, Matter] = {
    "hours": "rest",
    "doctor": "doctor",
    "school": "school",
    "daily_calories": "food",
}
FISHING_GEAR = ("boat", "dragnet")
BESIDES_FISHING: tuple[Matter, ...] = tuple(matter for matter in get_args(Matter) if not matter.startswith("fishing"))
"""What the shared lake leaves to the family."""


class LeftToFamily(TypedDict):
    matter: Matter
    seasons: Annotated[Seasons, Spec(maximum=1000), "The player takes over after this many seasons; 0 for never."]


def left_to_family(v: "Variables", c: "Coefficients") -> list[Matter]:
    """The matters that the family decides in the coming season."""
    return [one["matter"] for one in c.left_to_family if not 0 < one["seasons"] <= v.seasons_played]


def is_about_fishing(v: "Variables", c: "Coefficients") -> bool:
    """Whether several families share the lake, and their players decide nothing but fishing, gear and the quota."""
    return c.families > 1 and set(left_to_family(v, c)).issuperset(BESIDES_FISHING)


def matter_of_item(prices: Prices, item: str) -> Matter:
    """The matter that buying or selling it belongs to. Invented equipment that raises the catch is fishing gear."""
    if item == NET:
        return "nets"
    if item in FARM_SUPPLIES:
        return "farm_supplies"
    if item in prices.refills:
        return "fuel"
    for thing in getattr(prices.c, "custom_equipment", ()):
        if thing["name"] == item and any(one["on"] == "catch" and one["factor"] > 1 for one in thing["effects"]):
            return "fishing_gear"
    return "fishing_gear" if item in FISHING_GEAR else "equipment"
