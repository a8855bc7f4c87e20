"""Risk in the site, without script."""

import re

import pytest
from django.urls import reverse

from engine.risk.world import territory_id
from main.debrief.story import rounds_of
from main.models import State
from main.teaching.states import copy_state
from tests.helpers import begin, text_of, variables_of
from tests.teaching.test_state_editor import Editor

BRAZIL, PERU, VENEZUELA = map(territory_id, ("brazil", "peru", "venezuela"))


def skirmish(student, course, brazil=1, seed=1, **variables):
    """The student has Brazil and Venezuela; blue has the rest."""
    board = {
        "owners": [int(at not in (BRAZIL, VENEZUELA)) for at in range(42)],
        "armies": [brazil if at == BRAZIL else 2 for at in range(42)],
        "missions": ["europe-oceania-third", "eliminate-red"],
    }
    return begin(student, course, "risk-1/duel", seed, board | variables, {"opponents": ["easy"]})


def send(client, game, **fields):
    response = client.post(reverse("submit_turn", args=[game.pk]), {"turn": game.turn, **fields}, follow=True)
    game.refresh_from_db()
    return response


def routes_of(response):
    return re.findall(r'<option value="([\d-]+)"', response.content.decode())


def test_quick_set_up_leads_to_the_first_turn_and_tells_what_each_bot_placed(as_student, student, course):
    game = begin(student, course, "risk-1/classic")
    assert "Set up: 19 armies to place" in text_of(as_student.get(game.get_absolute_url()))
    text = text_of(send(as_student, game, move="spread", route=""))
    assert variables_of(game)["phase"] == "reinforce"
    assert len(re.findall(r"Placed (19|20) armies", text)) == 4


def test_an_attack_shows_its_odds_before_and_its_dice_after(as_student, student, course):
    game = skirmish(student, course)
    page = send(as_student, game, move="place", route=BRAZIL, amount="")
    assert "Brazil → Peru (Blue, 2 armies): 66% to conquer" in text_of(page)
    assert "37% you lose 0, they lose 2" in page.content.decode()
    assert f"{BRAZIL}-{VENEZUELA}" not in routes_of(page)

    page = send(as_student, game, move="attack", route=f"{BRAZIL}-{PERU}", amount="")
    (throw,) = variables_of(game)["log"][0]["dice"]
    assert "{}, {}, {} against {}, {}".format(*throw["attack"], *throw["defence"]) in text_of(page)


@pytest.mark.parametrize(
    ("route", "amount", "message"),
    [
        ("", "", "Choose a territory."),
        (f"{BRAZIL}-{PERU}", "9", "Brazil can send at most 3"),
        (f"{BRAZIL}-{VENEZUELA}", "", "Venezuela is your own"),
        *((f"{BRAZIL}-{PERU}", none, "1 or more. For all of them") for none in ("0", "00", "-1", "1.5", "two")),
        ("<b>-99-", "many", "Nothing has been played yet"),
    ],
)
def test_a_refused_attack_says_why_and_keeps_what_was_typed(as_student, student, course, route, amount, message):
    game = skirmish(student, course)
    send(as_student, game, move="place", route=BRAZIL)
    page = send(as_student, game, move="blitz", route=route, amount=amount)
    assert (page.status_code, game.turn) == (422, 1)
    assert message in text_of(page)
    assert f'value="{amount}" placeholder' in page.content.decode()


def test_0_armies_are_neither_placed_nor_moved(as_student, student, course):
    game = skirmish(student, course)
    assert send(as_student, game, move="place", route=BRAZIL, amount="0").status_code == 422
    send(as_student, game, move="place", route=BRAZIL)
    send(as_student, game, move="end_attacks")
    assert send(as_student, game, move="fortify", route=f"{BRAZIL}-{VENEZUELA}", amount="0").status_code == 422
    assert game.turn == 2


@pytest.mark.parametrize(
    ("amount", "odds"), [("1", "42% to conquer with 1 against 1"), ("2", "75% to conquer with 2"), ("", ">99% to")]
)
def test_without_script_the_odds_are_for_the_armies_in_the_box(as_student, student, course, amount, odds):
    game = skirmish(student, course, armies=[30 if at == BRAZIL else 1 for at in range(42)])
    send(as_student, game, move="place", route=BRAZIL)
    attack = {"turn": 1, "move": "blitz", "route": f"{BRAZIL}-{PERU}", "amount": amount}
    assert f"Roll once R {odds}" in text_of(as_student.post(reverse("forecast", args=[game.pk]), attack))
    assert game.states.count() == 2


def test_after_a_roll_the_odds_are_for_the_survivors(as_student, student, course):
    game = skirmish(student, course, armies=[30 if at == BRAZIL else 9 for at in range(42)])
    send(as_student, game, move="place", route=BRAZIL)
    page = send(as_student, game, move="attack", route=f"{BRAZIL}-{PERU}", amount="5")
    lost = variables_of(game)["log"][0]["lost"]
    assert f"to conquer with {5 - lost} against {7 + lost}," in text_of(page)


def test_a_full_hand_must_be_turned_in(as_student, student, course):
    game = skirmish(student, course, cards=[[3, 1, 1], [0, 0, 0]])
    text = text_of(as_student.get(game.get_absolute_url()))
    assert "One of each: +10 armies" in text
    assert "Keep my cards" not in text
    assert "Place 7 armies" in text_of(send(as_student, game, card_set="infantry"))


def test_a_rivals_mission_and_cards_are_told_only_at_the_end(as_student, student, course):
    game = skirmish(student, course, cards=[[0, 0, 0], [0, 0, 2]])
    page = as_student.get(game.get_absolute_url())
    while not game.finished:
        assert "Eliminate red" not in text_of(page)
        assert "Artillery" not in text_of(page)
        page = send(as_student, game)
    assert "Blue: Eliminate red. Won." in text_of(page).replace("Blue :", "Blue:")
    infantry, cavalry, artillery = variables_of(game)["cards"][1]
    for kind, count in {"Infantry": infantry, "Cavalry": cavalry, "Artillery": artillery}.items():
        assert (f"{kind} × {count}" in text_of(page)) == (count > 0)
    assert "from you." in text_of(page)
    for route in ("history", "graphs", "debrief"):
        assert as_student.get(reverse(route, args=[game.pk])).status_code == 200


def test_the_list_of_reports_has_a_row_for_each_of_the_students_turns(as_student, student, course):
    game = skirmish(student, course, brazil=200)
    for _ in range(4):
        send(as_student, game)
    history = as_student.get(reverse("history", args=[game.pk]))
    assert history.content.count(b"history-row") == 2
    assert "1–2 Move 1 Move 2 Move 3" in text_of(history)


def test_the_debrief_tells_each_move_in_words(as_student, student, course):
    afghanistan, china = territory_id("afghanistan"), territory_id("china")
    game = skirmish(student, course, owners=[int(at != afghanistan) for at in range(42)])
    send(as_student, game, move="place", route=afghanistan, amount="")
    send(as_student, game, move="attack", route=f"{afghanistan}-{china}", amount="1")
    assert rounds_of(game)[0].decisions == [
        ["Placed 3 armies on Afghanistan"],
        ["Rolled once against China from Afghanistan, with 1 army"],
    ]


def fill(editor, list_name, boxes):
    first = editor.pairs.index(["__start__", f"{list_name}:sequence"]) + 1
    for place, text in boxes.items():
        editor.pairs[first + place][1] = text


def test_the_editor_has_a_box_for_each_territory_and_seat(as_teacher, course):
    state = copy_state(course, State.objects.get(key="risk-1/classic"))
    editor = Editor(as_teacher, state)
    assert "Nothing had changed" in text_of(editor.send())

    fill(editor, "armies", {PERU: "201"})
    assert "Armies, Peru : Must be 200 or less." in text_of(editor.send())

    owners = [at % 4 for at in range(42)]
    fill(editor, "owners", dict(enumerate(map(str, owners))))
    fill(editor, "armies", {PERU: "20"})
    fill(editor, "missions", {1: "africa-asia"})
    fill(editor, "opponents", {0: "hard", 1: "hard", 2: "easy"})
    editor.send()
    v = state.data["variables"]
    assert (v["owners"], v["missions"]) == (owners, ["", "africa-asia"])
    assert v["armies"] == [20 if at == PERU else 1 for at in range(42)]

    assert v["cards"] == []

    blue_cavalry, yellow_infantry = 7, 16  # A hand posts five pairs: its start, three boxes and its end.
    fill(editor, "cards", {blue_cavalry: "-1"})
    assert "Cards, Blue, Cavalry : Must be 0 or more." in text_of(editor.send())
    fill(editor, "cards", {blue_cavalry: "2", yellow_infantry: "0"})
    editor.send()
    assert state.data["variables"]["cards"] == [[0, 0, 0], [0, 2, 0], [0, 0, 0], [0, 0, 0]]

    fill(editor, "opponents", {0: "easy", 2: "hard"})
    editor.send()
    assert state.data["coefficients"]["opponents"] == ["easy", "hard", "hard"]
