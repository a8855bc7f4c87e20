"""The parts of a plan that a starting state can leave to the family, for a while or for good."""

from typing import TYPE_CHECKING, Annotated, Literal, TypedDict

from engine.records import Spec
from engine.village.units import Seasons

if TYPE_CHECKING:
    from engine.village.v2.coefficients import Coefficients
    from engine.village.v2.variables import Variables

Matter = Literal[
    "fishing", "other_work", "crops", "farm_supplies", "fishing_gear", "equipment", "nets", "fuel", "food", "doctor",
    "school", "rest", "child", "business", "loans", "tax", "fishing_limit", "wood_limit", "projects",
]  # fmt: skip


class LeftToFamily(TypedDict):
    matter: Matter
    seasons: Annotated[Seasons, Spec(maximum=1000), "The player takes over after this many seasons; 0 for never."]


def left_to_family(v: "Variables", c: "Coefficients") -> list[Matter]:
    """The matters that the family decides in the coming season."""
    return [one["matter"] for one in c.left_to_family if not 0 < one["seasons"] <= v.seasons_played]
