"""How the lab scales from one worker to two, on Mod10's kernel. It needs two idle cores.

python -m benchmarks.lab_speed [--full]
"""

import argparse
import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from engine.lab import simulate
from engine.processes import cores

SCALING_GOAL = 1.7
SCALING_GAMES = 6_000_000
PAIRS = 5
FULL_GAMES, MOST_SECONDS, MOST_MEGABYTES = 50_000_000, 120, 500


def games_a_second(workers: int) -> float:
    began = time.perf_counter()
    games = simulate("mod10", SCALING_GAMES, seed=1, workers=workers).games
    return games / (time.perf_counter() - began)


def megabytes(pid: int) -> float:
    """Resident in a process and its children, on Linux. A page that they share counts for each."""
    with suppress(OSError, StopIteration):
        status = Path(f"/proc/{pid}/status").read_text().splitlines()
        own = int(next(line for line in status if line.startswith("VmRSS")).split()[1]) / 1024
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return own + sum(megabytes(int(child)) for child in children)
    return 0


def full_run() -> bool:
    """The command as a user types it, start-up included."""
    options = ["--games", str(FULL_GAMES), "--seed", "1", "--workers", "2", "--json"]
    began, peak = time.perf_counter(), 0.0
    command = [sys.executable, "-m", "engine.lab", "simulate", "mod10", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = None
        while output is None:
            peak = max(peak, megabytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                output, _errors = process.communicate(timeout=0.5)
    seconds, result = time.perf_counter() - began, json.loads(output)
    memory = f"{peak:.0f} MB" if peak else "memory not measured"
    print(f"{result['games']:,} games, {result['outcomes']['win']['fraction']:.3%} won: {seconds:.0f} s, {memory}")
    print(f"(goals: {MOST_SECONDS} s and {MOST_MEGABYTES} MB)")
    return seconds < MOST_SECONDS and peak < MOST_MEGABYTES


def main(full: bool = False) -> bool:
    if cores() < 2:
        print("The lab's scaling cannot be measured on one core.")
        return False
    simulate("mod10", 1)  # Compiling is not timed.
    # A shared machine's speed drifts, so the pair with the median ratio stands for them all.
    pairs = [(games_a_second(1), games_a_second(2)) for _ in range(PAIRS)]
    one, two = sorted(pairs, key=lambda pair: pair[1] / pair[0])[PAIRS // 2]
    print(f"| Workers | Mod10 games a second | Against one (goal: {SCALING_GOAL}×) |\n|--:|--:|--:|")
    print(f"| 1 | {one:,.0f} | |\n| 2 | {two:,.0f} | {two / one:.2f}× |\n")
    return (not full or full_run()) and two / one >= SCALING_GOAL


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--full", action="store_true", help="also time 50 million games, and measure their memory")
    sys.exit(0 if main(parser.parse_args().full) else 1)
