"""The list of a course's assignments, and the class pages of each."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from main.matches import seating
from main.models import Assignment, State
from main.playing import start_game
from tests.helpers import address, form_of, text_of
from tests.matches.rooms import playing


@pytest.fixture
def assign(course, own_state):
    def assign(title, days=None, **terms):
        closes = days and timezone.now() + timedelta(days=days)
        terms = {"section": course.sections.get(is_default=True), "state": own_state} | terms
        return Assignment.objects.create(title=title, closes=closes, **terms)

    return assign


def test_what_is_due_first_comes_first(assign, as_teacher, course):
    for title, days in (("Long past", -9), ("Whenever", None), ("Later", 9), ("Just past", -1), ("Soon", 1)):
        assign(title, days)
    text = text_of(as_teacher.get(reverse("teach", args=[course.pk])))
    order = ["Soon", "Later", "Whenever", "Just past", "Long past", "Free play"]
    assert sorted(order, key=text.index) == order


def test_one_press_hides_the_others_and_nothing_that_is_set(assign, as_teacher, course):
    assign("Homework")
    free, with_deadline, *_others = Assignment.objects.filter(title="")
    Assignment.objects.filter(pk=with_deadline.pk).update(closes=timezone.now())

    def visible_after(**posted):
        as_teacher.post(reverse("show_other_assignments", args=[course.pk]), posted)
        return {one.name for one in Assignment.objects.filter(is_visible=True)}

    assert visible_after() == {"Homework", with_deadline.name}
    assert visible_after(keep=free.pk) == {"Homework", with_deadline.name, free.name}
    assert len(visible_after(visible="yes")) == Assignment.objects.count()


@pytest.mark.parametrize("route", ["teach", "my_games", "class_games", "new_assignment"])
def test_more_assignments_take_no_more_queries(route, assign, client_of, teacher, student, course):
    client, counts = client_of(student if route == "my_games" else teacher), []
    for number in range(3):
        assignment = assign(f"Homework {number}", 1)
        assignment.other_states.add(State.objects.get(key="village-1/fever"))
        assignment.exceptions.create(student=student, attempts=2)
        start_game(student, assignment)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(reverse(route, args=[course.pk])).status_code == 200
        counts.append(len(queries))
    assert counts[1] == counts[2]


def test_results_are_by_assignment_and_a_states_address_still_opens(assign, as_teacher, student, classmate, own_state):
    def live(**query):
        return text_of(as_teacher.get(reverse("class_games", args=[own_state.course_id]), query))

    first, second, unplayed = assign("First", former_ids=[9000]), assign("Second"), assign("Third")
    start_game(student, first)
    start_game(classmate, second)
    assert "Not started 1 Playing 1" in live(assignment=first.pk)
    assert live(assignment=9000).count("First") == live(state=f"assignment-{first.pk}").count("First")
    assert "last half hour: Second : 1 student" in live(assignment=first.pk)
    assert "Not started 0 Playing 2" in live(state=own_state.pk)
    assert "playing something else: Second : 1 student" in live(assignment=unplayed.pk)


def test_a_rooms_assignment_leads_into_the_room(assign, teacher, as_teacher, as_student, course):
    state = State.objects.get(key="dilemma-1/default")
    room = seating.new_room(teacher, course, state, table_size=2, briefing="Play **fair**")
    room.save()
    assignment = assign("In class", state=state, room=room, attempts=None)
    page = as_student.get(address("assignment", assignment))
    assert (reverse("enter_room", args=[room.code]) in page.text, "Start" in text_of(page)) == (True, False)
    assert "<strong>fair</strong>" in as_student.post(reverse("enter_room", args=[room.code]), follow=True).text

    url = address("edit_offering", assignment)
    assert "“Renamed”" in text_of(
        as_teacher.post(url, form_of(as_teacher.get(url)) | {"title": "Renamed"}, follow=True)
    )
    assert as_teacher.get(reverse("class_games", args=[course.pk]), {"assignment": assignment.pk}).status_code == 200


def test_a_live_assignment_leads_to_its_room(db, client_of):
    room = playing(1, "dilemma-1/default", table_size=2)
    host, place = client_of(room.host), [room.course_id, room.pk]
    host.post(reverse("grade_room", args=place))
    assert f'href="{reverse("room", args=place)}"' in host.get(reverse("teach", args=[room.course_id])).text
