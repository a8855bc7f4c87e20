"""Mod10 in the site, without script. It also stands for any engine with quick turns."""

import re

import pytest
from django.urls import reverse

from engine.mod10.cards import CARDS
from tests.helpers import begin, text_of, variables_of


@pytest.fixture
def game(student, course):
    return begin(student, course, "mod10-1/winnable")


def buttons_of(response):
    """What each of the form's buttons sends, by its id."""
    found = re.findall(r'<button [^>]*id="([\w-]+)" name="(\w+)" value="(\w+)"', response.content.decode())
    return {button: {name: value} for button, name, value in found}


def press(client, game, *wanted):
    """Press the first of these buttons that the page has, or else its first."""
    buttons = buttons_of(client.get(game.get_absolute_url()))
    sent = buttons[next(button for button in (*wanted, *buttons) if button in buttons)]
    response = client.post(reverse("submit_turn", args=[game.pk]), {"turn": game.turn, **sent}, follow=True)
    game.refresh_from_db()
    return response


def test_a_turn_leads_back_to_the_board_with_the_focus_on_the_next_move(as_student, game):
    assert b"autofocus" not in as_student.get(game.get_absolute_url()).content
    page = press(as_student, game, "deal")
    assert page.redirect_chain == [(game.get_absolute_url(), 302)]
    assert page.content.count(b"autofocus aria-describedby=last-turn") == 1
    assert b"play-bar" not in page.content
    assert "The 3 of clubs went to pile 2." in text_of(page)


def test_skipping_stops_at_a_real_choice_and_gives_an_account(as_student, game):
    page = press(as_student, game, "skip")
    v = variables_of(game)
    assert list(buttons_of(page)) == [f"take-{move}" for move in v["valid_triplets"]]
    assert len(v["valid_triplets"]) > 1
    assert f"Skipped ahead: {v['last_dealt']} cards dealt and {v['last_taken']} triplets taken." in text_of(page)
    assert text_of(page).count("went to pile") == sum(move["move"] == "deal" for move in v["last_moves"])


def test_a_repeated_or_illegal_move_plays_nothing(as_student, game):
    press(as_student, game, "skip")
    url = reverse("submit_turn", args=[game.pk])
    again = as_student.post(url, {"turn": 0, "skip": "true"}, follow=True)
    assert again.redirect_chain == [(game.get_absolute_url(), 302)]
    assert "played already" in text_of(again)
    for move in ("deal", "<b>"):
        assert as_student.post(url, {"turn": 1, "move": move}).status_code == 422
    assert game.states.count() == 2


def test_a_loop_is_told_in_the_final_report_and_the_debrief(as_student, student, course):
    game = begin(student, course, "mod10-1/looping")
    while not game.finished:
        page = press(as_student, game, "skip")
    assert page.redirect_chain == [(reverse("report", args=[game.pk, game.turn]), 302)]
    assert re.search(rf"Report: Turns \d+–{game.rounds} ", text_of(page))
    for told in (page, as_student.get(reverse("debrief", args=[game.pk]))):
        assert f"where they were {variables_of(game)['loop_length']} turns earlier" in text_of(told)


def test_graphs_and_the_debrief_follow_a_skip(as_student, game):
    press(as_student, game, "skip")
    assert f"Turns 1–{game.rounds}" in text_of(as_student.get(reverse("debrief", args=[game.pk])))
    table = as_student.get(reverse("graph_csv", args=[game.pk]), {"y": "cards_in_deck"}).getvalue().decode()
    assert table.splitlines()[1].split(",")[1:3] == ["0", "37"]


def test_my_games_groups_starting_states_by_game_with_the_village_first(as_student, course):
    page = as_student.get(reverse("my_games", args=[course.pk])).content.decode()
    titles = re.findall(r'<h3 class="offerings-of"[^>]*>(.*?)</h3>', page)
    assert "village" in titles[0].lower()
    assert titles.count("Mod10") == 1


def test_the_debrief_tells_moves_in_the_boards_words(as_student, game):
    press(as_student, game, "deal")
    press(as_student, game, "deal")
    press(as_student, game, "take-old")
    text = text_of(as_student.get(reverse("debrief", args=[game.pk])))
    assert "Move: deal a card" in text
    assert "Move: take the two oldest cards and the newest" in text


def test_a_graph_keeps_the_marks_of_a_round_that_goes_on(as_student, game):
    press(as_student, game, "skip")
    press(as_student, game, "take-old")
    assert "Pile 3 cleared; Pile 6 cleared" in text_of(as_student.get(reverse("graphs", args=[game.pk])))


@pytest.mark.parametrize(
    ("in_deck", "turns", "reason"),
    [(1, 0, "The game is lost the moment that the deck is empty"), (2, 9, "stopped with the deal of turn 10")],
)
@pytest.mark.parametrize("last_card", ["5c", "6c"])
def test_a_triplet_left_at_the_end_is_explained(as_student, student, course, in_deck, turns, reason, last_card):
    deck = [last_card, "9d"][:in_deck]
    rest = [card for card in CARDS if card not in (*deck, "2c", "3c", "Ac")]
    layout = {"deck": " ".join(deck), "piles": ["Ac", "2c 3c", " ".join(rest), "", "", "", ""], "turns": turns}
    game = begin(student, course, "mod10-1/winnable", variables=layout, coefficients={"turn_limit": 10})
    told = text_of(press(as_student, game, "deal"))
    assert game.finished
    is_triplet = last_card == "5c"
    assert ("The 2 of clubs, 3 of clubs and 5 of clubs in pile 2 make a triplet" in told) == is_triplet
    assert (reason in told) == is_triplet
