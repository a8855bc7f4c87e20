"""The views of a turn, under their released names. Each feature has its own views."""

from main.play.views.turns import forecast, show_game, submit_turn

__all__ = ["forecast", "show_game", "submit_turn"]
__path__: list[str] = []  # Lets main.moved answer for the modules that were below this one.
