"""Setting an assignment, and changing its terms."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from main.models import Assignment, CourseSection, Game, State, TermException, UserInput
from main.people.enrolment import enrol
from main.teaching.states import copy_state
from tests.helpers import address, form_of, send_plan, text_of

HOUR = timedelta(hours=1)


def typed(moment):
    return timezone.localtime(moment).strftime("%Y-%m-%dT%H:%M")


def test_students_read_the_briefing_as_text_before_and_during_the_game(offer, start, as_student):
    offer(briefing="<b>Survive</b>")
    for page in (as_student.get("/", follow=True), start(as_student)):
        assert b"&lt;b&gt;Survive&lt;/b&gt;" in page.content


def test_a_briefing_is_markdown_on_its_pages_and_plain_in_the_list(offer, start, as_student, own_state):
    offer(briefing="# Homework\n\nKeep **everyone** [alive](https://example.org/a).")
    assert "<p>Keep everyone alive.</p>" in as_student.get("/", follow=True).text
    for page in (as_student.get(address("assignment", own_state.offerings.get())), start(as_student)):
        assert '<h3>Homework</h3>\n<p>Keep <strong>everyone</strong> <a href="https://example.org/a">' in page.text


def test_the_whole_course_means_every_section_now_and_later(offer, start, as_student, student, course):
    offer(title="Homework 1")
    enrol(student, course.sections.create(name="Tuesday"))
    assert "Homework 1" in text_of(as_student.get("/", follow=True))
    assert (start(as_student).status_code, Game.objects.get().name) == (200, "Homework 1")


def test_a_form_that_is_sent_twice_makes_one_assignment(offer, own_state):
    terms = {"title": "Homework 1", "closes_date": "2040-01-01", "decisions": ["tax_rate"]}
    assert ["“Homework 1” is set" in text_of(offer(**terms)) for _twice in range(2)] == [True, True]
    assert "has “homework 1” already" in text_of(offer(title="homework 1", attempts=2))
    offer(**terms | {"title": "Homework 2"})
    assert [one.title for one in own_state.offerings.all()] == ["Homework 1", "Homework 2"]


def test_only_some_sections_get_it_until_faculty_say_otherwise(offer, start, as_student, as_teacher, course, own_state):
    page = offer(audience="some", sections=[course.sections.create(name="Tuesday").pk])
    assert ("Only for Tuesday" in text_of(page), start(as_student).status_code) == (True, 404)
    url = address("edit_offering", own_state.offerings.get())
    as_teacher.post(url, form_of(as_teacher.get(url)))
    assert start(as_student).status_code == 404
    as_teacher.post(url, form_of(as_teacher.get(url)) | {"audience": "all"})
    assert (start(as_student).status_code, TermException.objects.count()) == (200, 0)


@pytest.mark.parametrize(("ticked", "left_out"), [(["Tuesday"], ["Everyone", "Thursday"]), (["Everyone"], [])])
def test_the_released_form_still_sets_and_edits(as_teacher, course, own_state, ticked, left_out):
    for name in ("Tuesday", "Thursday"):
        course.sections.create(name=name)
    old = {"is_visible": "on", "shared_luck": "False", "high_scores": "off", "decisions": ["tax_rate"]}
    sections = [one.pk for one in course.sections.filter(name__in=ticked)]
    for _twice in range(2):
        as_teacher.post(address("offer_state", own_state), old | {"sections": sections, "closes": "2040-01-02T10:00"})
    assignment = own_state.offerings.get()
    assert typed(assignment.closes) == "2040-01-02T10:00"

    own_state.offerings.update(title="Kept", former_ids=[9000])
    # A form about a section's own offering would now change every section's terms.
    sent = old | {"closes": "2040-03-04", "visible": "no", "high_scores": "names"}
    before = list(own_state.offerings.values())
    for route in ("show_offering", "withdraw_offering", "set_high_scores", "edit_offering"):
        page = as_teacher.post(reverse(route, args=[course.pk, 9000]), sent, follow=True)
        assert ("That page was about one section" in page.text, list(own_state.offerings.values())) == (True, before)
    as_teacher.post(reverse("edit_offering", args=[course.pk, 9000]), form_of(page))
    assignment.refresh_from_db()
    assert (assignment.title, typed(assignment.closes)) == ("Kept", "2040-03-04T23:59")
    assert [one.section.name for one in assignment.exceptions.filter(is_left_out=True)] == left_out


def test_an_older_form_saves_its_own_change_and_keeps_a_newer_deadline(offer, as_teacher, own_state):
    offer(closes_date="2040-01-01")
    url = address("edit_offering", own_state.offerings.get())
    older = form_of(as_teacher.get(url))
    as_teacher.post(url, older | {"closes_date": "2040-02-02"})
    own_state.offerings.update(rule={"parts": []})

    assert "stays as it now is: 2 Feb 2040" in text_of(as_teacher.post(url, older | {"attempts": 3}, follow=True))
    assert as_teacher.post(url, older | {"attempts": 3, "closes_date": "2040-01-15"}).status_code == 409
    saved = own_state.offerings.get()
    assert (typed(saved.closes), saved.attempts, saved.rule) == ("2040-02-02T23:59", 3, {"parts": []})


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        ({"opens": "2030-01-02T10:00", "closes": "2030-01-01T10:00"}, "close after it opens"),
        ({"closes": "9999-12-31T23:59"}, "Check the year"),
        ({"opens": "soon"}, "not a date"),
        ({"attempts": "0"}, "greater than or equal to 1"),
        ({"decisions": []}, "at least one decision"),
        ({"decisions": ["cash"]}, "valid choice"),
        ({"audience": "some"}, "at least one section"),
        ({"closes_time": "10:00"}, "no date"),
        ({"title": "\u200b"}, "something visible"),
    ],
)
def test_bad_terms_are_refused_and_the_briefing_kept(offer, own_state, terms, reason):
    text = text_of(offer(briefing="Keep me", **terms))
    assert (reason in text, "Keep me" in text, own_state.offerings.exists()) == (True, True, False)


def test_a_hidden_assignment_is_only_for_faculty(offer, start, as_student, as_teacher, course, own_state):
    offer(is_visible="")
    assert own_state.name not in text_of(as_student.get("/", follow=True))
    assert (start(as_student).status_code, start(as_teacher).status_code) == (404, 200)
    as_teacher.post(reverse("show_offering", args=[course.pk, own_state.offerings.get().pk]), {"visible": "yes"})
    assert start(as_student).status_code == 200


@pytest.mark.parametrize(
    ("field", "shift", "reason"), [("opens", HOUR, "not opened yet"), ("closes", -HOUR, "has closed")]
)
def test_no_game_starts_outside_its_times(offer, start, as_student, field, shift, reason):
    offer(**{field: typed(timezone.now() + shift)})
    assert f"No game began. It {'has ' * (field == 'opens')}{reason}" in text_of(start(as_student))
    assert not Game.objects.exists()


def test_closing_stops_games_under_way_and_reopening_resumes_them(offer, start, as_student, as_teacher, course):
    offer()
    start(as_student)
    game = Game.objects.get()
    send_plan(as_student, game)
    terms, turn = reverse("edit_offering", args=[course.pk, game.offering_id]), reverse("submit_turn", args=[game.pk])
    unchanged = form_of(as_teacher.get(terms))

    as_teacher.post(terms, unchanged | {"closes": typed(timezone.now() - HOUR)})
    assert "no more turns can be played" in text_of(as_student.post(turn, {"turn": 1}))
    assert as_student.get(reverse("report", args=[game.pk, 1])).status_code == 200
    assert game.states.count() == 2

    as_teacher.post(terms, form_of(as_teacher.get(terms)) | {"closes_date": "", "closes_time": ""})
    assert as_student.post(turn, {"turn": 1}).status_code == 302


def test_attempts_cannot_be_won_back_by_deleting_or_moving(offer, start, as_student, student, course):
    tuesday = CourseSection.objects.create(course=course, name="Tuesday")
    offer(attempts=2)
    start(as_student)
    assert "1 attempt left" in text_of(as_student.get("/", follow=True))
    start(as_student)
    assert as_student.post(reverse("delete_game", args=[Game.objects.last().pk])).status_code == 302
    enrol(student, tuesday)
    assert "used all your attempts" in text_of(start(as_student))
    assert Game.objects.count() == 2


def test_simultaneous_starts_use_one_attempt(transactional_db, offer, start, client_of, student):
    def start_once(client):
        start(client)
        connection.close()

    offer(attempts=1)
    clients = [client_of(student) for _ in range(6)]
    with ThreadPoolExecutor(len(clients)) as pool:
        list(pool.map(start_once, clients))
    assert Game.objects.count() == 1


@pytest.mark.parametrize(("shared", "distinct_seeds"), [("True", 2), ("False", 4)])
def test_shared_luck_is_the_same_for_each_attempt(
    offer, start, as_student, client_of, classmate, shared, distinct_seeds
):
    offer(shared_luck=shared)
    for client in (as_student, client_of(classmate)) * 2:
        start(client)
    assert (
        len(set(Game.objects.values_list("seed")))
        == len(set(Game.objects.values_list("seed", "attempt")))
        == distinct_seeds
    )


def test_faculty_play_as_practice_under_fresh_luck(offer, start, as_student, as_teacher, course):
    offer(shared_luck="True", attempts=1, decisions=["tax_rate"])
    for client in (as_student, as_teacher, as_teacher):
        page = start(client)
    assert "does not count in results" in text_of(page)
    assert form_of(page).keys() == {"turn", "tax_rate"}
    assert len(set(Game.objects.values_list("seed"))) == 3
    assert text_of(as_teacher.get(reverse("class_games", args=[course.pk]))).count("Season 1 of") == 1
    assert "1 student has begun" in text_of(as_teacher.get(reverse("teach", args=[course.pk])))


def test_students_control_only_the_chosen_decisions(offer, start, as_student, own_state):
    offer(decisions=["hours_fishing", "fishing_limit"])
    assert form_of(start(as_student)).keys() == {"turn", "hours_fishing", "fishing_limit"}
    game, user_inputs = Game.objects.get(), UserInput.objects.count()
    assert "cannot be set here" in text_of(send_plan(as_student, game, {"tax_rate": "5"}))
    assert send_plan(as_student, game, {"hours_fishing": "2"}).status_code == 302

    own_state.offerings.all().delete()
    offer(decisions=["fishing_limit", "hours_fishing"])
    assert UserInput.objects.count() == user_inputs


def test_only_an_unplayed_assignment_can_be_deleted(offer, start, as_student, as_teacher, course, own_state):
    offer()
    start(as_student)
    for assignment in Assignment.objects.all():
        as_teacher.post(reverse("withdraw_offering", args=[course.pk, assignment.pk]))
    assert Assignment.objects.get().state == own_state


@pytest.mark.debrief
def test_the_terms_release_luck_and_show_high_scores(offer, as_teacher, course, own_state):
    offer(high_scores="aliases")
    assignment = own_state.offerings.get()
    assert (assignment.high_scores, assignment.luck_released) == ("aliases", False)
    url = reverse("edit_offering", args=[course.pk, assignment.pk])
    page = as_teacher.post(url, form_of(as_teacher.get(url)) | {"luck_released": "on"}, follow=True)
    assert "luck released high scores by alias" in text_of(page)


def test_the_game_of_a_courses_own_state_leads_the_list(course, as_student):
    state = copy_state(course, State.objects.get(key="risk-1/classic"))
    Assignment.objects.create(section=course.sections.get(is_default=True), state=state)
    page = text_of(as_student.get(reverse("my_games", args=[course.pk])))
    assert page.index(state.name) < page.index("Fifty years in the village")
