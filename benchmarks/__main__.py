"""Measures every speed goal, and exits 1 if one is missed."""

import sys

from benchmarks import (
    class_speed,
    dilemma_speed,
    editor_speed,
    engine_speed,
    fitness,
    graph_speed,
    lab_speed,
    mod10_speed,
    roster_speed,
    site_speed,
    village_speed,
)
from benchmarks.site import temporary_site

goals_met = [engine_speed.main(), village_speed.main(), mod10_speed.main(), dilemma_speed.main(), lab_speed.main()]
goals_met.append(fitness.speed())
with temporary_site():
    for benchmark in (site_speed, editor_speed, roster_speed, graph_speed, class_speed):
        goals_met.append(benchmark.main())
        print()
sys.exit(0 if all(goals_met) else 1)
