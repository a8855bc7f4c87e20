"""Arithmetic that gives the same digits on every version of Python."""

from collections.abc import Iterable
from functools import reduce
from operator import add


def total(numbers: Iterable[float]) -> float:
    """Add from left to right. Rules use this for floats, because `sum` rounds them differently from Python 3.12 on."""
    return reduce(add, numbers, 0)
