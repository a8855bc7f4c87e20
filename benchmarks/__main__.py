"""Measures the speed goals and the village's lessons, and exits 1 if one is missed.

A speed benchmark is any module here named NAME_speed, with a `main()` that says whether its goals were met.
"""

import argparse
import pkgutil
import subprocess
import sys
from contextlib import nullcontext
from importlib import import_module

import benchmarks

LESSONS = "lessons"


def names() -> list[str]:
    modules = (module.name for module in pkgutil.iter_modules(benchmarks.__path__))
    return [*sorted(name.removesuffix("_speed") for name in modules if name.endswith("_speed")), LESSONS]


def meets_goals(name: str, games: int | None) -> bool:
    """One that imports `temporary_site` is run within it."""
    if name == LESSONS:
        lessons = import_module("benchmarks.lessons")
        return bool(lessons.main(games or lessons.GAMES))
    benchmark = import_module(f"benchmarks.{name}_speed")
    with getattr(benchmark, "temporary_site", nullcontext)():
        return bool(benchmark.main())


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(names())} (default: all)")
    parser.add_argument("--games", type=int, metavar="N", help=f"for `{LESSONS}` alone: games for its largest samples")
    options = parser.parse_args(arguments)
    chosen = [name.removesuffix("_speed") for name in options.names] or names()
    if unknown := [name for name in chosen if name not in names()]:
        parser.error(f"there is no benchmark {', '.join(unknown)}. Choose from: {', '.join(names())}.")
    if options.games is not None and (chosen != [LESSONS] or options.games < 1):
        parser.error(f"--games must be at least 1, and is for {LESSONS} alone.")
    if len(chosen) == 1:
        return 0 if meets_goals(chosen[0], options.games) else 1
    missed = []
    for name in chosen:
        # A process each, so that none meets the database, caches or threads of another.
        print(f"## {name}\n", flush=True)
        if subprocess.run([sys.executable, "-m", "benchmarks", name], check=False).returncode:
            missed.append(name)
        print()
    print(f"Missed a goal, or failed: {', '.join(missed)}." if missed else "Every goal was met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
