"""Courses, sections and My games."""

from datetime import timedelta

import pytest
from django.contrib.staticfiles import finders
from django.db.models import ProtectedError
from django.urls import reverse
from django.utils import timezone

from engine.registry import engines
from main.models import Assignment, CourseSection, Game, State
from main.models.courses import create_course
from main.playing import attempts_used
from main.presentation import presenter_for
from tests.helpers import begin, form_of, let_bot_play, text_of


def start(client, assignment):
    return client.post(reverse("start_game", args=[assignment.section.course_id, assignment.pk]), follow=True)


def test_a_new_course_gets_a_default_section_with_the_shipped_starting_states(course):
    section = course.sections.get()
    offered = [assignment.state.data for assignment in section.offerings.filter(state__key__startswith="village")]
    assert section.is_default
    assert len(offered) == 5
    assert [state["coefficients"]["game_length"] for state in offered[:2]] == [100, 20]


def test_one_course_opens_directly_and_several_give_a_choice(as_student, student, course):
    assert as_student.get("/").url == reverse("my_games", args=[course.pk])
    student.groups.add(create_course("Ecology").group)
    assert "Choose a course Development Economics Ecology" in text_of(as_student.get("/"))
    student.groups.clear()
    assert "not in a course yet" in text_of(as_student.get("/"))


def test_each_game_gets_its_own_name_and_seed(as_student, course):
    assignment = Assignment.objects.get(state__key="village-1/one-class")
    assert "Season 1 of 20" in text_of(start(as_student, assignment))
    start(as_student, assignment)
    first, second = Game.objects.order_by("pk")
    assert (first.name, second.name) == ("The first ten years", "The first ten years (2)")
    assert (first.seed != second.seed, first.rulebook_id == second.rulebook_id) == (True, True)


def test_a_student_starts_only_what_their_section_offers(as_student, student, client_of, classmate, course):
    lake = Assignment.objects.get(state__key="village-1/lake")
    section = CourseSection.objects.create(course=course, name="Tuesday")
    section.students.add(student)
    for assignment in Assignment.objects.all():
        assignment.exceptions.create(section=section, is_left_out=True)
    assert "nothing for you to play yet" in text_of(as_student.get("/", follow=True))
    own = Assignment.objects.create(section=section, state=lake.state)

    assert (start(as_student, lake).status_code, start(client_of(classmate), own).status_code) == (404, 404)
    assert start(as_student, own).status_code == 200
    assert Game.objects.get().section == section


def test_an_invalid_starting_state_begins_no_game(as_student, course):
    assignment = Assignment.objects.get(state__key="village-1/default")
    assignment.state.data["variables"]["people"] = []
    assignment.state.save()
    assert "has a fault" in text_of(start(as_student, assignment))
    assert not Game.objects.exists()


def test_the_number_of_games_is_limited(as_student, game, monkeypatch):
    monkeypatch.setattr("main.play.views.games.MOST_GAMES_IN_A_COURSE", 1)
    assert "the most that a course keeps" in text_of(start(as_student, Assignment.objects.first()))
    assert Game.objects.count() == 1


def test_rename(as_student, game):
    url = reverse("rename_game", args=[game.pk])
    assert "This field is required" in text_of(as_student.post(url, {"name": "  "}))
    assert "something visible" in text_of(as_student.post(url, {"name": "\u200b"}))
    too_long = as_student.post(url, {"name": "x" * 81})
    assert ("at most 80" in text_of(too_long), form_of(too_long)) == (True, {"name": ["x" * 81]})
    assert "Second try" in text_of(as_student.post(url, {"name": "Second try"}, follow=True))


@pytest.mark.debrief
def test_a_counted_game_only_leaves_its_players_list_and_can_come_back(as_student, as_teacher, game):
    url, link = reverse("delete_game", args=[game.pk]), f'href="{game.get_absolute_url()}"'
    assert "your instructor still sees it" in text_of(as_student.get(url))
    mine = as_student.post(url, follow=True)
    assert "1 game is off your list, and still counts" in text_of(mine)
    assert link not in mine.text
    assert attempts_used(game.player, game.course_id) == {game.offering_id: 1}
    assert f"/games/{game.pk}/" in as_teacher.get(reverse("class_games", args=[game.course_id]), follow=True).text
    assert link in as_student.post(reverse("restore_game", args=[game.pk]), follow=True).text


@pytest.mark.debrief
def test_high_scores_are_linked_only_where_they_are_on(as_student, game):
    assert "High scores" not in text_of(as_student.get("/", follow=True))
    Assignment.objects.filter(pk=game.offering_id).update(high_scores="aliases")
    assert reverse("high_scores", args=[game.course_id, game.offering_id]) in as_student.get("/", follow=True).text


def test_deleting_practice_asks_first_and_takes_the_turns_too(as_student, game):
    Game.objects.update(is_practice=True)
    url = reverse("delete_game", args=[game.pk])
    as_student.get(url)
    assert Game.objects.exists()
    assert "has been deleted" in text_of(as_student.post(url, follow=True))
    assert not State.objects.filter(key=None).exists()


def test_deleting_a_group_cannot_take_games_with_it(course, game):
    with pytest.raises(ProtectedError):
        course.group.delete()


def test_my_games_leads_with_what_is_due_and_then_what_is_under_way(as_student, student, course):
    def offered(key, days):
        Assignment.objects.filter(state__key=key).update(closes=timezone.now() + timedelta(days=days))
        return Assignment.objects.get(state__key=key)

    later, sooner, done = offered("village-1/lake", 9), offered("village-1/fever", 2), offered("dilemma-1/default", 1)
    begin(student, course, later.state.key)
    let_bot_play(begin(student, course, done.state.key), "random")
    open_ended = begin(student, course)
    response = as_student.get(reverse("my_games", args=[course.pk]))
    page = text_of(response)
    order = ["Due", sooner.state.name, later.state.name, "Under way", open_ended.name, "Past games", done.state.name]
    assert sorted(order, key=page.index) == order
    assert (page.count("Finish by"), response.text.count("btn-primary")) == (2, 1)


def test_every_picture_of_a_game_exists():
    for presenter in map(presenter_for, engines()):
        assert all(map(finders.find, [presenter.picture, *presenter.scenario_pictures.values()]))
