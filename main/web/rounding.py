"""Whole numbers that can be spent, and that still add up."""

import math
from collections.abc import Sequence


def held(amount: float) -> int:
    """Money in hand, rounded down so that a page never shows more than can be spent."""
    return math.floor(amount + 1e-9)


def round_to_total(amounts: Sequence[float], total: int) -> list[int]:
    """Round each amount up or down so that they sum to `total`, which is within 1 of their exact sum.

    An amount that is whole already, such as a fee, stays as it is while any other can take the difference.
    """
    rounded = [round(amount) for amount in amounts]
    missing = total - sum(rounded)
    step = int(math.copysign(1, missing))
    by_need = sorted(range(len(amounts)), key=lambda i: (step * (rounded[i] - amounts[i]), -abs(amounts[i])))
    for count in range(abs(missing)):
        rounded[by_need[count % len(by_need)]] += step
    return rounded
