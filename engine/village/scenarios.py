"""The starting states that ship with the village."""

from engine.contract import Scenario

SCENARIOS = (
    Scenario(
        "default",
        "Fifty years in the village",
        "Kodjo and Fatou start with four plots, 1,000 CFA and little else. Keep the family alive for 100 seasons, "
        "and find a way out of poverty that does not use up the lake and the forest.",
    ),
    Scenario(
        "one-class",
        "The first ten years",
        "The same young family for 20 seasons, short enough for one class period.",
        coefficients={"game_length": 20},
    ),
)
