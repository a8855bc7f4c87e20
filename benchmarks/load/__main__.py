"""Puts a lecture hall's load on a throwaway server, and exits 1 if it errs, loses a turn or is slow."""

import argparse
import math
import statistics
import sys
import time
from collections import Counter
from collections.abc import Collection
from contextlib import nullcontext
from typing import TYPE_CHECKING

from benchmarks.load.kinds import PLAYING, STATIC
from benchmarks.load.running import errors_in, positive, serving, zero_or_more
from benchmarks.site import temporary_site
from tests.postgres_cluster import cluster

if TYPE_CHECKING:
    from benchmarks.load.hall import Hall, Spell

GOAL_MS = 300
MOST_STEPS = 12
STEP_SHARE = 1 / 3
"""Each step adds this much of the first one's load."""


def options_from(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.load", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--database", choices=["sqlite", "postgres"], default="sqlite", help="either is made afresh, and is durable")
    add("--processes", type=positive, default=2, metavar="N", help="server processes")
    add("--students", type=positive, default=300, metavar="N", help="the size of the class")
    add("--join", type=positive, default=120, metavar="SECONDS", help="the time in which they all join")
    add("--play", type=positive, default=180, metavar="SECONDS", help="the time for which they then play")
    add("--every", type=positive, default=10, metavar="SECONDS", help="the time between a student's seasons")
    add("--forecasts", type=zero_or_more, default=3, metavar="N", help="pauses in a student's typing in a season")
    add("--debriefs", type=zero_or_more, metavar="N", help="students who open a debrief and graphs; None is a third")
    add("--experiments", type=zero_or_more, metavar="N", help="students who run an experiment; None is a third")
    add("--steps", type=positive, metavar="SECONDS", help="instead of --play, go faster in steps this long until slow")
    options = parser.parse_args(arguments)
    for name in ("debriefs", "experiments"):
        if getattr(options, name) is None:
            setattr(options, name, options.students // 3)
        elif getattr(options, name) > options.students:
            parser.error(f"--{name} is more than --students")
    return options


def percentile(spell: "Spell", share: float, kinds: Collection[str] = ()) -> float:
    """In milliseconds. Without kinds, of every request but those for static files, which would flatter it."""
    times = sorted(one.seconds for one in spell.timings if (one.kind in kinds if kinds else one.kind != STATIC))
    return 1000 * times[math.ceil(share * len(times)) - 1] if times else math.inf


def is_quick(spell: "Spell", kinds: Collection[str] = ()) -> bool:
    return percentile(spell, 0.95, kinds) < GOAL_MS and not spell.missed


def show(title: str, spell: "Spell") -> None:
    counts = Counter(one.kind for one in spell.timings)
    rows: dict[str, Collection[str]] = {kind: [kind] for kind in sorted(counts)}
    rows |= {"**All but static files**": counts.keys() - {STATIC}, "**Game pages, turns and endings**": PLAYING}
    print(f"| {title} | Requests | Median | 95th | 99th | Slowest |\n|---|--:|--:|--:|--:|--:|")
    for label, kinds in rows.items():
        if count := sum(counts[kind] for kind in kinds):
            cells = " | ".join(f"{percentile(spell, share, kinds):.0f} ms" for share in (0.5, 0.95, 0.99, 1))
            print(f"| {label} | {count:,} | {cells} |")
    print(f"\nActions missed for lateness: {spell.missed}.\n" if spell.missed else "", flush=True)


def lecture(hall: "Hall", options: argparse.Namespace) -> bool:
    show("Joining", joining := hall.join(options.join))
    playing = hall.play(options.play, options.every, options.forecasts, options.debriefs, options.experiments)
    show("Playing", playing)
    if runs := hall.experiments:
        in_all = max(ended for _began, ended in runs) - min(began for began, _ended in runs)
        waits = [ended - began for began, ended in runs]
        print(f"Experiments with a result: {len(runs)} of {options.experiments}, in {in_all:.0f} s in all.", end=" ")
        print(f"The median wait was {statistics.median(waits):.0f} s, and the longest {max(waits):.0f} s.")
    return is_quick(joining) and is_quick(playing, PLAYING)


def steps(hall: "Hall", options: argparse.Namespace) -> bool:
    """The same students play faster, which stands for a larger class. Reaching the limit is no failure."""
    show("Joining", hall.join(options.join))
    print(f"| Like a class of | Seasons a second asked | Played | Median | 95th |\n|--:|{'--:|' * 4}")
    for step in range(MOST_STEPS):
        pace, before = 1 + step * STEP_SHARE, hall.acknowledged().total()
        spell = hall.play(options.steps, options.every / pace, options.forecasts)
        size, played = options.students * pace, (hall.acknowledged().total() - before) / spell.seconds
        times = f"{percentile(spell, 0.5, PLAYING):.0f} ms | {percentile(spell, 0.95, PLAYING):.0f} ms"
        print(f"| {size:.0f} | {size / options.every:.1f} | {played:.1f} | {times} |", flush=True)
        if not is_quick(spell, PLAYING):
            break
    print()
    return True


def main(arguments: list[str]) -> int:
    options = options_from(arguments)
    database = cluster(is_durable=True) if options.database == "postgres" else nullcontext("")
    with database as url, temporary_site(url), serving(options.processes) as (port, log):
        from benchmarks.load.hall import Hall

        print(f"{options.students} students; {options.database}; server processes: {options.processes}\n", flush=True)
        hall, began, cpu_before = Hall(port, options.students), time.monotonic(), time.process_time()
        was_quick = (steps if options.steps else lecture)(hall, options)
        own_share = (time.process_time() - cpu_before) / (time.monotonic() - began)
        faults = hall.storage_faults()
        hall.errors += errors_in(log)
        abandoned = sum(student.forecasts_abandoned for student in hall.students)
        print(f"Forecasts still awaited when their season ended: {abandoned:,}.")
        print(f"Turns acknowledged: {hall.acknowledged().total():,}. Errors: {len(hall.errors)}.")
        print("; ".join(faults) + "." if faults else "Each is stored exactly once, and no other is stored.")
        print(f"Test-plays run meanwhile: {hall.playtests_done():.1f}. The load itself took {own_share:.0%} of a core.")
        for error, count in Counter(hall.errors).most_common(10):
            print(f"  {count} × {error}")
    if not was_quick:
        print(f"Too slow: the goal is a 95th percentile under {GOAL_MS} ms, with nothing missed.")
    return 0 if was_quick and not faults and not hall.errors else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
