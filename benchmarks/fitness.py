"""Which fitness breeds better champions from the same games.

python -m benchmarks.fitness [--seeds N] [--only NAME]
"""

import argparse
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from engine.dilemma import STRATEGIES
from engine.lab import evolve, simulate
from engine.lab.evolved import Evolution
from engine.lab.fitness import FITNESSES
from engine.lab.statistics import Moments


class Trial(NamedTuple):
    engine: str
    options: dict[str, Any]
    measure: Callable[[Evolution], float]
    """Under one seed, both fitnesses' champions are measured on the same games."""
    unit: str


def wins_against_random(run: Evolution) -> float:
    games = simulate("risk", 1000, bot=run.champion, opponents="random", seed=1000 + run.setup.seed, workers=1)
    return 100 * games.fraction(run.setup.kit.engine.hoped_for)


def points(run: Evolution) -> float:
    return float(run.judgement[0]["score"])


_RISK = {"genome": "linear", "population": 40, "generations": 10, "games": 12, "playoff": 40, "judge": 1}
_DILEMMA = {"population": 24, "generations": 10, "games": 20, "playoff": 200, "judge": 4000}
_WINS = "% won against three random players"
TRIALS = {
    "risk-pool": Trial("risk", _RISK, wins_against_random, _WINS),
    "risk-field": Trial("risk", _RISK | {"opponents": "random"}, wins_against_random, _WINS),
    "dilemma": Trial(
        "dilemma", _DILEMMA | {"opponents": list(STRATEGIES), "settings": {"turns": 200}}, points, "Points a match"
    ),
}


def warm_up(engine: str, genome: str | None) -> None:
    """Compiling is not timed."""
    evolve(engine, genome, population=4, generations=1, games=1, playoff=1, judge=1, workers=1)


def with_margin(values: Any) -> str:
    moments = Moments.of(values)
    return f"{moments.mean:.1f} ± {moments.interval[1] - moments.mean:.1f}" if moments.interval else f"{values[0]:.1f}"


def compare(name: str, seeds: int) -> None:
    trial, results, seconds = TRIALS[name], [], []
    warm_up(trial.engine, trial.options.get("genome"))
    for fitness in FITNESSES:
        began = time.process_time()
        runs = [evolve(trial.engine, fitness=fitness, seed=seed, workers=1, **trial.options) for seed in range(seeds)]
        seconds.append(time.process_time() - began)
        results.append(np.array([trial.measure(run) for run in runs]))
    mean, trueskill = results
    cells = [
        name,
        trial.unit,
        *map(with_margin, (mean, trueskill, mean - trueskill)),
        f"{seconds[1] / seconds[0]:.2f}×",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=8, help="runs for each fitness in each trial")
    parser.add_argument("--only", choices=TRIALS)
    options = parser.parse_args()
    print("| Trial | Measure | Mean | TrueSkill | Mean's lead | TrueSkill's CPU time |\n|---|---|--:|--:|--:|--:|")
    for name in [options.only] if options.only else TRIALS:
        compare(name, options.seeds)


if __name__ == "__main__":
    main()
