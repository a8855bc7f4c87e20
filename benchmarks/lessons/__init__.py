"""Measures what version 2 of the village teaches. docs/reference/figures.md has the table and its method.

A lesson is a function from a number of games to its findings, and is listed in `LESSONS`.
"""

from collections.abc import Callable, Iterable, Mapping

from benchmarks.lessons import beginners, goods, lake, pace, skill, trap, tricks
from benchmarks.lessons.games import Finding

GAMES = 200
LESSONS: Mapping[str, Callable[[int], Iterable[Finding]]] = {
    "skill": skill.skill_shows,
    "tricks": tricks.no_trick_pays,
    "tricks elsewhere": tricks.nor_in_other_scenarios,
    "trap": trap.the_trap,
    "nets": goods.each_net_helps,
    "inputs": goods.inputs_need_rain,
    "goods": goods.nothing_is_useless,
    "pace": pace.something_new,
    "long": pace.a_hundred_seasons,
    "first steps": beginners.first_steps,
    "lake": lake.open_access,
    "wardens": lake.under_wardens,
}


def main(games: int = GAMES) -> bool:
    print("| Lesson | Measured | Goal | Holds |\n|---|---|---|---|")
    all_hold = True
    for lesson in LESSONS.values():
        for claim, measured, goal, holds in lesson(games):
            print(f"| {claim} | {measured} | {goal} | {'Yes' if holds else 'No'} |", flush=True)
            all_hold &= holds
    return all_hold
