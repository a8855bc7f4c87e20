"""Seasons a second in the lab's whole default games on one core, the bot's thinking included.

python -m benchmarks.village_speed
"""

import statistics
import time
from itertools import product

from engine.lab.kit import Kit, kit_for
from engine.lab.setup import game_seeds
from engine.registry import get_engine

PASSES = 9
GAMES = 6


def seasons_a_second(kit: Kit, bot: str) -> float:
    start, seeds = kit.engine.default_state(), game_seeds(1, 0, GAMES)
    began = time.process_time()
    seasons = int(kit.play(start, [kit.engine.bots[bot]], seeds).rounds.sum())
    return seasons / (time.process_time() - began)


def main() -> bool:
    print("| Version | Games of | Every decision checked | In the lab | Ratio |\n|---|---|--:|--:|--:|")
    for version, bot in product((1, 2), ("novice", "steward", "champion")):
        village = get_engine("village", version)
        passes = [[seasons_a_second(kit, bot) for kit in (Kit(village), kit_for(village))] for _ in range(PASSES)]
        checked, quick = map(statistics.median, zip(*passes, strict=True))
        ratio = statistics.median(fast / slow for slow, fast in passes)
        print(f"| {version} | `{bot}` | {checked:,.0f} | {quick:,.0f} | {ratio:.2f}× |")
    print()
    return True


if __name__ == "__main__":
    main()
