"""What the lessons say that a class will see: a quick version of their part of `python -m benchmarks lessons`."""

import pytest
from django.urls import reverse

from benchmarks.lessons import LESSONS
from benchmarks.lessons.grades import MOST_FOR_AN_ARM, bots_grades
from main import demo
from main.demo import bot_class
from main.models import Assignment, Game, Tournament
from main.tournaments.standings import Standings
from tests.helpers import text_of
from tests.tournaments.tournament_helpers import play


# Risk's ladder and Mod10's two million deals take too long, and are left to the benchmark.
@pytest.mark.parametrize(
    ("name", "games"),
    [("trial", 25), ("mixed table", 20), ("novice's nets", 20), ("partners", 30), ("field", 20), ("deals", 100)],
)
def test_the_claim_holds(name, games):
    findings = list(LESSONS[name](games))
    assert findings
    assert [finding for finding in findings if not finding.holds] == []


def test_the_arm_that_a_student_is_dealt_hardly_changes_their_grade(course, teacher):
    grades = bots_grades("poverty-trap", course, teacher, seed=1)
    for bot in ("random", "novice", "steward"):
        assert grades[bot, "village-2/trap"] == pytest.approx(
            grades[bot, "village-2/trap-transfer"], abs=MOST_FOR_AN_ARM
        )
    assert grades["random", "village-2/trap"] == 40 + 0.8 * 50
    assert grades["steward", "village-2/trap"] == 40 + 10 + 0.8 * 50


def test_the_trials_arms_can_be_compared_on_living(course, teacher, as_teacher):
    bots_grades("poverty-trap", course, teacher, seed=1)
    asked = {"assignment": Assignment.objects.get(lesson="poverty-trap").pk, "series": "living"}
    assert "The arms compared: Living" in text_of(as_teacher.get(reverse("class_debrief", args=[course.pk]), asked))


def test_better_play_earns_more_in_malaria_and_a_what_if_is_open_in_class(course, teacher, client_of):
    grades = bots_grades("malaria", course, teacher, seed=1)
    weak, ordinary, strong = (grades[bot, "village-2/malaria"] for bot in ("random", "novice", "steward"))
    assert 60 < weak < 75 < ordinary < strong == 92
    game = Game.objects.latest("pk")
    client_of(game.player).post(reverse("what_if", args=[game.pk]), {"turn": 1})
    assert Game.objects.latest("pk").original == game


def test_whom_a_student_meets_in_the_dilemma_does_not_change_their_grade(course, teacher):
    assert set(bots_grades("dilemma", course, teacher, seed=1).values()) == {40 + 0.8 * 60}


def test_in_the_demos_cup_answering_a_defection_pays_and_the_page_says_why(course, teacher, as_teacher, monkeypatch):
    monkeypatch.setattr(bot_class, "GAMES", 0)
    monkeypatch.setattr(bot_class, "NOT_STARTED", bot_class.ENTRIES)
    bot_class.install(demo_course := demo.install())
    teacher.groups.add(demo_course.group, demo_course.faculty_group)
    Tournament.objects.update(seed=1)
    job = play(as_teacher, Tournament.objects.get())

    standings = Standings(job, teacher, names_students=False)
    ranks = {row.name: row.rank for row in standings.rows}
    assert len(ranks) == 25
    assert ranks["tit-for-tat"] < len(ranks) / 2 < min(ranks["random"], ranks["defector"])
    most, least = standings.by_cooperation
    assert most > least
    page = text_of(as_teacher.get(job.get_absolute_url()))
    assert "What a rank depends on" in page
    assert f"the half that cooperated most averaged {most:.1f}" in page
