"""Measures every speed goal, and exits 1 if one is missed."""

import sys

from benchmarks import engine_speed, site_speed

goals_met = [engine_speed.main(), site_speed.main()]
sys.exit(0 if all(goals_met) else 1)
