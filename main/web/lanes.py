"""Which queue a view's requests wait in under `mvsim serve`. docs/reference/architecture.md says more."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from django.urls import Resolver404, resolve

View = TypeVar("View", bound=Callable[..., object])


class Lane(NamedTuple):
    name: str
    threads: int = 1
    gives_way_for: float = 0.0
    """The seconds for which a request is held back while the main lane has work."""
    is_urgent: bool = False
    """Never held back, and without a limit for one visitor: those who are signing in cannot yet be told apart."""


MAIN = Lane("main", threads=4)
"""Turns, game pages, and every view that names no lane."""
FORECASTS = Lane("forecasts", gives_way_for=0.5)
PROGRESS = Lane("progress", gives_way_for=1.0)
"""Pages that reload themselves."""
ANALYSIS = Lane("analysis", gives_way_for=1.0)
EXPORTS = Lane("exports", gives_way_for=1.0)
PICTURES = Lane("pictures", gives_way_for=1.0)
LAUNCHES = Lane("launches", threads=4, is_urgent=True)
"""Arrivals from an LMS, which may have to wait for it."""
SIDE_LANES = (FORECASTS, PROGRESS, ANALYSIS, EXPORTS, PICTURES, LAUNCHES)


def in_lane(lane: Lane) -> Callable[[View], View]:
    """Marks a view as slow, or as less urgent than a turn."""

    def mark(view: View) -> View:
        view.lane = lane  # type: ignore[attr-defined]
        return view

    return mark


def lane_of(path: str) -> Lane:
    try:
        return getattr(resolve(path).func, "lane", MAIN)
    except Resolver404:
        return MAIN
