"""An axis: the range that it covers, its ticks, and where a value lies on it."""

import math
from collections.abc import Collection
from typing import NamedTuple

from django.utils.translation import gettext as _

from engine.charts.lines import tick_label

SIZE = 1000
"""A plot is this wide and this high in its own units, and is stretched to fit the page."""


class Scale(NamedTuple):
    low: float
    high: float
    ticks: list[tuple[float, str]]

    def share(self, value: float) -> float:
        """0 at the low end and 1 at the high end."""
        return (value - self.low) / (self.high - self.low)

    def across(self, value: float) -> int:
        return round(SIZE * self.share(value))

    def down(self, value: float) -> int:
        return SIZE - self.across(value)


def yes_no_scale(margin: float = 0) -> Scale:
    return Scale(-margin, 1 + margin, [(0, _("No")), (1, _("Yes"))])


def value_scale(values: Collection[float], steps: int) -> Scale:
    """Begins and ends on a tick. It takes in 0 where that costs little room."""
    low, high = min(values, default=0), max(values, default=0)
    if math.isclose(low, high):
        low, high = min(low, 0), max(high, 0) if high else 1
    elif 0 < low < high / 3:
        low = 0
    step = _step(high - low, steps, all(value % 1 == 0 for value in values))
    ticks = [at * step for at in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]
    return Scale(ticks[0], ticks[-1], [(tick, tick_label(tick)) for tick in ticks])


def time_scale(rounds: Collection[float], margin: float) -> Scale:
    """Ends where the game does, whether or not that is on a tick."""
    low = min(rounds, default=0)
    high = max(max(rounds, default=0), low + 1)
    step = _step(high - low, 10, is_whole=True)
    ticks = [at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return Scale(low - margin, high + margin, [(tick, tick_label(tick)) for tick in ticks])


def _step(span: float, most_steps: int, is_whole: bool) -> float:
    """The smallest of 1, 2, 5, 10, 20 and so on that covers the span in that many steps."""
    least = max(span / most_steps, 1 if is_whole else 0)
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * digit for digit in (1, 2, 5, 10, 20) if power * digit >= least)
