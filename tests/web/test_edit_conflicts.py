"""No form overwrites a newer save unseen, and what cannot be undone asks first."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import NamedTuple

import pytest
from django.db import connection
from django.urls import reverse

from main.models import Assignment, Configuration, CourseSection, Event, Job
from tests.helpers import address, form_of, text_of
from tests.security.test_access import students_experiment

EVENT = {"name": "Savings", "message": "Saved.", "condition": "True", "severity": "good", "scope": "family"}


class Edit(NamedTuple):
    page: str
    action: str
    field: str
    stored: object
    """A queryset of the field's stored value."""
    theirs: str = "Theirs"
    mine: str = "Mine"
    fixed: dict = {}


@pytest.fixture
def event(course):
    return Event.objects.create(course=course, configuration=Configuration.objects.get(key="village-1"), **EVENT)


@pytest.fixture
def assignment(course):
    return Assignment.objects.get(section__course=course, state__key="village-1/default")


@pytest.fixture
def edits(course, teacher, own_state, event, assignment):
    def column(model, row, field):
        return model.objects.filter(pk=row.pk).values_list(field, flat=True)

    section, job = assignment.section, students_experiment(teacher, own_state)
    drought = reverse(
        "edit_event", args=[course.pk, Event.objects.get(name="Drought", configuration__key="village-1").pk]
    )
    terms = reverse("edit_offering", args=[course.pk, assignment.pk])
    own, rename = address("edit_event", event), address("rename_section", section)
    return {
        "event": Edit(own, own, "message", column(Event, event, "message"), fixed=EVENT),
        "event's name": Edit(own, own, "name", column(Event, event, "name"), fixed=EVENT),
        "shipped event": Edit(
            drought, drought, "message", course.events.filter(name="Drought").values_list("message", flat=True),
            fixed=EVENT,
        ),
        "terms": Edit(terms, terms, "briefing", column(Assignment, assignment, "briefing")),
        "section": Edit(rename, rename, "name", column(CourseSection, section, "name")),
        "experiment": Edit(
            address("experiment", job), address("rename_experiment", job), "title", column(Job, job, "title")
        ),
    }  # fmt: skip


@pytest.fixture(params=["event", "event's name", "shipped event", "terms", "section", "experiment"])
def edit(request, edits):
    return edits[request.param]


def send(client, edit, page, value):
    return client.post(edit.action, form_of(page) | edit.fixed | {edit.field: value})


def test_an_older_form_is_refused_once_and_then_replaces(as_teacher, edit):
    page = as_teacher.get(edit.page)
    assert send(as_teacher, edit, page, edit.theirs).status_code == 302
    refusal = send(as_teacher, edit, page, edit.mine)
    assert (refusal.status_code, edit.stored.get()) == (409, edit.theirs)
    assert re.search(f"Saved in the meantime: “[^”]*{edit.theirs}", text_of(refusal))
    assert re.search(f'(value="|>\n){edit.mine}[<"]', refusal.text)
    assert send(as_teacher, edit, refusal, edit.mine).status_code == 302
    assert edit.stored.get() == edit.mine


def test_a_save_after_the_warning_is_protected_too(as_teacher, edits):
    edit = edits["section"]
    page = as_teacher.get(edit.page)
    send(as_teacher, edit, page, "Second")
    refusal = send(as_teacher, edit, page, "Mine")
    send(as_teacher, edit, as_teacher.get(edit.page), "Third")
    assert "“Third”" in text_of(send(as_teacher, edit, refusal, "Mine"))
    assert edit.stored.get() == "Third"


def test_a_form_that_comes_twice_is_no_conflict(as_teacher, edit):
    page = as_teacher.get(edit.page)
    assert [send(as_teacher, edit, page, edit.mine).status_code for _twice in range(2)] == [302, 302]


def test_a_program_that_posts_without_the_check_still_saves(as_teacher, edit):
    form = form_of(as_teacher.get(edit.page)) | edit.fixed
    del form["opened_with"]
    for value in (edit.theirs, edit.mine):
        assert as_teacher.post(edit.action, form | {edit.field: value}).status_code == 302
    assert edit.stored.get() == edit.mine


def test_a_preview_or_an_error_does_not_forget_what_the_form_opened_with(as_teacher, edits):
    edit = edits["event"]
    page = as_teacher.get(edit.page)
    for detour in ({"preview": ""}, {"condition": "1 +"}):
        page = as_teacher.post(edit.action, form_of(page) | EVENT | detour)
        assert page.status_code == 200
    edit.stored.update(message="Theirs")
    assert send(as_teacher, edit, page, "Mine").status_code == 409


def test_the_refusal_names_only_what_the_other_changed_in_the_forms_own_words(as_teacher, edits, assignment):
    edit = edits["terms"]
    page = as_teacher.get(edit.page)
    as_teacher.post(edit.action, form_of(page) | {"decisions": ["hours_farming"], "shared_luck": "True"})
    Assignment.objects.filter(pk=assignment.pk).update(is_visible=False, closes=datetime(2040, 5, 1, 12, tzinfo=UTC))
    text = text_of(send(as_teacher, edit._replace(fixed={"closes_date": "2041-01-01"}), page, "Mine"))
    assert "it: “Students can see it”, “Closes”, “Luck” and “Decisions that students control”. What" in text
    for now in ("not ticked", "1 May 2040", "“The same for everybody”", "“Hours"):
        assert f"Saved in the meantime: {now}" in text


def test_an_older_high_scores_page_does_not_show_names_unasked(as_teacher, course, assignment):
    page = as_teacher.get(reverse("class_high_scores", args=[course.pk]), {"state": assignment.state_id})
    url = reverse("set_high_scores", args=[course.pk, assignment.pk])
    edit = Edit(
        "", url, "high_scores", Assignment.objects.filter(pk=assignment.pk).values_list("high_scores", flat=True)
    )
    send(as_teacher, edit, page, "aliases")
    refusal = send(as_teacher, edit, page, "names")
    assert (refusal.status_code, edit.stored.get()) == (409, "aliases")
    assert "Saved in the meantime: “Under aliases”" in text_of(refusal)
    send(as_teacher, edit, refusal, "names")
    assert edit.stored.get() == "names"


def test_an_event_that_was_deleted_meanwhile_can_be_added_back_as_typed(as_teacher, edits, event, course):
    page = as_teacher.get(edits["event"].page)
    event.delete()
    refusal = send(as_teacher, edits["event"], page, "Mine")
    assert (refusal.status_code, course.events.count()) == (409, 0)
    assert "Someone deleted this event" in text_of(refusal)
    as_teacher.post(action_of(refusal), form_of(refusal) | EVENT | {"message": "Mine"})
    assert course.events.get().message == "Mine"


def test_an_event_that_was_restored_meanwhile_is_a_conflict(as_teacher, edits, course):
    edit = edits["shipped event"]
    send(as_teacher, edit, as_teacher.get(edit.page), "Ours")
    page = as_teacher.get(address("edit_event", course.events.get(name="Drought")))
    course.events.filter(name="Drought").delete()
    assert send(as_teacher, edit._replace(action=action_of(page)), page, "Mine").status_code == 409


def action_of(page):
    return re.search(r'<form class="panel" method="post" action="([^"#]+)', page.text)[1]


@pytest.mark.database
@pytest.mark.django_db(transaction=True)
def test_of_forms_sent_at_once_only_one_saves(client_of, teacher, edits):
    edit, clients = edits["terms"], [client_of(teacher) for _each in range(4)]
    page = clients[0].get(edit.page)

    def save(number):
        try:
            return send(clients[number], edit, page, f"Briefing {number}").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        statuses = list(pool.map(save, range(4)))
    assert sorted(statuses) == [302, 409, 409, 409]
    assert edit.stored.get() == f"Briefing {statuses.index(302)}"


def test_what_cannot_be_undone_is_a_link_to_a_question(as_teacher, course, event, assignment):
    withdraw = reverse("withdraw_offering", args=[course.pk, assignment.pk])
    code = address("section_code", assignment.section)
    for page, link, question in (
        (address("edit_event", event), address("remove_event", event), "Delete this event?"),
        (reverse("edit_offering", args=[course.pk, assignment.pk]), withdraw, "Delete this assignment?"),
        (code, f"{code}?renew", "Replace this code?"),
    ):
        assert f'href="{link.removeprefix(code)}"' in as_teacher.get(page).text
        assert question in text_of(as_teacher.get(link))
    assert course.events.exists()
    assert Assignment.objects.get(pk=assignment.pk).section.join_code == assignment.section.join_code
