"""Plays the shared lake with a whole class on a throwaway server, and exits 1 if it errs, loses a plan or is slow."""

import argparse
import math
import resource
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from benchmarks.load.running import errors_in, positive, serving, zero_or_more
from benchmarks.site import temporary_site
from tests.postgres_cluster import cluster

GOAL_SECONDS = 3.0
MOST_ROUNDS = 11
"""The lake lasts 12 seasons, and the last leads to another page."""
SHORTEST_ROUND = 10
MOST_ROOMS = 12
OPEN_FILES = 10_000
"""A student may hold three connections."""


def options_from(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.load.live", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--database", choices=["sqlite", "postgres"], default="sqlite", help="either is made afresh, and is durable")
    add("--processes", type=positive, default=2, metavar="N", help="server processes")
    add("--students", type=positive, default=300, metavar="N", help="the size of the class, at tables of five")
    add("--rounds", type=positive, default=5, metavar="N", help=f"at most {MOST_ROUNDS}")
    add("--every", type=positive, default=30, metavar="SECONDS", help=f"the room's timer, at least {SHORTEST_ROUND}")
    add("--edits", type=zero_or_more, default=1, metavar="N", help="changes to a plan that each ask for a forecast")
    add("--advance", action="store_true", help="the instructor closes each round, at all tables at once")
    add("--largest", type=positive, metavar="N", help="find the largest room that holds, to within this many students")
    options = parser.parse_args(arguments)
    if options.rounds > MOST_ROUNDS:
        parser.error(f"--rounds is at most {MOST_ROUNDS}")
    if options.every < SHORTEST_ROUND:
        parser.error(f"--every is at least {SHORTEST_ROUND}")
    return options


def percentile(seconds: Sequence[float], share: float) -> float:
    return sorted(seconds)[math.ceil(share * len(seconds)) - 1] if seconds else math.inf


def room_holds(port: int, log: Path, options: argparse.Namespace, size: int) -> bool:
    """Plays a room of this size, and reports on it."""
    from benchmarks.load.live.classroom import Classroom
    from benchmarks.load.live.pages import RESULT

    logged_before = len(errors_in(log))
    room = Classroom(port, size, options.rounds, options.every, options.edits, options.advance)
    own_share = room.play()
    errors, faults = room.lesson.errors + errors_in(log)[logged_before:], room.storage_faults()
    print(f"| {size:,} students | Count | Median | 95th | 99th | Slowest |\n|---|--:|--:|--:|--:|--:|")
    for kind, seconds in sorted(room.timings.items()):
        cells = " | ".join(f"{1000 * percentile(seconds, share):,.0f} ms" for share in (0.5, 0.95, 0.99, 1))
        print(f"| {kind} | {len(seconds):,} | {cells} |")
    print(f"\nPlans acknowledged: {room.acknowledged().total():,}. Errors: {len(errors)}.")
    for error, count in Counter(errors).most_common(10):
        print(f"  {count} × {error}")
    print("; ".join(faults) + "." if faults else "Each is stored and played exactly once, and no other is.")
    if not (is_quick := percentile(room.timings[RESULT], 0.95) <= GOAL_SECONDS):
        print(f"Too slow: the goal is that 95% see the result within {GOAL_SECONDS:.0f} s of the round's close.")
    print(f"The load itself took {own_share:.0%} of a core.\n", flush=True)
    return is_quick and not faults and not errors


def largest(holds: Callable[[int], bool], size: int, within: int) -> int:
    """Doubles the size until a room fails, and then halves the gap. It is 0 if none held."""
    held, failed = 0, None
    for _room in range(MOST_ROOMS):
        held, failed = (size, failed) if holds(size) else (held, size)
        if failed is not None and failed - held <= within:
            break
        size = 2 * size if failed is None else (held + failed) // 2
    return held


def main(arguments: list[str]) -> int:
    options = options_from(arguments)
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (min(OPEN_FILES, most_files) if most_files > 0 else OPEN_FILES, most_files)
    )
    database = cluster(is_durable=True) if options.database == "postgres" else nullcontext("")
    with database as url, temporary_site(url), serving(options.processes) as (port, log):
        print(
            f"{options.database}; server processes: {options.processes}; a round every {options.every} s\n", flush=True
        )
        holds = partial(room_holds, port, log, options)
        if not options.largest:
            return 0 if holds(options.students) else 1
        size = largest(holds, options.students, options.largest)
    print(f"The largest room that held had {size:,} students." if size else "No room held.")
    return 0 if size >= options.students else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
