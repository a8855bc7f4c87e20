"""Branching from a past turn, and the limits on reusing luck."""

import pytest
from django.urls import reverse

from engine.logic import IllegalDecision
from main.access import current_state
from main.debrief.replay import replay
from main.debrief.what_if import branch
from main.models import Assignment, Game, State
from main.playing import attempts_used, play_turn
from tests.helpers import begin, let_bot_play, send_plan, text_of

pytestmark = pytest.mark.debrief


@pytest.fixture
def played(game):
    let_bot_play(game, "steward", 4)
    return game


def ask(client, game, turn):
    return client.post(reverse("what_if", args=[game.pk]), {"turn": turn}, follow=True)


def play(game, **decisions):
    game = Game.objects.get(pk=game.pk)
    return play_turn(current_state(game), game.turn, decisions)


def history(game):
    return list(game.states.order_by("turn").values_list("data", flat=True))


def test_the_same_decisions_retrace_the_original(played):
    what_if = branch(played, 2)
    let_bot_play(what_if, "steward", 3)
    assert history(what_if) == history(played)
    assert replay(what_if) is None


def test_other_decisions_meet_the_same_weather_and_both_paths_are_compared(as_student, played):
    assert "This is a what-if" in text_of(ask(as_student, played, 3))
    what_if, url = played.branches.get(), reverse("compare", args=[played.branches.get().pk])
    assert "have not parted yet" in text_of(as_student.get(url))
    imagined, real = play(what_if, tax_rate=40), played.states.get(turn=3)
    assert imagined.series["rainfall"] == real.series["rainfall"]
    assert imagined.series["cash"] != real.series["cash"]
    page = as_student.get(url)
    assert f"Score {real.score:,.0f} {imagined.score:,.0f}" in text_of(page)
    assert "→ 40%" in text_of(page)
    assert f"with={played.pk}" in page.text


def test_a_what_if_stops_where_the_student_has_until_the_luck_is_released(as_student, played):
    what_if = branch(played, 4)
    assert "Compare both paths" in text_of(as_student.get(send_plan(as_student, what_if).url))
    refused = as_student.post(reverse("submit_turn", args=[what_if.pk]), {"turn": 4})
    assert (refused.status_code, what_if.states.count()) == (422, 5)
    assert "cannot go further than you have played" in text_of(refused)

    play(played)
    assert play(what_if).turn == 5
    with pytest.raises(IllegalDecision):
        play(what_if)
    Assignment.objects.update(luck_released=True)
    assert play(what_if).turn == 6


def test_a_what_if_does_not_outlive_an_original_that_ended_early(game):
    let_bot_play(game, "random")
    what_if = branch(game, 1)
    with pytest.raises(IllegalDecision, match="instructor can release"):
        let_bot_play(what_if, "steward")
    assert what_if.turn == game.turn < game.length


def test_a_what_if_of_a_what_if_keeps_to_the_real_game(played):
    first = branch(played, 2)
    play(first, tax_rate=1)
    first.refresh_from_db()
    let_bot_play(first, "steward", 2)
    second = branch(first, 4)
    assert (second.original, second.branch_turn, history(second)) == (played, 1, history(first)[:4])
    play(second)
    with pytest.raises(IllegalDecision):
        play(second)


def test_secrets_allow_no_what_if_until_the_game_ends(as_student, student, course):
    auction = begin(student, course, "auction-1/default")
    let_bot_play(auction, "random", 2)
    assert "still hides things" in text_of(ask(as_student, auction, 1))
    assert not auction.branches.exists()
    report = reverse("report", args=[auction.pk, 1])
    assert "What if" not in text_of(as_student.get(report))

    Assignment.objects.update(luck_released=True)
    assert "What if" in text_of(as_student.get(report))
    what_if = branch(Game.objects.get(), 2)
    Assignment.objects.update(luck_released=False)
    with pytest.raises(IllegalDecision, match="still hides"):
        play(what_if, bid=1)

    play(auction, bid=1)
    play(what_if, bid=900_000)
    play(what_if, bid=900_000)
    assert "points behind" in text_of(as_student.get(reverse("compare", args=[what_if.pk])))
    assert replay(auction.branches.get()) is None


def test_a_secret_that_outlasts_the_game_is_kept_while_the_luck_is_shared(as_student, student, course, monkeypatch):
    auction = begin(student, course, "auction-1/default")
    let_bot_play(auction, "random")
    monkeypatch.setattr(
        type(auction.configuration.engine),
        "view",
        lambda self, state, seat: {**state, "variables": state["variables"] | {"worth": 0}},
    )
    assert "This is a what-if" in text_of(ask(as_student, auction, 1))
    Assignment.objects.update(shared_luck=True)
    assert "still hides things" in text_of(ask(as_student, auction, 1))


def test_other_seats_may_not_take_steps_that_the_original_never_took(student, course):
    auction = begin(student, course, "auction-1/default")
    let_bot_play(auction, "random")
    what_if = branch(auction, 3)
    auction.states.filter(turn=3).update(steps=5)  # As if the student's last move had ended it.
    with pytest.raises(IllegalDecision, match="cannot go further"):
        play(what_if, bid=1)
    assert what_if.states.count() == 3


def test_a_what_if_never_counts_or_closes_and_gives_no_faculty_controls(as_student, as_teacher, played):
    played.offering.attempts, played.offering.closes = 1, played.started
    played.offering.save()
    ask(as_student, played, 2)
    what_if = played.branches.get()
    send_plan(as_student, what_if)
    report = reverse("report", args=[what_if.pk, 2])
    assert "See every value" not in text_of(as_student.get(report))
    assert "See every value" in text_of(as_teacher.get(report))
    assert attempts_used(played.player, played.course_id) == {played.offering_id: 1}
    assert f"/games/{what_if.pk}/" not in as_teacher.get(reverse("class_games", args=[played.course_id])).text
    as_student.post(reverse("delete_game", args=[what_if.pk]))
    assert (Game.objects.get(), State.objects.exclude(game=None).count()) == (played, 5)


def test_only_a_played_turn_can_be_chosen_and_only_so_often(as_student, played, monkeypatch):
    for turn in ("", "0", "5", "-1", "two", "²", "9" * 5000):
        assert "Choose a turn that you have played" in text_of(ask(as_student, played, turn))
    monkeypatch.setattr("main.debrief.what_if.MOST_WHAT_IFS_IN_A_COURSE", 1)
    ask(as_student, played, 1)
    assert "Delete one to try another" in text_of(ask(as_student, played, 1))
    assert played.branches.count() == 1
    for page in (reverse("report", args=[played.pk, 1]), reverse("debrief", args=[played.pk])):
        assert reverse("what_if", args=[played.pk]) not in as_student.get(page).text
