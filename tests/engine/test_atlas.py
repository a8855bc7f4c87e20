"""The map says what the rules say: territories touch, or share a sea route, exactly where they border."""

from itertools import combinations, pairwise

import numpy as np
from matplotlib.path import Path

from engine.risk.atlas import HEIGHT, REGIONS, SEA_ROUTES, WIDTH
from engine.risk.world import NEIGHBOURS, TERRITORIES

RINGS = {name: (region.outline, *region.islands) for name, region in REGIONS.items()}
POINTS = {name: {point for ring in rings for point in ring} for name, rings in RINGS.items()}
BORDERS = {
    frozenset((name, TERRITORIES[other]))
    for name, others in zip(TERRITORIES, NEIGHBOURS, strict=True)
    for other in others
}
BY_SEA = {frozenset(route.between) for route in SEA_ROUTES}
BY_LAND = BORDERS - BY_SEA


def covers(name, points):
    return any(Path(ring).contains_points(list(points)).any() for ring in RINGS[name])


def test_every_territory_is_on_the_sheet_with_its_label_inside():
    assert tuple(REGIONS) == TERRITORIES
    for name, region in REGIONS.items():
        assert Path(region.outline).contains_point(region.label), name
        assert all(0 < x < WIDTH and 0 < y < HEIGHT for x, y in POINTS[name]), name


def test_territories_share_a_line_where_they_border_by_land_and_are_otherwise_clearly_apart():
    for one, other in combinations(TERRITORIES, 2):
        if {one, other} in BY_LAND:
            assert len(POINTS[one] & POINTS[other]) >= 3, (one, other)
        else:
            gaps = np.array([*POINTS[one]])[:, None] - np.array([*POINTS[other]])
            assert np.linalg.norm(gaps, axis=2).min() >= 8, (one, other)


def test_no_territory_overlaps_another():
    for one in TERRITORIES:
        for other in set(TERRITORIES) - {one}:
            assert not covers(one, POINTS[other] - POINTS[one]), (one, other)


def test_sea_routes_are_borders_and_run_over_water_from_coast_to_coast():
    assert BY_SEA <= BORDERS
    for between, lines in SEA_ROUTES:
        ends = {lines[0][0], *lines[-1][:1], lines[-1][-1]}
        assert all(ends & POINTS[name] for name in between), between
        course = [point for line in lines for stroke in pairwise(line) for point in np.linspace(*stroke, 9)[2:-2]]
        assert not any(covers(name, course) for name in TERRITORIES), between
