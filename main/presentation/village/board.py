"""The village at a glance."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from engine.contract import State
from engine.faults import Faults
from engine.village.season import read
from engine.village.units import DAYS_IN_SEASON
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.rules import try_season
from engine.village.v2.score import most_points
from engine.village.v2.series import SCORE_LABELS
from engine.village.v2.steward import family_rule
from main.presentation.village.commons import Commons
from main.presentation.village.figures import whole_wellbeing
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
    def __init__(self, view: State, commons: Commons | None = None) -> None:
        self.commons = commons
        self.v, self.c = read(view)
        self.scene = compose_scene(view["variables"], view["coefficients"])
        self.ration_in_store = self.v.food_store / len(self.v.people) / DAYS_IN_SEASON if self.v.people else 0
        self.wellbeing = wellbeing_of(view) if "wellbeing" in view["variables"] else None


def wellbeing_of(view: State) -> Wellbeing:
    """In whole points that add up."""
    most: dict[str, float] = dict(most_points(Coefficients.load(view["coefficients"])))  # type: ignore[arg-type]
    variables = view["variables"] if view["variables"]["seasons_played"] else _after_an_ordinary_season(view)
    earned, total = whole_wellbeing(variables), round(variables["wellbeing"])
    shown = [Part(_(SCORE_LABELS[part]), earned[part], most[part]) for part in most if most[part]]
    return Wellbeing(total, sum(most.values()), shown)


class _MiddlingLuck:
    def draw(self, name: str, n: int) -> int:
        return n // 2


def _after_an_ordinary_season(view: State) -> dict[str, Any]:
    """Before any season has been measured, the family is shown what its present way of life is worth."""
    try:
        return vars(try_season(view, family_rule.settle(view, {}, Faults()), _MiddlingLuck()).v)
    except ArithmeticError:
        return dict(view["variables"])
