"""Skill decides the score, and luck does not."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean

import numpy as np

from benchmarks.lessons.games import CHAMPION, VILLAGE, Finding, histories, scenario, scores, seeds

LEAST_GAP, WIDEST_SPREAD, LEAST_UNHARMED = 15, 12, 0.95


def skill_shows(games: int) -> Iterator[Finding]:
    start = scenario("default")
    ends = [(history[-1]["score"], history[-1]["deaths"]) for history in histories(start, CHAMPION, seeds(games))]
    low, best, high = np.percentile([score for score, _deaths in ends], [10, 50, 90]).tolist()
    idle, novice, steward = (
        float(np.median(scores(start, VILLAGE.bots[name], seeds(games)))) for name in ("idle", "novice", "steward")
    )
    yield Finding(
        "Skill shows",
        f"median score: unchanged plan {idle:.1f}, novice {novice:.1f}, champion {best:.1f} (steward {steward:.1f})",
        f"{LEAST_GAP} apart",
        all(better - worse >= LEAST_GAP for worse, better in pairwise((idle, novice, best))),
    )
    yield Finding(
        "Luck matters little",
        f"champion's 10th and 90th percentiles: {low:.1f} and {high:.1f}",
        f"within {WIDEST_SPREAD}",
        high - low <= WIDEST_SPREAD,
    )
    unharmed = fmean(not deaths for _score, deaths in ends)
    yield Finding(
        "Good play loses nobody", f"in {unharmed:.1%} of games", f"{LEAST_UNHARMED:.0%}", unharmed >= LEAST_UNHARMED
    )
