"""Risk between classmates: the engine from every seat, and whole turns against the clock."""

import pytest
from django.urls import reverse

from engine.logic import IllegalDecision
from engine.registry import get_engine
from engine.risk.world import territory_id
from engine.table import Table
from main.matches import clock, rounds, seating
from main.models import Match, Room
from tests.helpers import text_of
from tests.matches.rooms import decide, games, let_pass, lobby, playing

RISK = get_engine("risk")
STARTS = {scenario.key: RISK.starting_state(scenario) for scenario in RISK.scenarios}
BRAZIL, PERU, JAPAN = map(territory_id, ("brazil", "peru", "japan"))
MISSIONS = ["africa-asia", "europe-oceania-third", "north-america-oceania"]


def last_stand(students=3):
    """Red has one army, in Peru. Blue has Brazil and Japan, with 60 in each, and green has the rest."""
    room = lobby(students, "risk-1/short", seconds=60)
    room.start["variables"] |= {
        "owners": [0 if at == PERU else 1 if at in (BRAZIL, JAPAN) else 2 for at in range(42)],
        "armies": [60 if at in (BRAZIL, JAPAN) else 1 for at in range(42)],
        "missions": [*MISSIONS[:2], "eliminate-blue"],
    }
    room.save()
    seating.begin(room)
    return Room.objects.get(pk=room.pk)


def pass_turn(game):
    decide(game, {"move": "spread"})
    decide(game, {"move": "end_turn"})


def knock_out_red(red, blue):
    pass_turn(red)
    decide(blue, {"move": "spread"})
    decide(blue, {"move": "blitz", "source": BRAZIL, "target": PERU})


def notices_of(game):
    return [notice["name"] for state in game.states.order_by("turn") for notice in state.report.get("notices", [])]


def page_of(client, game):
    client.force_login(game.player)
    return text_of(client.get(game.get_absolute_url(), follow=True))


def test_a_start_keeps_its_size_if_it_names_players_and_shares_a_lone_mission():
    sizes = {key: list(RISK.table_sizes(start)) for key, start in STARTS.items()}
    assert sizes == {"classic": [2, 3, 4, 5, 6], "short": [3, 4, 5, 6], "duel": [2], "six": [2, 3, 4, 5, 6]}
    five = RISK.seated(STARTS["short"], 5)
    assert (five["variables"]["missions"], five["coefficients"]["turn_limit"]) == (["24-territories"] * 5, 50)


def test_classmates_play_by_the_same_rules_and_each_sees_all_since_their_own_last_move():
    alone, together = (Table.begin(RISK, start, 3) for start in (STARTS["classic"], RISK.seated(STARTS["classic"], 4)))
    told = [[] for _seat in range(4)]
    while not alone.finished:
        (seat,) = RISK.to_move(alone.state)
        for table in (alone, together):
            table.move_bot(seat, RISK.bots["champion"])
        made = RISK.view(together.state, seat)["variables"]["log"]
        told = [made if other == seat else log + made for other, log in enumerate(told)]
        for other in set(alone.state["variables"]["owners"]):
            assert RISK.view(together.state, other)["variables"]["log"] == told[other]
    assert together.moves == alone.moves
    assert "classmates" not in alone.state["variables"] | RISK.restart(together.state)["variables"]
    lost = [RISK.setbacks(RISK.view(together.state, seat)).get("Territories lost", 0) for seat in range(4)]
    assert lost == alone.state["variables"]["territories_lost"]


def test_one_clock_covers_a_turn_and_a_stand_in_finishes_it(db):
    room = playing(3, "risk-1/short", seconds=60)
    red, blue, _green = games(room)
    deadline = Match.objects.get().deadline
    decide(red, {"move": "spread"})
    assert Match.objects.get().deadline == deadline
    with pytest.raises(IllegalDecision, match="another player"):
        decide(blue, {"move": "spread"})

    let_pass(room, 61)
    clock.sweep()
    match = Match.objects.get()
    assert (match.rounds, [seat.is_to_move for seat in match.seats.all()]) == (1, [False, True, False])
    assert match.deadline >= deadline
    assert {(move["seat"], move["by"]) for move in match.steps.get(number=2).moves} == {(0, "stand-in")}


def test_the_set_up_does_not_use_the_first_turns_time(db):
    room = playing(4, "risk-1/classic", seconds=60)
    first = games(room)[0]
    room.matches.get().seats.exclude(game=first).update(game=None)
    let_pass(room, 50)
    deadline = Match.objects.get().deadline
    decide(first, {"move": "spread"})
    assert (Match.objects.get().deadline - deadline).total_seconds() >= 50


def test_an_eliminated_student_is_told_once_and_watches_the_others_play_on(db, client):
    room = last_stand()
    red, blue, green = games(room)
    knock_out_red(red, blue)
    with pytest.raises(IllegalDecision, match="cannot be adjourned"):
        decide(blue, {"move": "adjourn"})
    decide(blue, {"move": "end_turn"})
    assert "You are out of the game." in page_of(client, red)
    assert "You are green" in (page := page_of(client, green))
    assert "Red is out." in page
    assert not [words for words in ("Hold Africa", "Hold Europe") if words in page]

    clock.end(room)
    assert [notices_of(game) for game in (red, blue, green)] == [["Eliminated"], ["A card earned"], []]
    assert [game.ending for game in games(room)] == ["loss", "timeout", "timeout"]
    assert "stopped before anyone had won" in page_of(client, green)
    assert "Red : Hold Africa and Asia" in page_of(client, green).replace("Red:", "Red :")
    for route in ("debrief", "graphs", "history"):
        assert client.get(reverse(route, args=[green.pk])).status_code == 200


def test_those_who_wait_see_the_battle_and_when_they_play(db, client):
    red, blue, green = games(last_stand())
    assert "You are green, with the diamond tokens. You play after Blue." in (page := page_of(client, green))
    assert "everyone has ten turns" in page
    assert "bots" not in page
    knock_out_red(red, blue)
    assert "Blue is attacking Peru fell to an attack from Brazil." in page_of(client, green)
    assert "and you lost 4." in page_of(client, red)
    decide(blue, {"move": "end_turn"})
    assert "Green is reinforcing You are blue, with the square tokens. You play after Green." in page_of(client, blue)


def test_the_game_ends_when_only_bots_are_left(db):
    room = last_stand()
    red, blue, _green = games(room)
    knock_out_red(red, blue)
    room.matches.get().seats.exclude(game=red).update(game=None)
    assert rounds.resolve(red.match_id)
    red.refresh_from_db()
    last = Match.objects.get().steps.latest("number")
    assert (red.ending, last.data["variables"]["log"][-1]["kind"], last.was_stopped) == ("loss", "eliminate", True)


def test_a_seated_bot_passes_for_a_student_until_the_end(db, client):
    room = playing(2, "risk-1/short", house_bots=["champion"])
    game = games(room)[0]
    assert not [word for word in ("stand-in", "champion") if word in page_of(client, game).lower()]
    clock.end(room)
    assert "A program: Champion." in page_of(client, game)


def test_a_student_whose_time_ran_out_is_told_the_whole_turn(db, client):
    room = last_stand()
    red, blue, green = games(room)
    pass_turn(red)
    let_pass(room, 61)
    clock.sweep()
    decide(green, {"move": "spread"})
    taken = Match.objects.get().steps.latest("number").data["variables"]["conquests"][1]
    told = page_of(client, blue).partition("Your turn, which a stand-in finished:")[2]
    assert taken > 1
    assert told.startswith(" Placed 3 armies")
    assert "from Green. " in told
    assert "which a stand-in finished" not in page_of(client, red)
