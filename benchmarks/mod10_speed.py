"""Games of Mod10 a second on one core: the lab's kernel against a tight loop in plain Python."""

import random
import statistics
import time
from collections import deque

import numpy as np

from engine.lab.kit import kit_for
from engine.registry import get_engine

GOAL = 50
PASSES = 9
PLAIN_GAMES, KERNEL_GAMES = 4_000, 200_000
VALUES = [min(rank, 10) for rank in range(1, 14)] * 4


def plain_game(cards: list[int]) -> tuple[str, int]:
    """The standard bot, on whole numbers, with no states, checks or calls of its own."""
    piles = deque(cards[first:15:7] for first in range(7))
    deck = deque(cards[15:])
    pile = piles.popleft()
    for turns in range(2000):
        if not deck:
            return "loss", turns
        while len(pile) > 2:
            newest = pile[-1]
            if not (newest + pile[1] + pile[0]) % 10:
                deck += pile.pop(), pile.pop(1), pile.pop(0)
            elif not (newest + pile[-2] + pile[0]) % 10:
                deck += pile.pop(), pile.pop(), pile.pop(0)
            elif not (newest + pile[-2] + pile[-3]) % 10:
                deck += pile.pop(), pile.pop(), pile.pop()
            else:
                break
        if pile:
            piles.append(pile)
        elif not piles:
            return "win", turns + 1
        pile = piles.popleft()
        pile.append(deck.popleft())
    return "timeout" if deck else "loss", 2000


def plain_rate() -> float:
    shuffle, cards = random.Random(0).shuffle, VALUES.copy()
    began = time.process_time()
    for _ in range(PLAIN_GAMES):
        shuffle(cards)
        plain_game(cards)
    return PLAIN_GAMES / (time.process_time() - began)


def kernel_rate(bot: str, detect_loops: bool = False) -> float:
    """Through the kit, as the lab plays, with shuffling and scoring."""
    engine = get_engine("mod10")
    start, seeds = engine.default_state(), np.arange(KERNEL_GAMES, dtype=np.uint64)
    start["coefficients"]["detect_loops"] = detect_loops
    kit_for(engine).play(start, [engine.bots[bot]], seeds[:1])  # Compiles.
    began = time.process_time()
    kit_for(engine).play(start, [engine.bots[bot]], seeds)
    return KERNEL_GAMES / (time.process_time() - began)


def main() -> bool:
    # In alternation, so that a busy spell slows both.
    passes = [(plain_rate(), kernel_rate("standard")) for _ in range(PASSES)]
    plain, kernel = (statistics.median(rates) for rates in zip(*passes, strict=True))
    rates = {
        "Plain Python, `standard`": plain,
        f"Kernel, `standard` (goal: {GOAL}×)": kernel,
        "Kernel, `standard`, detecting loops": kernel_rate("standard", detect_loops=True),
        "Kernel, `lookahead`": kernel_rate("lookahead"),
        "Kernel, `random`": kernel_rate("random"),
    }
    print("| Mod10 on one core | Games a second | Ratio |\n|---|--:|--:|")
    for name, rate in rates.items():
        print(f"| {name} | {rate:,.0f} | {rate / plain:.0f}× |")
    print()
    return bool(kernel >= GOAL * plain)


if __name__ == "__main__":
    main()
