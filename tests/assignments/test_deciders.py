"""Leaving decisions to the family, on the terms form."""

import pytest
from django.urls import reverse

from main.debrief.replay import replay
from main.debrief.what_if import branch
from main.models import Assignment, Job
from main.playing import start_game
from main.presentation.village.advice_v2 import DELEGATION
from tests.helpers import ordered_form_of, post_in_order, send_plan, text_of, variables_of


@pytest.fixture
def village_key():
    return "village-2"


@pytest.fixture
def assignment(course, village_key):
    return Assignment.objects.get(section__course=course, state__key=f"{village_key}/default")


@pytest.fixture
def url(course, assignment):
    return reverse("edit_offering", args=[course.pk, assignment.pk])


@pytest.fixture
def save(as_teacher, assignment, url):
    def save(unticked=(), to=url, more=(), **deciders):
        rows = {f"decider_{matter}": decider for matter, decider in deciders.items()}
        pairs = [(name, rows.get(name, text)) for name, text in ordered_form_of(as_teacher.get(url), None)]
        # The helper takes every radio button for ticked.
        pairs = [pair for pair in pairs if pair[1] not in unticked and pair[1] not in ("True", "aliases", "names")]
        response = post_in_order(as_teacher, to, [*pairs, *more])
        assignment.refresh_from_db()
        return response

    return save


def left_in(state):
    return {one["matter"]: one["seasons"] for one in state["coefficients"]["left_to_family"]}


def left_in_game(game):
    return left_in(game.states.get(turn=0).data)


def controlled(game):
    return set(game.user_input.variables.values_list("name", flat=True))


def test_saving_the_form_as_it_opens_stores_nothing(save, assignment):
    assert save().status_code == 302
    assert (assignment.deciders, assignment.user_input) == ({}, None)


def test_students_take_over_by_stages_and_a_game_keeps_its_terms(save, assignment, student, as_student):
    save(farm_supplies="2", loans="0", unticked=["hours_fishing"])
    game = start_game(student, assignment)
    save(farm_supplies="", loans="")
    assert left_in(assignment.state.data) == {}
    assert left_in_game(start_game(student, assignment)) == {"fishing": 0}

    decided = []
    for _season in range(3):
        send_plan(as_student, game)
        decided.append(set(variables_of(game)["family_decided"]))
    assert decided == [{"fishing", "farm_supplies", "loans"}] * 2 + [{"fishing", "loans"}]
    assert replay(game) is None
    what_if = branch(game, 2)
    send_plan(as_student, what_if)
    assert set(variables_of(what_if)["family_decided"]) == decided[1]
    assert replay(what_if) is None


def test_a_decision_that_is_taken_away_goes_to_the_family_unless_it_keeps_its_default(
    save, assignment, student, as_teacher, url
):
    save(unticked=["food_to_buy", "hours_water"], loans="default")
    game = start_game(student, assignment)
    assert left_in_game(game) == {"food": 0}
    assert set(game.configuration.engine.decisions) - controlled(game) == {"food_to_buy", "hours_water", "borrow"}
    page = text_of(as_teacher.get(url))
    assert "Unticked below, so it goes to: the family." in page
    assert "A part is unticked below, and keeps its default." in page

    save(loans="")
    assert "borrow" in controlled(start_game(student, assignment))


@pytest.mark.parametrize(
    ("deciders", "fault"),
    [
        ({"doctor": "default", "rest": "0"}, "only if students do not decide “School”"),
        (dict.fromkeys(DELEGATION.matters, "0"), "Leave students at least one decision."),
        ({"loans": "-1"}, "valid choice"),
    ],
)
def test_choices_that_cannot_hold_are_refused_and_kept(save, assignment, deciders, fault):
    page = save(**{"tax": "4"} | deciders)
    assert fault in text_of(page)
    assert dict(ordered_form_of(page, None))["decider_tax"] == deciders.get("tax", "4")
    assert assignment.deciders == {}


def test_the_terms_start_from_the_states_own_table_and_can_overrule_it(save, assignment, own_state, student):
    own_state.data["coefficients"]["left_to_family"] = [
        {"matter": "tax", "seasons": 37},
        {"matter": "nets", "seasons": 0},
    ]
    own_state.save()
    Assignment.objects.filter(pk=assignment.pk).update(state=own_state)
    save(nets="")
    assert assignment.deciders == {"nets": ""}
    assert left_in_game(start_game(student, assignment)) == {"tax": 37}


def test_a_trial_and_a_test_play_have_the_terms(save, assignment, course, teacher, as_teacher):
    test_play = reverse("start_playtest", args=[course.pk, assignment.state_id])
    save(to=test_play, more=[("as_ticked", "")], school="3", loans="default")
    unsaved = Job.objects.get()
    assert (left_in(unsaved.parameters["start"]), "borrow" in unsaved.parameters["decisions"]) == ({"school": 3}, False)

    save(fuel="0")
    page = text_of(as_teacher.get(reverse("playtest", args=[course.pk, unsaved.pk])))
    assert "Students, from season 4: school." in page
    assert "These results do not hold for" in page
    as_teacher.post(test_play)
    assert left_in(Job.objects.latest("pk").parameters["start"]) == {"fuel": 0}
    as_teacher.post(reverse("try_state", args=[course.pk, assignment.state_id]))
    assert left_in_game(teacher.games.get()) == {"fuel": 0}


@pytest.mark.parametrize("village_key", ["village-1"])
def test_version_1_says_that_it_cannot(as_teacher, url):
    page = text_of(as_teacher.get(url))
    assert "The others keep their defaults" in page
    assert "In version 2 of the village" in page
    assert "Who decides what" not in page
