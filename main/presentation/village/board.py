"""The village at a glance."""

from engine.contract import State
from engine.village.season import read
from engine.village.units import DAYS_IN_SEASON
from main.presentation.village.scene import compose_scene


class Board:
    def __init__(self, view: State) -> None:
        self.v, self.c = read(view)
        self.scene = compose_scene(view["variables"], view["coefficients"])
        self.ration_in_store = self.v.food_store / len(self.v.people) / DAYS_IN_SEASON if self.v.people else 0
