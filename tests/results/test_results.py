"""The live view and the statistics."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from main.models import Assignment, CourseSection, Game
from main.people.students import move_students, remove_students
from tests.helpers import begin, let_bot_play, text_of
from tests.results.class_helpers import game_like, new_student

pytestmark = pytest.mark.debrief

PAGES = ["class_games", "class_statistics", "class_high_scores", "exports"]


@pytest.fixture
def read(as_teacher, course):
    return lambda route, **query: text_of(as_teacher.get(reverse(route, args=[course.pk]), query))


def test_the_live_view_shows_progress_trouble_and_who_has_not_started(read, game, classmate):
    let_bot_play(game, "idle", turns=2)
    Game.objects.update(trouble="Kodjo is <starving>", trouble_severity="critical", score=1234, is_removed=True)
    text = read("class_games")
    assert "Not started 1 Playing 1 Of those, in trouble 1 Finished 0" in text
    assert f"Ada Mensah Season 3 of {game.length} removed by the student 1,234 Critical Kodjo is <starving>" in text
    assert text.endswith("Not started classmate")


def test_the_live_view_shows_the_game_played_last_and_links_to_the_others(as_teacher, course, game, student):
    second = game_like(game, student, score=777)
    Game.objects.filter(pk=game.pk).update(score=555, last_played=timezone.now())
    game_like(game, student, score=999, is_practice=True, last_played=timezone.now())
    page = as_teacher.get(reverse("class_games", args=[course.pk]))
    assert [score for score in ("555", "777", "999") if score in text_of(page)] == ["555"]
    for route, one in [("game", game), ("debrief", game), ("graphs", game), ("game", second)]:
        assert f'href="{reverse(route, args=[one.pk])}"' in page.text


@pytest.mark.parametrize(("order", "first"), [("name", "aa"), ("score", "bb"), ("trouble", "cc"), ("progress", "Ada")])
def test_the_live_view_can_be_ordered(read, course, game, order, first):
    game_like(game, new_student(course, "aa"), rounds=3, ending="died", trouble_severity="critical")
    game_like(game, new_student(course, "bb"), rounds=3, score=10**6)
    game_like(game, new_student(course, "cc"), rounds=3, trouble_severity="warning")
    assert f"More {first}" in read("class_games", order=order)


def test_a_removed_students_games_can_be_reached_but_do_not_count(as_teacher, read, course, game, student):
    remove_students([student.pk], course)
    page = as_teacher.get(reverse("class_games", args=[course.pk]))
    assert "Playing 0" in text_of(page)
    assert game.get_absolute_url() in page.text.partition("No longer in the course")[2]
    assert as_teacher.get(game.get_absolute_url()).status_code == 200
    assert "Ada" not in read("class_statistics")


def test_statistics_count_unfinished_and_removed_games_but_not_practice_or_unplayed(
    read, game, student, classmate, course
):
    Game.objects.update(score=10, rounds=2, turn=2)
    for player in (student, classmate):
        game_like(game, player, score=0, rounds=0, turn=0)
    game_like(game, student, score=50, rounds=7, ending="died", is_removed=True)
    game_like(game, student, score=900, rounds=9, is_practice=True)
    game_like(game, new_student(course, "zed"), score=-30, rounds=3)
    text = read("class_statistics")
    assert "All these students 3 1 −30 10 50 2 4 7" in text
    assert "Ada Mensah 2 1 10 30 50 2 4.5 7" in text
    assert "classmate 0 0 Not started" in text


def test_pages_keep_to_the_chosen_state_and_section(read, course, game, classmate):
    auction = begin(classmate, course, "auction-1/default")
    let_bot_play(auction, "random")
    tuesday = CourseSection.objects.create(course=course, name="Tuesday")
    move_students([classmate.pk], tuesday)
    assert "Not started 1 Playing 0 Of those, in trouble 0 Finished 1" in read("class_games")
    assert "Ada" not in read("class_statistics", section=tuesday.pk)
    assert "Not started 1 Playing 0" in read("class_games", section=tuesday.pk, state=game.starting_state_id)


def test_mixed_versions_of_a_starting_state_are_pointed_out(read, game, classmate):
    assert "was edited" not in read("class_statistics")
    game_like(game, classmate, start_digest="edited")
    assert "was edited" in read("class_statistics")
    assert "was edited" in read("exports")


@pytest.mark.parametrize("route", ["class_games", "class_statistics"])
def test_queries_are_few_and_fixed(read, course, game, route):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            read(route)
        return len(captured)

    for_one = queries()
    for number in range(12):
        section = CourseSection.objects.create(course=course, name=f"Section {number}")
        player = new_student(course, f"s{number}", section)
        game_like(game, player, section_id=section.pk)
        game_like(game, player, section_id=section.pk, ending="died")
    remove_students([player.pk], course)
    assert queries() == for_one <= 16


@pytest.mark.parametrize("route", PAGES)
def test_an_empty_course_says_what_to_do_and_a_bad_address_is_not_found(as_teacher, read, course, route):
    url = reverse(route, args=[course.pk])
    assert as_teacher.get(url).status_code == 200
    assert as_teacher.get(url, {"state": "x"}).status_code == 404
    Assignment.objects.all().delete()
    assert "Set an assignment" in read(route)
