"""What an engine tells charts: the marks to point out, the series worth seeing together, and each turn's round."""

from dataclasses import dataclass
from typing import NamedTuple


class Mark(NamedTuple):
    kind: str
    """One of the engine's `mark_kinds`."""
    text: str


@dataclass(frozen=True)
class Preset:
    """A graph worth seeing first. `health/*` stands for every series whose name starts with `health/`."""

    key: str
    title: str
    series: tuple[str, ...]


def round_reached(complete_before: int, complete_after: int) -> int:
    """The round that a turn's results belong to: the last that it completed, or else the one still under way."""
    return max(complete_before + 1, complete_after)
