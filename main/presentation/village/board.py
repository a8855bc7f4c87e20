"""The village at a glance."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from engine.contract import State
from engine.village.season import read
from engine.village.units import DAYS_IN_SEASON
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.score import most_points
from engine.village.v2.series import SCORE_LABELS
from main.presentation.village.scene import compose_scene


class Part(NamedTuple):
    label: str
    points: int
    most: float


class Wellbeing(NamedTuple):
    points: int
    most: float
    parts: list[Part]


class Board:
    def __init__(self, view: State) -> None:
        self.v, self.c = read(view)
        self.scene = compose_scene(view["variables"], view["coefficients"])
        self.ration_in_store = self.v.food_store / len(self.v.people) / DAYS_IN_SEASON if self.v.people else 0
        self.wellbeing = wellbeing_of(view) if "wellbeing" in view["variables"] else None


def wellbeing_of(view: State) -> Wellbeing:
    """In whole points that add up."""
    most: dict[str, float] = dict(most_points(Coefficients.load(view["coefficients"])))  # type: ignore[arg-type]
    earned, total = view["variables"]["wellbeing_parts"], round(view["variables"]["wellbeing"])
    # Each is rounded by itself, as in the report and the graphs.
    shown = [Part(_(SCORE_LABELS[part]), round(earned[part]), most[part]) for part in most if most[part]]
    return Wellbeing(total, sum(most.values()), shown)
