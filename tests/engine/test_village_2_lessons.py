"""A quick version of `python -m benchmarks lessons`."""

from importlib.resources import files

import pytest

from benchmarks.lessons import LESSONS, classes, grades, tricks
from benchmarks.lessons.games import CHAMPION, VILLAGE, histories, scenario, scores, seeds
from benchmarks.lessons.trickster import HONEST, TRICKS, Trickster
from engine.lab.champions import read_champion

GAMES = 30


# Tricks in the other scenarios take too long, and in the trap a few games say little.
# The wardens have a shorter test in test_village_2_lake.py, and the gallery's lessons in tests/lessons/.
VILLAGE_LESSONS = [
    name for name, lesson in LESSONS.items() if lesson.__module__ not in (classes.__name__, grades.__name__)
]


@pytest.mark.parametrize("name", [name for name in VILLAGE_LESSONS if name not in ("tricks elsewhere", "wardens")])
def test_the_lesson_holds(name):
    findings = list(LESSONS[name](GAMES))
    assert findings
    assert [finding for finding in findings if not finding.holds] == []


@pytest.mark.parametrize("trick", TRICKS)
def test_each_trick_is_really_played(trick):
    honest, tricky = (
        next(histories(scenario("default"), Trickster(CHAMPION, genes), seeds(1)))
        for genes in (HONEST, HONEST | {trick: 20})
    )
    assert tricky != honest


def test_a_trick_is_found_where_the_score_leaves_room_for_it():
    start = scenario("default", game_length=3, lake_points=0.0, fish_per_hour=900.0)
    best = tricks.best_on_the_grid(start, 1)["stripping"]
    assert best["strip_lake"]
    assert tricks.mean_score(start, best, seeds(4)) > tricks.mean_score(start, HONEST, seeds(4)) + tricks.MOST_GAIN


def test_the_champion_is_the_labs_and_beats_the_steward():
    saved = read_champion(VILLAGE, str(files("engine.village.v2") / "champions" / "champion.json"))
    assert saved.genes == vars(CHAMPION.habits)
    champion, steward = (
        scores(scenario("default"), VILLAGE.bots[name], seeds(GAMES)) for name in ("champion", "steward")
    )
    assert champion.mean() > steward.mean()
