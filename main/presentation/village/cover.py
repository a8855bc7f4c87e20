"""The picture on the sign-in page: a village that has done well."""

from engine.village import Village
from main.presentation.village.scene import Scene, compose_scene


def cover() -> Scene:
    village = Village()
    state = village.starting_state(next(scenario for scenario in village.scenarios if scenario.key == "fever"))
    thriving = {
        "built": ["road", "water_pump", "irrigation", "clinic", "school_meals"],
        "equipment": ["improved_stove", "boat"],
        "business_capital": 100_000,
        "cotton_plots": 2,
        "fish_stock": state["coefficients"]["fish_capacity"],
    }
    return compose_scene(state["variables"] | thriving, state["coefficients"])
