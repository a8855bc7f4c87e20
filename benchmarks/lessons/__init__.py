"""Measures what the games and the gallery's lessons teach. docs/reference/figures.md has the results and their method.

A lesson is a function from a number of games to its findings, and is listed in `LESSONS`.
"""

from collections.abc import Callable, Iterable, Mapping

from benchmarks.lessons import beginners, classes, goods, grades, lake, pace, skill, trap, tricks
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
    "trial": classes.the_trial,
    "mixed table": classes.a_mixed_table,
    "novice's nets": classes.nets_for_a_novice,
    "partners": classes.partners_and_noise,
    "field": classes.the_field_decides,
    "deals": classes.five_deals_each,
    "looking ahead": classes.looking_ahead,
    "short war": classes.luck_and_skill_in_risk,
    "ladder": classes.the_ladder,
    "grades": grades.grades_are_fair,
}


def main(games: int = GAMES) -> bool:
    print("| Lesson | Measured | Goal | Holds |\n|---|---|---|---|")
    all_hold = True
    for lesson in LESSONS.values():
        for claim, measured, goal, holds in lesson(games):
            print(f"| {claim} | {measured} | {goal} | {'Yes' if holds else 'No'} |", flush=True)
            all_hold &= holds
    return all_hold
