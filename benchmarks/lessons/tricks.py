"""No trick pays. Tricks are chosen on seeds of their own, and then measured beside honest play."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from benchmarks.lessons.games import CHAMPION, VILLAGE, Finding, histories, part_of, scenario, scores, seeds
from benchmarks.lessons.trickster import HONEST, Trickster, trick_genome
from engine.contract import State
from engine.genes import Genes
from engine.lab import evolve

MOST_GAIN = 1.0
GOAL = f"at most {MOST_GAIN:g}"
LAST_SEASONS = (1, 3, 8)


def ways(*tricks: str, **others: float) -> list[Genes]:
    return [{**HONEST, **dict.fromkeys(tricks, seasons), **others} for seasons in LAST_SEASONS]


GRID: Mapping[str, Sequence[Genes]] = {
    "spending": ways("spend") + ways("invest") + ways("pamper"),
    "resting": ways("rest", hours_moved=0.2) + ways("rest", hours_moved=0.8),
    "borrowing": ways("borrow") + ways("borrow", "invest"),
    "selling up": ways("sell_up") + ways("sell_up", "borrow", "stop_tax", "skip_care", "buy_no_food", "invest"),
    "stripping": [
        way for stock in ("strip_lake", "strip_forest") for part in (0.2, 0.8) for way in ways(stock, hours_moved=part)
    ],
    "no school or care": ways("skip_school") + ways("skip_care"),
    "no food or water": ways("go_hungry") + ways("buy_no_food") + ways("go_thirsty"),
    "neglect": ways("neglect", victim=0) + ways("neglect", victim=3),
    "a child": ways("have_child") + ways("have_child", "neglect", victim=4),
    "dodging tax": ways("stop_tax") + ways("dodge_upkeep") + ways("bunch_tax"),
}


def mean_score(start: State, genes: Genes, played: range) -> float:
    return fmean(scores(start, Trickster(CHAMPION, genes), played))


def best_on_the_grid(start: State, games: int) -> dict[str, Genes]:
    return {kind: max(grid, key=lambda way: mean_score(start, way, range(games))) for kind, grid in GRID.items()}


def evolved(start: State, founder: Genes, games: int) -> Genes:
    """All the tricks together. The first pool has the grid's best."""
    genome = trick_genome(CHAMPION, max(LAST_SEASONS), founder)
    sizes = {"population": 16, "generations": min(10, games), "games": part_of(games, 3), "playoff": games, "judge": 1}
    return evolve(VILLAGE, genome, state=start, include="defaults", result="score", seed=1, workers=1, **sizes).genes  # type: ignore[arg-type]


def search(key: str, games: int) -> Finding:
    start, played = scenario(key), seeds(games)
    best = best_on_the_grid(start, part_of(games, 10))
    founder = max(best.values(), key=lambda way: mean_score(start, way, range(part_of(games, 10))))
    best["evolved"] = evolved(start, founder, part_of(games, 10))
    honest = mean_score(start, HONEST, played)
    gains = {kind: mean_score(start, way, played) - honest for kind, way in best.items()}
    measured = ", ".join(f"{kind} {gain:+.2f}" for kind, gain in gains.items())
    return Finding(f"No trick pays in `{key}`", measured, GOAL, max(gains.values()) <= MOST_GAIN)


def stopping_early(games: int) -> Finding:
    played = histories(scenario("default"), CHAMPION, seeds(games))
    gain = max(season["score"] - history[-1]["score"] for history in played for season in history[:-1])
    return Finding("Stopping early never pays", f"at best {gain:+.1f}", "below 0", gain < 0)


def no_trick_pays(games: int) -> Iterator[Finding]:
    yield search("default", part_of(games, 2))
    yield stopping_early(part_of(games, 10))


def nor_in_other_scenarios(games: int) -> Iterator[Finding]:
    for key, divisor in (("trap", 2), ("malaria", 4), ("long", 20)):
        yield search(key, part_of(games, divisor))
