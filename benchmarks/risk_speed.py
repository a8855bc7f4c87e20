"""Games of Risk a second on one core, by the kernel and by the readable rules, and the time that evolution takes."""

import subprocess
import sys
import time

import numpy as np

from engine.lab.kit import Kit, kit_for
from engine.registry import get_engine

GAMES_GOAL, SECONDS_GOAL = 4_000, 60
READABLE_GAMES, KERNEL_GAMES = 5, 5_000
EVOLUTION = "evolve risk --population 150 --generations 50 --games 12 --fitness trueskill --workers 2 --seed 1"


def rate(kit: Kit, bot: str, games: int) -> float:
    start, bots = kit.engine.default_state(), [kit.engine.bots[bot]] * 4
    seeds = np.arange(games, dtype=np.uint64)
    kit.play(start, bots, seeds[:1])  # Compiles.
    began = time.process_time()
    kit.play(start, bots, seeds)
    return games / (time.process_time() - began)


def evolution_seconds(genome: str) -> float:
    """The whole command by the clock, with its play-off and judging."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "engine.lab", *EVOLUTION.split(), "--genome", genome]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> bool:
    engine, compiled = get_engine("risk"), {}
    print("| Risk for four, games a second on one core | Readable rules | Kernel | Ratio |\n|---|--:|--:|--:|")
    for bot in engine.bots:
        readable, compiled[bot] = rate(Kit(engine), bot, READABLE_GAMES), rate(kit_for(engine), bot, KERNEL_GAMES)
        goal = f" (goal: {GAMES_GOAL:,})" if bot == "random" else ""
        print(f"| `{bot}`{goal} | {readable:,.1f} | {compiled[bot]:,.0f} | {compiled[bot] / readable:,.0f}× |")
    seconds = {genome.name: evolution_seconds(genome.name) for genome in engine.genomes}
    print(f"\n| 50 generations of 150 at 12 games, rated, on two cores | Seconds (goal: {SECONDS_GOAL}) |\n|---|--:|")
    for name, taken in seconds.items():
        print(f"| `{name}` | {taken:.1f} |")
    print()
    return compiled["random"] >= GAMES_GOAL and max(seconds.values()) < SECONDS_GOAL


if __name__ == "__main__":
    main()
