"""Teaching assistants: how they come and go, what they see, and that they are never students."""

import re
from html import unescape

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from main.matches import seating
from main.models import Assignment, Assistant, Game, Reflection, Room, State
from main.models.courses import students_of
from main.people.assistants import add_assistant
from main.people.enrolment import enrol
from main.people.faculty import add_teacher
from tests.helpers import address, begin, form_of, let_bot_play, ordered_form_of, text_of
from tests.tournaments.tournament_helpers import published_tournament

KEY = "dilemma-1/default"


def page(route, course, *more):
    return reverse(route, args=[course.pk, *more])


@pytest.fixture
def thursday(other_assistant, course, classmate):
    """The classmate's section, and the other assistant's."""
    section = course.sections.get(name="Thursday")
    enrol(classmate, section)
    return section


def played(player, course):
    game = begin(player, course, KEY)
    let_bot_play(game, next(iter(game.configuration.engine.bots)), 2)
    Reflection.objects.create(game=game, text=f"Thoughts of {player.last_name or player.username}")
    return game


def open_room(client, course, **data):
    client.post(page("play_live", course, State.objects.get(key=KEY).pk), data)
    return Room.objects.last()


def hand_over(client, room, audience):
    url = address("room_settings", room)
    return client.post(url, dict(ordered_form_of(client.get(url), "settings")) | {"audience": audience})


def test_a_student_becomes_an_assistant_and_a_student_again(
    as_teacher, as_student, course, classmate, student, thursday
):
    game = played(student, course)
    url = page("add_assistant", course)
    assert "Ada Mensah" in as_teacher.post(url, {"who": "student"}).text
    assert "Tick at least one" in as_teacher.post(url, {"who": "student", "scope": "some"}).text
    assert (
        "Sections are ticked" in as_teacher.post(url, {"who": "student", "scope": "all", "sections": thursday.pk}).text
    )
    as_teacher.post(url, {"who": "student", "scope": "some", "sections": thursday.pk}, follow=True)
    assert list(Assistant.objects.get(user=student).sections.all()) == [thursday]
    assert list(students_of(course)) == [classmate]
    assert "Mensah" not in as_teacher.get(page("class_games", course)).text
    assert as_student.get(reverse("home")).url == page("assist", course)
    as_student.post(page("start_game", course, game.offering_id), {"attempt": 2})
    assert student.games.latest("pk").is_practice

    for _twice in range(2):
        as_teacher.post(page("remove_assistant", course, student.pk), {"as_student": ""}, follow=True)
    assert "Mensah" in as_teacher.get(page("class_games", course)).text


def test_an_outsider_is_invited_and_removed(as_teacher, client_of, course, thursday):
    outsider = User.objects.create_user("outsider", last_name="Private")
    theirs, url = client_of(outsider), page("add_assistant", course)
    assert "Private" not in as_teacher.post(url, {"who": "outsider"}).text
    as_teacher.post(url, {"who": "outsider", "scope": "some", "sections": thursday.pk})
    assert theirs.get(page("assist", course)).status_code == 404
    accepted = theirs.post(
        reverse("answer_invitation", args=[outsider.invitations.get().pk]), {"answer": "accept"}, follow=True
    )
    assert "Your sections: Thursday. That is 1 student." in text_of(accepted)
    url = page("assistant_sections", course, outsider.pk)
    as_teacher.post(url, form_of(as_teacher.get(url)) | {"scope": "all"})
    assert "every section" in theirs.get(page("assist", course)).text
    as_teacher.post(page("remove_assistant", course, outsider.pk))
    assert theirs.get(page("my_games", course)).status_code == 404


def test_nobody_has_two_roles(course, teacher, assistant):
    assert not add_assistant(course, teacher)
    add_teacher(course, assistant)
    assert not Assistant.objects.exists()


def test_the_admins_course_form_keeps_assistants_apart(client_of, site_admin, course, teacher, student, assistant):
    url = reverse("admin:courseaffils_course_change", args=[course.pk])
    assert list(client_of(site_admin).get(url).context["adminform"].form.initial["students"]) == [student]
    response = client_of(site_admin).post(url, {"title": "New", "faculty": teacher.pk, "students": student.pk})
    assert (response.status_code, course.is_true_member(assistant)) == (302, True)


def test_an_assistant_tries_a_strategy_but_enters_none(client_of, assistant, teacher, course, student, classmate):
    client, url = client_of(assistant), address("tournament_entry", published_tournament(teacher, course))
    assert "Save my entry" not in client.get(url).text
    client.post(url, form_of(client.get(url)) | {"name": "Mine"})
    assert not assistant.tournament_entries.exists()


def test_every_link_works_and_none_shows_another_section(
    client_of, as_teacher, other_assistant, course, student, classmate, thursday
):
    game, own = played(student, course), played(classmate, course)
    client, assignment = client_of(other_assistant), game.offering
    Assignment.objects.filter(pk=assignment.pk).update(
        rule={"attempt": "best", "parts": [{"kind": "reflection", "weight": 1}]}
    )
    open_room(client, course)
    chart = page("class_chart", course, "paths", "svg")
    assert "Mensah" in as_teacher.get(chart).text
    assert "Mensah" not in client.get(chart).text

    waiting, seen = [page("assist", course), page("export_turns", course), page("export_grades", course)], set()
    texts = {}
    while waiting:
        # One address of each shape is enough.
        if (shape := re.sub(r"\d+", "0", (url := waiting.pop()).partition("?")[0])) in seen:
            continue
        seen.add(shape)
        response = client.get(url, follow=True)
        assert response.status_code == 200, url
        texts[url] = text = response.getvalue().decode()
        assert "Mensah" not in text, url
        links = [unescape(link) for link in re.findall(r'<a [^>]*href="(/(?:courses|games)/[^"#]*)', text)]
        # Pictures are slow to draw, and other assignments have no games.
        others = rf"\.(svg|png)|/assignments/(?!{assignment.pk}/)"
        waiting += [link for link in links if not re.search(others, link)]
    assert "Thoughts of classmate" in texts[address("export_reflections", assignment)]
    assert reverse("debrief", args=[own.pk]) in texts
    default = course.sections.get(is_default=True)
    for url in (page("class_games", course), address("export_reflections", assignment)):
        assert client.get(url, {"section": default.pk}).status_code == 404
    assert "Mensah" not in client.get(reverse("graphs", args=[own.pk]), {"with": game.pk}).text


def test_an_assistant_whose_section_is_gone_sees_nobody(client_of, other_assistant, course, student):
    played(student, course)
    course.sections.get(name="Thursday").delete()
    client = client_of(other_assistant)
    for route in ("assist", "class_games", "reflections", "rooms"):
        response = client.get(page(route, course))
        assert (response.status_code, "Mensah" in response.text) == (200, False)
    assert open_room(client, course) is None


def test_a_sections_room_is_for_that_section(
    client_of, as_student, other_assistant, assistant, course, classmate, thursday
):
    client = client_of(other_assistant)
    assert open_room(client, course, **{"for": "all"}) is None
    room = open_room(client, course)
    assert room.section == thursday
    assert "not your section" in as_student.post(reverse("enter_room", args=[room.code]), follow=True).text
    assert "Live now" not in as_student.get(page("my_games", course)).text
    assert hand_over(client, room, "all").status_code == 302
    client.post(address("control_room", room), {"action": "add_course"})
    assert [one.user for one in room.attendees.all()] == [classmate]
    seating.enter(room, assistant)
    client.post(address("control_room", room), {"action": "begin"})
    assert dict(Game.objects.values_list("player", "is_practice")) == {classmate.pk: False, assistant.pk: True}
    client.post(address("end_room", room))
    client.post(address("control_room", room), {"action": "again_new"})
    assert Room.objects.get(previous=room).section == thursday


def test_faculty_hand_a_room_to_a_section(as_teacher, client_of, other_assistant, course, student, classmate, thursday):
    room, client = open_room(as_teacher, course), client_of(other_assistant)
    as_teacher.post(address("control_room", room), {"action": "add_course"})
    assert {one.user for one in room.attendees.all()} == {student, classmate}
    assert client.get(address("room", room)).status_code == 404
    assert hand_over(as_teacher, room, thursday.pk).status_code == 302
    assert "Mensah" not in client.get(address("room", room)).text
    client.post(address("control_room", room), {"action": "begin"})
    assert Game.objects.get().player == classmate


def test_a_sections_room_is_set_for_that_section_and_its_players(as_teacher, course, student, classmate, thursday):
    room, default = open_room(as_teacher, course, **{"for": thursday.pk}), course.sections.get(is_default=True)
    assignment = Assignment.objects.create(section=default, state=room.starting_state, room=room)
    seating.enter(room, classmate)
    seating.begin(room)
    enrol(classmate, default)
    table = assignment.terms_table()
    assert [table.of(default.pk, one.pk).is_left_out for one in (student, classmate)] == [True, False]


def test_free_play_is_listed_as_no_assignment(as_teacher, client_of, course, assistant):
    def lists():
        pages = client_of(assistant).get(page("assist", course)), as_teacher.get(page("gradebook", course))
        return ["Four strangers" in one.text for one in pages]

    assert lists() == [False, False]
    Assignment.objects.of(course).filter(state__key=KEY).update(attempts=1)
    assert lists() == [True, True]
