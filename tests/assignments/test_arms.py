"""An assignment that deals its students between starting states."""

import pytest
from django.urls import reverse

from main.models import Assignment, Game, State
from main.playing import start_game
from main.results.arms import difference
from main.teaching.states import copy_state
from tests.helpers import address, form_of, text_of
from tests.results.class_helpers import new_student

TRIAL = {"title": "A trial", "briefing": "Do your best.", "high_scores": "names"}


@pytest.fixture
def fever():
    return State.objects.get(key="village-1/fever")


@pytest.fixture
def trial(offer, own_state, fever):
    offer(**TRIAL, arms=[fever.pk])
    return own_state.offerings.get()


@pytest.fixture
def played(trial, course):
    """Three students in each arm, who score 10, 20 and 30, and 50, 60 and 70."""
    for number in range(6):
        start_game(new_student(course, f"s{number}"), trial)
    for arm, scores in zip(trial.arms, ((10, 20, 30), (50, 60, 70)), strict=True):
        for game, score in zip(trial.games.filter(starting_state=arm), scores, strict=True):
            Game.objects.filter(pk=game.pk).update(turn=1, rounds=1, score=score, ending="survived")
    return trial


@pytest.mark.parametrize(
    ("terms", "reason"),
    [({"title": ""}, "title of its own"), ({"briefing": ""}, "suits every arm"), ({"arms": [9000]}, "been deleted")],
)
def test_a_trial_that_would_name_an_arm_is_refused(offer, own_state, fever, terms, reason):
    assert reason in text_of(offer(**TRIAL | {"arms": [fever.pk]} | terms))
    assert not own_state.offerings.exists()


@pytest.mark.parametrize("arm", [0, 1])
def test_a_student_learns_the_arms_only_in_the_debrief_of_a_finished_game(trial, student, as_student, course, arm):
    start_game(new_student(course, "first"), trial)
    Game.objects.update(starting_state=trial.arms[1 - arm])
    game = start_game(student, trial)
    assert game.starting_state == trial.arms[arm]
    urls = [reverse(route, args=[game.pk]) for route in ("game", "history", "graphs", "debrief")]
    urls += [reverse(route, args=[course.pk]) for route in ("my_games", "experiments")]
    for url in (*urls, address("assignment", trial), address("high_scores", trial)):
        text = text_of(as_student.get(url))
        assert [one.name for one in trial.arms if one.name in text] == [], url
    Game.objects.update(ending="survived")
    assert f"This game had “{trial.arms[arm].name}”" in text_of(as_student.get(reverse("debrief", args=[game.pk])))


def test_showing_all_the_others_leaves_the_arms_hidden(trial, as_teacher, course, fever):
    as_teacher.post(reverse("show_other_assignments", args=[course.pk]), {"visible": "yes"})
    assert [one.state for one in Assignment.objects.filter(is_visible=False)] == [fever]


def test_once_played_an_arm_is_neither_removed_nor_deleted(offer, as_teacher, own_state, student, course, fever):
    other = copy_state(course, fever)
    offer(**TRIAL, arms=[other.pk])
    trial = own_state.offerings.get()
    start_game(student, trial)
    url = address("edit_offering", trial)
    assert "must stay as they were" in text_of(
        as_teacher.post(url, form_of(as_teacher.get(url)) | TRIAL | {"arms": []})
    )
    for arm in (own_state, other):
        assert "must be kept" in text_of(as_teacher.post(address("delete_state", arm)))
    assert Assignment.objects.get(pk=trial.pk).arms == [own_state, other]


def test_the_class_debrief_compares_the_arms(played, as_teacher, course, own_state, fever):
    # Each arm's variance is 100, so the margin is t(4) × √(200/3) = 2.776 × 8.165 = 22.67.
    text = text_of(as_teacher.get(reverse("class_debrief", args=[course.pk])))
    assert f"{own_state.name} 3 20 – – {fever.name} 3 60 +40 +17.3 to +62.7" in text
    assert ("leaves out 0" in text, "fewer than 15" in text, "versions of the starting" in text) == (True, True, False)
    for key in ("arm_scores", "arm_paths"):
        assert "Fever" in as_teacher.get(reverse("class_chart", args=[course.pk, key, "svg"])).text.title()
    alone = text_of(as_teacher.get(reverse("class_debrief", args=[course.pk]), {"arm": fever.pk}))
    assert ("From 50 to 70 points" in alone, "arms compared" in alone) == (True, False)


def test_high_scores_compare_only_within_an_arm(played, client_of, as_teacher, course):
    best_of_the_first_arm = played.games.get(score=30).player
    text = text_of(client_of(best_of_the_first_arm).get(address("high_scores", played)))
    assert (f"1 {best_of_the_first_arm} you 30" in text, " 70 " in text) == (True, False)
    text = text_of(as_teacher.get(reverse("class_high_scores", args=[course.pk])))
    assert text.count("(points) 1 s") == 2


def test_the_interval_widens_with_an_unequal_spread_and_needs_some():
    # Squared errors of 100/3 and 0 leave 2 degrees of freedom: 4.303 × 5.774 = 24.84.
    assert difference([10, 20, 30], [5, 5]).interval == pytest.approx((15 - 24.84, 15 + 24.84), abs=0.01)
    assert difference([10], [5, 7]) == (4, None)
    assert difference([6, 6], [5, 5]) == (1, None)
