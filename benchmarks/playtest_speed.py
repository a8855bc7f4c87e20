"""How long a test-play of the default village takes on two workers. It needs two idle cores.

python -m benchmarks.playtest_speed
"""

import os
import sys
import time

from engine.lab import Runner
from engine.lab.difficulty import Trial, ladder_of
from engine.registry import get_engine

GAMES = 1000
MOST_SECONDS, MOST_SECONDS_TO_FIRST = 15, 3
MOST_SECONDS_FOR_VERSION_2 = 11


def timed(version: int, *levels: str) -> tuple[float, float, float]:
    """Seconds to the first results and to the last, and of CPU time in all processes."""
    village = get_engine("village", version)
    players = {level: ladder_of(village)[level] for level in levels}
    began, cpu = time.perf_counter(), sum(os.times()[:4])
    times = [
        time.perf_counter() - began for _ in Trial(village, [village.default_state()], players, 1).run(GAMES, Runner(2))
    ]
    return times[0], times[-1], sum(os.times()[:4]) - cpu


def main() -> bool:
    strong, ladder = timed(1, "strong"), timed(1, "weak", "ordinary", "strong")
    print("| Village games | First results | All | CPU time | Against the strong bot alone |\n|---|--:|--:|--:|--:|")
    for words, (first, last, cpu) in {"by the strong bot": strong, "by each of the three": ladder}.items():
        print(f"| {GAMES:,} {words} | {first:.1f} s | {last:.1f} s | {cpu:.1f} s | {cpu / strong[2]:.2f}× |")
    first, last, cpu = timed(2, "weak", "ordinary", "strong")
    print(f"| {GAMES:,} of version 2 by each of the three | {first:.1f} s | {last:.1f} s | {cpu:.1f} s | |")
    print(f"(goals: first results in {MOST_SECONDS_TO_FIRST} s, and {GAMES:,} whole games in {MOST_SECONDS} s;")
    print(f"for version 2, all three bots in {MOST_SECONDS_FOR_VERSION_2} s)\n")
    return ladder[0] <= MOST_SECONDS_TO_FIRST and strong[1] <= MOST_SECONDS and last <= MOST_SECONDS_FOR_VERSION_2


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
