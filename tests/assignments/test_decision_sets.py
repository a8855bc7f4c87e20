"""The decisions on the terms form, under UserInputs that an admin has named."""

import pytest
from django.urls import reverse

from main.configurations.rules import rules_of
from main.models import Assignment, Job
from main.playing import start_game
from tests.admin.admin_helpers import shipped
from tests.helpers import form_of, ordered_form_of, text_of


@pytest.fixture
def key():
    return "village-1"


@pytest.fixture
def assignment(course, key):
    return Assignment.objects.filter(section__course=course, state__configuration=shipped(key)).first()


@pytest.fixture
def name_a_set(key, db):
    def name_a_set(name, decisions, is_default=False):
        user_input = shipped(key).user_inputs.create(name=name, is_default=is_default)
        user_input.variables.set(shipped(key).variables.filter(name__in=decisions))
        return user_input

    return name_a_set


@pytest.fixture
def url(course, assignment):
    return reverse("edit_offering", args=[course.pk, assignment.pk])


@pytest.fixture
def save(as_teacher, assignment, url):
    """Send the form as a browser without script would."""

    def save(**changes):
        page = as_teacher.get(url)
        named_set = dict(ordered_form_of(page, None)).get("named_set", "")
        response = as_teacher.post(url, form_of(page) | {"named_set": named_set} | changes)
        assignment.refresh_from_db()
        return response

    return save


@pytest.fixture
def controlled(student, assignment):
    return lambda: set(rules_of(start_game(student, assignment).rulebook_id).input_shape.attributes_by_name)


@pytest.mark.parametrize("key", ["village-1", "dilemma-1", "mod10-1", "risk-1"])
def test_saving_a_briefing_keeps_decisions_that_the_default_lacks(key, assignment, name_a_set, save, controlled):
    everything, decisions = shipped(key).default_user_input, shipped(key).engine.decisions
    Assignment.objects.update(user_input=everything)
    name_a_set("Few", decisions[:1], is_default=True)
    save(briefing="Good luck")
    assert (assignment.briefing, assignment.user_input, controlled()) == ("Good luck", everything, set(decisions))


def test_ticks_outlast_a_narrower_default_and_can_go_beyond_it(name_a_set, save, controlled):
    save(decisions=["borrow", "tax_rate"])
    name_a_set("Few", ["borrow"], is_default=True)
    save(briefing="Good luck")
    assert controlled() == {"borrow", "tax_rate"}
    save(decisions=["borrow", "hours_fishing"])
    assert controlled() == {"borrow", "hours_fishing"}


def test_an_assignment_that_follows_the_default_goes_on_following_it(assignment, name_a_set, save, controlled):
    everything = shipped().default_user_input
    name_a_set("Few", ["borrow"], is_default=True)
    save(briefing="Good luck")
    assert (assignment.user_input, controlled()) == (None, {"borrow"})
    everything.save()
    assert controlled() == set(shipped().engine.decisions)


def test_a_named_set_can_be_chosen_changed_and_given_up(assignment, name_a_set, save, controlled):
    name_a_set("Credit", ["borrow"])
    loans = name_a_set("Only loans", ["borrow"])
    save(named_set=loans.pk)
    save(briefing="Good luck")
    assert (assignment.user_input, controlled()) == (loans, {"borrow"})
    save(decisions=["borrow", "tax_rate"])
    assert controlled() == {"borrow", "tax_rate"}
    save(named_set=shipped().default_user_input.pk)
    assert assignment.user_input is None


def test_a_set_and_ticks_that_disagree_are_refused(assignment, name_a_set, save):
    page = save(named_set=name_a_set("Credit", ["borrow"]).pk, decisions=["tax_rate"], briefing="Keep me")
    assert "“Credit” has other decisions than those ticked" in text_of(page)
    assert "Keep me" in text_of(page)
    assert "valid choice" in text_of(save(named_set=shipped("risk-1").default_user_input.pk))
    assert assignment.user_input is None


def test_only_sets_that_an_admin_named_are_listed(as_teacher, url, name_a_set, save):
    save(decisions=["tax_rate", "borrow"])
    assert "Set of decisions" not in text_of(as_teacher.get(url))
    name_a_set("Credit", ["borrow"])
    assert "(the default) Credit Those ticked below" in text_of(as_teacher.get(url))


def test_a_test_play_takes_ticks_beyond_the_default(as_teacher, course, assignment, name_a_set):
    name_a_set("Few", ["borrow"], is_default=True)
    url = reverse("start_playtest", args=[course.pk, assignment.state_id])
    as_teacher.post(url, {"as_ticked": "", "decisions": ["tax_rate", "cash"]})
    assert Job.objects.get().parameters["decisions"] == ["tax_rate"]
