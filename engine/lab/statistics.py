"""Statistics that take a chunk of games at a time, merge, and stay the same size however many games there are."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from engine.charts.crowds import Bin, bins

Numbers = NDArray[Any]
Interval = tuple[float, float]

Z = 1.959964
"""Every interval is at 95%."""
DIGITS = 4
"""Frequencies keep this many significant digits of a value."""


@dataclass
class Moments:
    count: int = 0
    mean: float = 0.0
    squares: float = 0.0
    """The sum of squared distances from the mean."""
    least: float | None = None
    greatest: float | None = None

    @classmethod
    def of(cls, values: Numbers) -> Self:
        if not len(values):
            return cls()
        mean = float(values.mean())
        return cls(len(values), mean, float(np.square(values - mean).sum()), values.min().item(), values.max().item())

    def merge(self, other: "Moments") -> None:
        """Chan's formula. Its rounding depends on the order, so chunks are always merged in theirs."""
        if other.least is None or other.greatest is None:
            return
        count, gap = self.count + other.count, other.mean - self.mean
        self.squares += other.squares + gap * gap * self.count * other.count / count
        self.mean += gap * (other.count / count)
        self.count = count
        self.least = other.least if self.least is None else min(self.least, other.least)
        self.greatest = other.greatest if self.greatest is None else max(self.greatest, other.greatest)

    @property
    def stdev(self) -> float:
        """The sample standard deviation."""
        return math.sqrt(self.squares / (self.count - 1)) if self.count > 1 else 0.0

    @property
    def interval(self) -> Interval | None:
        """Student's t interval for the mean."""
        if self.count < 2:
            return None
        margin = student_t(self.count - 1) * self.stdev / math.sqrt(self.count)
        return self.mean - margin, self.mean + margin

    def as_json(self) -> dict[str, Any]:
        return {
            "count": self.count,
            "min": self.least,
            "max": self.greatest,
            "mean": self.mean if self.count else None,
            "stdev": self.stdev if self.count else None,
            "interval": list(self.interval) if self.interval else None,
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        if not (count := whole(saved["count"])):
            return cls()
        squares = finite(saved["stdev"]) ** 2 * (count - 1)
        return cls(count, finite(saved["mean"]), squares, finite(saved["min"]), finite(saved["max"]))


class Means:
    """Moments for each cell of an array, such as each round and series, without the extremes."""

    def __init__(self, cells: Numbers | list[Any]) -> None:
        self.cells = np.array(cells, np.float64)
        """The last axis has the count, the mean and the squares."""

    @classmethod
    def of(cls, values: Numbers) -> Self:
        """The first axis has the games. NaN stands for no value."""
        known = np.isfinite(values)
        count = known.sum(axis=0)
        mean = np.where(known, values, 0).sum(axis=0) / np.maximum(count, 1)
        return cls(np.stack([count, mean, np.square(np.where(known, values - mean, 0)).sum(axis=0)], axis=-1))

    def merge(self, other: "Means") -> None:
        """As `Moments.merge`. The first axis grows to the longer of the two."""
        if (more := len(other.cells) - len(self.cells)) > 0:
            added = np.zeros((more, *other.cells.shape[1:]))
            self.cells = np.concatenate([self.cells, added]) if len(self.cells) else added
        count, mean, squares = np.moveaxis(self.cells[: len(other.cells)], -1, 0)
        their_count, their_mean, their_squares = np.moveaxis(other.cells, -1, 0)
        gap, share = their_mean - mean, their_count / np.maximum(count + their_count, 1)
        squares += their_squares + gap * gap * count * share
        mean += gap * share
        count += their_count

    def at(self, *cell: int) -> Moments:
        if cell[0] >= len(self.cells):
            return Moments()
        count, mean, squares = self.cells[cell].tolist()
        return Moments(int(count), mean, squares)


class Distribution:
    """A quantity's moments, and how often it took each value."""

    def __init__(self, moments: Moments | None = None, frequencies: Counter[float] | None = None) -> None:
        self.moments = moments or Moments()
        self.frequencies = frequencies or Counter()

    @classmethod
    def of(cls, values: Numbers) -> Self:
        distinct, counts = np.unique(values, return_counts=True)
        frequencies: Counter[float] = Counter()
        for value, count in zip(distinct.tolist(), counts.tolist(), strict=True):
            frequencies[_shortened(value)] += count
        return cls(Moments.of(values), frequencies)

    def merge(self, other: "Distribution") -> None:
        self.moments.merge(other.moments)
        self.frequencies.update(other.frequencies)

    @property
    def median(self) -> float | None:
        """The lower one, to the digits that frequencies keep."""
        left = (self.frequencies.total() + 1) // 2
        for value, count in sorted(self.frequencies.items()):
            if (left := left - count) <= 0:
                return value
        return None

    def bins(self, most: int = 12) -> list[Bin]:
        """A histogram whose edges are round numbers."""
        return self.counted_in(bins(list(self.frequencies), most)) if self.frequencies else []

    def counted_in(self, ranges: list[Bin]) -> list[Bin]:
        lows, counts = [one.low for one in ranges], [0] * len(ranges)
        for value, count in self.frequencies.items():
            counts[max(0, bisect_right(lows, value) - 1)] += count
        return [one._replace(games=count) for one, count in zip(ranges, counts, strict=True)]

    def as_json(self) -> dict[str, Any]:
        frequencies = {str(value): count for value, count in sorted(self.frequencies.items())}
        return self.moments.as_json() | {"frequencies": frequencies}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        counts = {_shortened(finite(float(value))): whole(count) for value, count in saved["frequencies"].items()}
        made = cls(Moments.from_json(saved), +Counter(counts))
        if made.frequencies.total() != made.moments.count:
            raise ValueError("The frequencies do not add up to the count.")
        return made


def wilson(successes: float, trials: int) -> Interval:
    """An interval for a fraction that holds up when successes are rare."""
    if not trials:
        return 0.0, 1.0
    centre = (successes + Z * Z / 2) / (trials + Z * Z)
    margin = Z * math.sqrt(successes * (trials - successes) / trials + Z * Z / 4) / (trials + Z * Z)
    return centre - margin if successes else 0.0, centre + margin if successes < trials else 1.0


def paired_interval(only_first: int, only_second: int, pairs: int) -> Interval:
    """Agresti and Min's, for the difference of two fractions measured on the same trials."""
    first, second, total = only_first + 0.5, only_second + 0.5, pairs + 2
    margin = Z * math.sqrt(first + second - (first - second) ** 2 / total) / total
    return max(-1.0, (first - second) / total - margin), min(1.0, (first - second) / total + margin)


def welch_interval(treated: Sequence[float], control: Sequence[float]) -> Interval | None:
    """For the difference of two independent groups' means. None without two values in each, and some spread."""
    groups = [Moments.of(np.array(values, np.float64)) for values in (treated, control)]
    if min(one.count for one in groups) < 2 or all(one.least == one.greatest for one in groups):
        return None
    squared_errors = [one.stdev**2 / one.count for one in groups]
    shares = [error / sum(squared_errors) for error in squared_errors]
    freedom = 1 / sum(share**2 / (one.count - 1) for share, one in zip(shares, groups, strict=True))
    size, margin = groups[0].mean - groups[1].mean, student_t(int(freedom + 1e-9)) * math.sqrt(sum(squared_errors))
    return size - margin, size + margin


def student_t(freedom: int) -> float:
    """The 97.5th percentile: from a table, and then by Fisher's expansion, which is within 0.1%."""
    if freedom <= 4:
        return (12.7062, 4.3027, 3.1824, 2.7764)[freedom - 1]
    return Z + 2.37227 / freedom + 2.82250 / freedom**2 + 2.55585 / freedom**3 + 1.58953 / freedom**4


def whole(value: Any) -> int:
    if finite(value) < 0 or value != int(value):
        raise ValueError(f"{value} is not a count.")
    return int(value)


def finite(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e150:
        raise ValueError(f"{value!r:.40} is not a plain number within range.")
    return value


def _shortened(value: float) -> float:
    if abs(value) >= 10**DIGITS or value % 1:
        value = float(f"{value:.{DIGITS}g}")
    return value if value % 1 else int(value)
