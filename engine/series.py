"""What an engine tells charts: the marks to point out, and the series worth seeing together."""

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
