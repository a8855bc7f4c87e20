"""What every family can work out about the lake."""

from engine.village.v2.coefficients import Coefficients
from engine.village.v2.variables import Variables


def households(v: Variables, c: Coefficients) -> float:
    return max(1.0, v.village_population / c.household_size)


def fair_share(v: Variables, c: Coefficients) -> float:
    """A household's part of what the lake can spare now. It regrows fastest when it is left half full."""
    return max(0.0, v.fish_stock - c.fish_capacity / 2) / households(v, c)


def lasting_share(v: Variables, c: Coefficients) -> float:
    """A household's part of the most that can be caught season after season."""
    return c.fish_growth * c.fish_capacity / 4 / households(v, c)
