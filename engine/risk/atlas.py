"""The world map as plain data, for pages and plots. It is drawn in atlas.toml; y runs downwards, as in SVG."""

import tomllib
import zlib
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

Point = tuple[float, float]
Line = tuple[Point, ...]

WIDTH, HEIGHT = 1000, 556
_LONGEST_STRAIGHT = 9
_ROUGHNESS = 0.13


class Region(NamedTuple):
    outline: Line
    """A ring: its last point joins its first."""
    islands: tuple[Line, ...]
    label: Point


class SeaRoute(NamedTuple):
    between: tuple[str, str]
    lines: tuple[Line, ...]
    """Two where the route leaves one edge of the map and comes back at the other."""


def _points(text: str) -> Line:
    return tuple((float(x), float(y)) for x, y in (point.split(",") for point in text.split()))


def _wander(start: Point, end: Point) -> list[Point]:
    """The points that make a stroke look like a coast. They are the same from either end, so neighbours still fit."""
    if end < start:
        return _wander(end, start)[::-1]
    dx, dy = end[0] - start[0], end[1] - start[1]
    if dx * dx + dy * dy <= _LONGEST_STRAIGHT**2:
        return []
    bend = (zlib.crc32(repr((start, end)).encode()) / 2**31 - 1) * _ROUGHNESS
    middle = (round(start[0] + dx / 2 - dy * bend, 1), round(start[1] + dy / 2 + dx * bend, 1))
    return [*_wander(start, middle), middle, *_wander(middle, end)]


def _ring(text: str) -> Line:
    corners = _points(text)
    return tuple(point for start, end in pairwise((*corners, corners[0])) for point in (start, *_wander(start, end)))


_DRAWING = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

REGIONS = {
    name: Region(_ring(drawn["outline"]), tuple(map(_ring, drawn.get("islands", ()))), _points(drawn["label"])[0])
    for name, drawn in sorted(_DRAWING["territories"].items())
}
"""By territory name, in the order of the territories' ids."""

SEA_ROUTES = tuple(
    SeaRoute(tuple(route["between"]), tuple(map(_points, route["lines"]))) for route in _DRAWING["sea_routes"]
)
