"""A game's story, and its player's reflection."""

import pytest
from django.db import connection
from django.template import engines
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from engine.series import Mark
from main.access import current_state
from main.debrief.story import Round, rounds_of, turning_points
from main.models import Reflection
from main.playing import play_turn
from main.presentation.notices import NoticeGroup
from tests.helpers import begin, form_of, let_bot_play, text_of, variables_of

pytestmark = pytest.mark.debrief


def page(client, game):
    return client.get(reverse("debrief", args=[game.pk]))


def write(client, game, text, version=None):
    version = version or form_of(page(client, game))["version"][0]
    return client.post(reverse("reflect", args=[game.pk]), {"text": text, "version": version}, follow=True)


def test_the_story_of_a_finished_game(as_student, game):
    assert "Its story begins with the first turn" in text_of(page(as_student, game))
    let_bot_play(game, "random")
    text, rounds = text_of(page(as_student, game)), rounds_of(game)
    assert game.configuration.engine.endings[game.ending] in text
    assert f"Score {game.score:,.0f}" in text
    assert (len(rounds), sum(one.gain for one in rounds)) == (game.rounds, game.score)
    timeline = text.partition("Timeline")[2].partition("Reflection")[0]
    departed = variables_of(game)["departed"]
    assert departed
    assert all(f"{person['name']} died" in timeline for person in departed)
    assert next(one for one in rounds if one.crises) in [point.round for point in turning_points(rounds)]


@pytest.mark.parametrize(
    ("gains", "expected"),
    [
        ([90, 90, 90, 12_000, 90, 90, 90], []),
        ([8291, 8290, 8292, 8306, 8305, 8307], []),
        ([0, 0, 0, 0, 0, 500], []),
        ([60, 60, 60, 9000, 62, 63], []),
        ([10, 10, 10, 900, 10, 10, 10, 50, 50, 50], [(8, "rise in scoring: from about 10 points each time to 50.")]),
        ([80, 80, 80, 80, 20, 20, 20, 20], [(5, "fall in scoring: from about 80 points each time to 20.")]),
    ],
)
def test_only_a_large_and_lasting_change_in_scoring_is_a_turning_point(gains, expected):
    points = turning_points([Round(number, number, gain=gain) for number, gain in enumerate(gains, 1)])
    assert [(point.round.number, *point.reasons) for point in points] == [
        (number, f"The sharpest lasting {text}") for number, text in expected
    ]


def test_a_mark_hides_no_crisis_from_the_timeline_but_its_own():
    notices = {
        name: NoticeGroup(name, "critical", "family", [message])
        for name, message in [("A death", "Awa died of thirst."), ("Epidemic", "Malaria has taken hold.")]
    }
    one = Round(1, 1, marks=[Mark("death", "Awa died"), Mark("project", "Built: road")], notices=notices)
    assert one.headlines == ["Awa died", "Built: road", "Epidemic"]


def test_standing_decisions_are_told_when_they_change_and_others_each_time(student, course):
    game = begin(student, course, variables={"cash": 1_000_000.0})
    for rate in (5, 5, 8):
        play_turn(current_state(game), game.turn, {"tax_rate": rate, "buy": [{"item": "bednet", "quantity": 1}]})
    first, second, third = (one.decisions[0] for one in rounds_of(game))
    assert "Tax rate: 5%" in first
    assert "Purchases: bednet (quantity 1)" in second
    assert not any("Tax" in line for line in second)
    assert "Tax rate: 5 → 8%" in third


def test_the_story_keeps_an_engines_secrets_and_the_other_seats_moves(as_student, student, course):
    auction = begin(student, course, "auction-1/default")
    state = play_turn(current_state(auction), 0, {"bid": 1234})
    text = text_of(page(as_student, auction))
    assert "Bid: 1,234 coins" in text
    assert f"{state.data['variables']['worth']:,}" not in text
    assert f"{state.moves[1]['decisions']['bid']:,}" not in text
    let_bot_play(auction, "random")
    assert f"Score {auction.score:,.0f}".replace("-", "−") in text_of(page(as_student, auction))
    assert turning_points(rounds_of(auction)) == []


def test_several_turns_make_one_round(as_student, student, course, monkeypatch):
    auction = begin(student, course, "auction-1/default", coefficients={"lots": 30})
    engine = type(auction.configuration.engine)
    monkeypatch.setattr(engine, "rounds", lambda self, view: view["variables"]["lots_sold"] // 10)
    monkeypatch.setattr(engine, "marks", lambda self, view: [("sale", f"Day {self.rounds(view)} closed")])
    let_bot_play(auction, "random", 25)
    assert [(one.number, one.first_turn, one.last_turn, one.headlines) for one in rounds_of(auction)] == [
        (1, 1, 10, ["Day 1 closed"]),
        (2, 11, 20, ["Day 2 closed"]),
        (3, 21, 25, []),
    ]
    assert "and 2 more moves" in text_of(page(as_student, auction))


def test_a_longer_game_takes_no_more_queries(as_student, game):
    counts = []
    for turns in (2, 20):
        let_bot_play(game, "steward", turns)
        with CaptureQueriesContext(connection) as queries:
            page(as_student, game)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_reflection_is_text_that_faculty_can_read_but_not_write(as_student, as_teacher, game):
    assert "has not written one yet" in text_of(page(as_teacher, game))
    assert "Saved" in text_of(write(as_student, game, "<b>Fish</b> less.\r\n\r\nÉpargner."))
    assert Reflection.objects.get().text == "<b>Fish</b> less.\n\nÉpargner."
    assert "&lt;b&gt;Fish" in page(as_teacher, game).text
    assert write(as_teacher, game, "Mine", "none").status_code == 404
    write(as_student, game, " ")
    assert not Reflection.objects.exists()


def test_a_refused_reflection_comes_back_as_typed(as_student, game):
    old_tab = form_of(page(as_student, game))["version"][0]
    assert write(as_student, game, "a\r\n" * 9_999 + "bc").status_code == 200
    too_long = text_of(write(as_student, game, "x" * 20_001))
    assert "This has 20,001 characters" in too_long
    assert "x" * 20_001 in too_long

    write(as_student, game, "From the laptop")
    conflict = write(as_student, game, "From the phone", old_tab)
    assert all(words in text_of(conflict) for words in ("in the meantime", "From the laptop", "From the phone"))
    assert Reflection.objects.get().text == "From the laptop"
    write(as_student, game, "From both", form_of(conflict)["version"][0])
    assert Reflection.objects.get().text == "From both"


@pytest.mark.parametrize(("gain", "written"), [(-1, "−1 point"), (1.001, "+1 point"), (1.5, "+1.5 points")])
def test_one_point_is_singular(gain, written):
    parts = engines.all()[0].env.get_template("debrief/parts.html").module
    assert f"<strong>{written}</strong>" in parts.followed(
        {"gain": gain, "closing_points": 0, "marks": [], "notices": {}}, [], None
    )
