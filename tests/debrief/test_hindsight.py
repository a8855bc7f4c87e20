"""The ending says where a game went wrong, and its what-if makes that come true."""

import re

import pytest
from django.urls import reverse

from engine.hindsight import Past, Played
from engine.registry import get_engine
from engine.table import Table
from engine.village import hindsight as search
from main.access import current_state
from main.debrief.hindsight import hindsight_of
from main.debrief.story import rounds_of
from main.models import Assignment, Game
from main.playing import play_turn
from tests.helpers import begin, form_of, let_bot_play, send_plan, text_of, variables_of

pytestmark = pytest.mark.debrief
both_versions = pytest.mark.parametrize("village_key", ["village-1", "village-2"])
NO_FOOD = {"hours_farming": 0, "hours_fishing": 0, "hours_wood": 0, "hours_water": 20}


@pytest.fixture
def starved(student, course, village_key):
    """With cash for many seasons' food."""
    game = begin(student, course, f"{village_key}/default", variables={"cash": 50_000.0, "food_store": 0.0})
    play_turn(current_state(game), 0, NO_FOOD)
    let_bot_play(game, "idle")
    return game


def ask_what_if(client, game, **fields):
    client.post(reverse("what_if", args=[game.pk]), fields)
    return Game.objects.latest("pk")


@both_versions
def test_a_family_that_starved_with_cash_is_told_so_and_can_try_buying_food(starved, as_student, as_teacher):
    for page in (starved.get_absolute_url(), reverse("debrief", args=[starved.pk])):
        told = text_of(as_student.get(page, follow=True))
        assert "Where it went wrong: season 1" in told
        assert re.search(r"It had 50,000 CFA, and the food that it lacked cost [\d,]+ CFA", told)
        assert "Try it, from season 1" in told
    assert "Try it" not in text_of(as_teacher.get(page))

    last = int(re.search(r"nobody dies (?:in season|from season 1 to) (\d+)", told)[1])
    what_if = ask_what_if(as_student, starved, turn=1, remedy=1)
    for _ in range(last):
        assert send_plan(as_student, what_if).status_code == 302
    assert (variables_of(what_if)["deaths"], what_if.turn) == (0, last)
    assert last <= starved.turn


@pytest.mark.parametrize("village_key", ["village-2"])
def test_the_later_changes_are_not_pressed_on_a_player_who_goes_another_way(starved, as_student):
    what_if = ask_what_if(as_student, starved, turn=1, remedy=1)
    send_plan(as_student, what_if, {"hours_water": "10", "hours_wood": "3"})
    assert form_of(as_student.get(what_if.get_absolute_url()))["hours_wood"] == ["3"]


@both_versions
def test_a_what_if_starts_from_the_plan_that_was_played(game, as_student):
    send_plan(as_student, game)
    send_plan(as_student, game, {"hours_fishing": "1", "tax_rate": "7", "family_plan.0.doctor": "on"})
    what_if = ask_what_if(as_student, game, turn=2, remedy="nonsense")
    send_plan(as_student, what_if)
    assert variables_of(what_if) == variables_of(game)
    assert variables_of(what_if)["tax_rate"] == 7


def test_only_the_players_own_decisions_are_blamed(student, course, game, as_student):
    only = game.configuration.user_inputs.create(name="Only the tax")
    only.variables.set(game.user_input.variables.filter(name="tax_rate"))
    Assignment.objects.update(user_input=only)
    let_bot_play(game := begin(student, course), "idle")
    page = text_of(as_student.get(reverse("debrief", args=[game.pk])))
    assert ("no simple change" in page, "Where it went wrong" in page) == (True, False)


def test_a_death_is_explained_though_the_family_survived(student, course):
    harsh = {"game_length": 2, "health_per_calorie": 0.001}
    game = begin(student, course, "village-2/default", variables={"food_store": 1_500_000.0}, coefficients=harsh)
    play_turn(current_state(game), 0, {"family_plan": [{"name": "Mamadou", "daily_calories": 0}]})
    let_bot_play(game, "steward")
    [found] = hindsight_of(game, current_state(game))
    assert (game.ending, found.loss) == ("survived", "The family lost Mamadou in season 1.")
    assert len(found.changes) == 1


@pytest.mark.parametrize("name", ["village@1", "village@2"])
def test_every_verdict_comes_true_within_the_luck_that_was_met(name):
    engine, verdicts = get_engine(name), 0
    alone = [start for start in map(engine.starting_state, engine.scenarios) if engine.seats(start) == 1]
    for seed in range(12):
        start = alone[seed % len(alone)]
        table, turns = Table.begin(engine, start, seed), {}
        while not table.finished:
            before = table.state
            table.move_bot(0, engine.bots["random" if seed % 2 else "idle"])
            turns[table.steps] = Played(before, table.steps - 1, table.moves[-1]["decisions"])
        past = Past(
            table.state, seed, engine.decisions, lambda a, b, turns=turns: {n: turns[n] for n in range(a, b + 1)}
        )
        for found in search.hindsight(engine, past):
            again = Table(engine, turns[found.turn].before, seed, found.turn - 1)
            for step in found.path:
                again.submit(0, step.decisions)
                assert not again.state["variables"]["died"]
            if found.path:
                assert int(re.search(r"season (\d+)", found.loss)[1]) <= again.steps <= table.steps
                verdicts += 1
    assert verdicts >= 10


@both_versions
def test_a_second_visit_to_the_doctor_is_news(game, as_student):
    for visit in ({"family_plan.0.doctor": "on"}, {"family_plan.0.doctor": "on"}, {}):
        send_plan(as_student, game, visit)
    game.refresh_from_db()
    assert ["doctor" in " ".join(one.decisions[0]) for one in rounds_of(game)] == [True, True, False]
