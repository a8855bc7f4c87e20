"""The atlas as SVG paths. None of it depends on a game."""

import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from engine.risk.atlas import HEIGHT, REGIONS, SEA_ROUTES, WIDTH, Line, Point
from engine.risk.world import CONTINENTS, TERRITORIES, title

_SHORT_NAMES = {
    "eastern-united-states": "Eastern US",
    "western-united-states": "Western US",
    "northwest-territory": "NW Territory",
    "northern-europe": "N Europe",
    "southern-europe": "S Europe",
    "western-europe": "W Europe",
}
_CONTINENT_LABELS: dict[str, Point] = {
    "africa": (462, 452),
    "asia": (926, 290),
    "europe": (468, 48),
    "north-america": (76, 286),
    "oceania": (786, 484),
    "south-america": (194, 440),
}


class Shape(NamedTuple):
    path: str
    label: Point
    name_lines: list[str]


class Drawing(NamedTuple):
    view_box: str
    shapes: list[Shape]
    """By territory id."""
    continent_edges: str
    continent_labels: dict[str, Point]
    sea_routes: str
    graticule: str


def _path(lines: Iterable[Line]) -> str:
    return "".join("M" + " ".join(f"{x:g},{y:g}" for x, y in line) for line in lines)


def _rings(territory: int) -> list[Line]:
    region = REGIONS[TERRITORIES[territory]]
    return [(*ring, ring[0]) for ring in (region.outline, *region.islands)]


def _shape(territory: int) -> Shape:
    name = TERRITORIES[territory]
    short = _SHORT_NAMES.get(name) or title(name)
    return Shape(_path(_rings(territory)), REGIONS[name].label, textwrap.wrap(short, 12))


def _edge(territories: tuple[int, ...]) -> Iterator[Line]:
    """The strokes that no two of these territories share."""
    rings = [ring for territory in territories for ring in _rings(territory)]
    strokes = {stroke for ring in rings for stroke in pairwise(ring)}
    for ring in rings:
        for is_shared, run in groupby(pairwise(ring), key=lambda stroke: stroke[::-1] in strokes):
            if not is_shared:
                starts, ends = zip(*run, strict=True)
                yield (starts[0], *ends)


DRAWING = Drawing(
    f"0 0 {WIDTH} {HEIGHT}",
    [_shape(territory) for territory in range(len(TERRITORIES))],
    _path(line for continent in CONTINENTS for line in _edge(continent.territories)),
    _CONTINENT_LABELS,
    _path(line for route in SEA_ROUTES for line in route.lines),
    _path(
        [
            *(((x, 0), (x, HEIGHT)) for x in range(100, WIDTH, 100)),
            *(((0, y), (WIDTH, y)) for y in range(78, HEIGHT, 100)),
        ]
    ),
)
