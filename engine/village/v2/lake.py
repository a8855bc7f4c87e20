"""What every family can work out about the lake."""

from engine.village.v2.coefficients import Coefficients
from engine.village.v2.goods import Effects, Prices
from engine.village.v2.nature import regrowth
from engine.village.v2.variables import Variables


def households(v: Variables, c: Coefficients) -> float:
    return max(1.0, v.village_population / c.household_size)


def fair_share(v: Variables, c: Coefficients) -> float:
    """A household's part of what the lake can spare now. It regrows fastest when it is left half full."""
    return max(0.0, v.fish_stock - c.fish_capacity / 2) / households(v, c)


def lasting_share(v: Variables, c: Coefficients) -> float:
    """A household's part of the most that can be caught season after season."""
    return c.fish_growth * c.fish_capacity / 4 / households(v, c)


def fullness_after(v: Variables, c: Coefficients, own: float, others: float) -> float:
    """The share of its capacity after a season in which this family catches `own`, and each other one `others`."""
    wanted = households(v, c) * (own + (c.families - 1) * others) / c.families
    left = v.fish_stock - min(wanted, max(0.0, v.fish_stock - c.refuge_share * c.fish_capacity))
    return (left + regrowth(left, Effects(v, c).on("lake_growth", c.fish_growth), c.fish_capacity)) / c.fish_capacity


def others_last_catch(v: Variables, c: Coefficients) -> float:
    """The other families' mean, from what the lake lost. It takes no public catches."""
    return max(0.0, (c.families * v.fish_taken / households(v, c) - v.fish) / (c.families - 1))


def worth(fish: float, v: Variables, c: Coefficients) -> float:
    """What they would sell for."""
    return fish * c.fish_calories * Prices(v, c).food_sale
