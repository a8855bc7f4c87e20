import pytest
from django.urls import reverse

from tests.helpers import begin, text_of

SERIES = {"opponents": ["grudger", "defector"], "shuffled": False}


def play(client, game, moves):
    for move in moves:
        sent = {"turn": game.turn, "move": {"C": "cooperate", "D": "defect"}[move]}
        page = client.post(reverse("submit_turn", args=[game.pk]), sent, follow=True)
        game.refresh_from_db()
    return text_of(page)


@pytest.fixture
def game(student, course):
    return begin(student, course, "dilemma-1/default", variables=SERIES, coefficients={"turns": 2, "temptation": 7})


def test_the_page_gives_the_payoffs_the_last_turn_and_which_opponent_it_is(as_student, game):
    page = play(as_student, game, "D")
    assert "If they cooperate, you get 7 points and they get 0." in page
    assert "You defected, and they cooperated. You got 7 points, and they got 0 points." in page
    assert "Opponent 1 of 2" in page
    page = play(as_student, game, "D")
    assert "Opponent 2 of 2" in page
    assert "That was the last turn of match 1 of 2." in page
    assert "Opponent 1: you scored 8 points, and they scored 1" in page
    assert "grudger" not in page.lower()


def test_the_end_unmasks_each_opponent_beside_tit_for_tat(as_student, game):
    for page in (play(as_student, game, "DDCC"), text_of(as_student.get(reverse("debrief", args=[game.pk])))):
        assert "Ahead of tit for tat" in page
        assert "1. Grudger Cooperates until its opponent defects once, then defects for ever. 8 6" in page
        assert "2. Defector Always defects. 0 1" in page


def test_the_form_for_an_event_suggests_the_dilemmas_own_variables(as_teacher, course, game):
    page = text_of(as_teacher.get(reverse("add_event", args=[course.pk, game.configuration_id])))
    assert "When it appears: after.their_move == 'defect'" in page


def test_noise_shows_at_once_on_the_players_moves_and_at_the_end_on_the_opponents(as_student, student, course):
    game = begin(student, course, "dilemma-1/default", variables=SERIES, coefficients={"turns": 2, "noise": 1})
    page = play(as_student, game, "C")
    assert "Noise flips 100% of moves" in page
    assert "Turn 1: You defected by accident, they defected." in page
    page = play(as_student, game, "CCC")
    assert "Turn 1: You defected by accident, they defected by accident." in page
    assert "Turn 2: It cooperated by accident, they cooperated by accident." in page
