"""Leaves points out of a long line, so that a chart's size has a limit."""

import math
from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")
Point = tuple[float, float | None]
"""A y of None is a gap."""


def evenly(items: Sequence[Item], most: int) -> Sequence[Item]:
    """Every second, third or later item, and the last. `most` is at least 2."""
    if len(items) <= most:
        return items
    return [*items[: -1 : math.ceil((len(items) - 1) / (most - 1))], items[-1]]


def keeping_peaks(points: Sequence[Point], most: int) -> Sequence[Point]:
    """Both ends, and of each stretch its highest point, its lowest and a gap if it has one. `most` is at least 5."""
    if len(points) <= most:
        return points
    kept, length = {0, len(points) - 1}, math.ceil(len(points) / ((most - 2) // 3))
    for start in range(0, len(points), length):
        stretch = list(enumerate(points[start : start + length], start))
        if known := [(y, at) for at, (_x, y) in stretch if y is not None]:
            kept |= {min(known)[1], max(known)[1]}
        kept.update([at for at, (_x, y) in stretch if y is None][:1])
    return [points[at] for at in sorted(kept)]
