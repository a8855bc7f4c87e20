"""A beginner loses nobody through a decision that is not yet theirs."""

from collections.abc import Iterator
from statistics import median

from benchmarks.lessons.games import VILLAGE, Finding, History, histories, part_of, scenario, seeds
from benchmarks.lessons.skill import LEAST_UNHARMED
from engine.contract import State


def unchanged_plan(start: State, games: int) -> list[History]:
    return list(histories(start, VILLAGE.bots["idle"], seeds(games)))


def first_losses(played: list[History]) -> list[int]:
    """The season of the first death, for each game that has one."""
    return [
        next(one["seasons_played"] for one in history if one["died"]) for history in played if history[-1]["deaths"]
    ]


def first_steps(games: int) -> Iterator[Finding]:
    start, games = scenario("first-steps"), part_of(games, 2)
    stages = start["coefficients"]["left_to_family"]
    never = [stage | {"seasons": 0} for stage in stages]
    lost = first_losses(unchanged_plan(scenario("first-steps", left_to_family=never), games))
    yield Finding(
        "The family's rule keeps a beginner's family alive",
        f"if nothing is handed over, an unchanged plan loses someone in {len(lost)} of {games} games",
        f"at most {1 - LEAST_UNHARMED:.0%}",
        len(lost) <= (1 - LEAST_UNHARMED) * games,
    )
    played, last_stage = unchanged_plan(start, games), max(stage["seasons"] for stage in stages)
    lost = first_losses(played)
    earliest = f", never before season {min(lost)}" if lost else ""
    yield Finding(
        "`first-steps` loses nobody while it is handing over",
        f"an unchanged plan loses someone in {len(lost)} of {games} games{earliest}; "
        f"median score {median(history[-1]['score'] for history in played):.1f}",
        f"none up to season {last_stage}",
        all(season > last_stage for season in lost),
    )
