"""The village's page from season to season: what it asks, what carries over, and repeating quiet seasons."""

import re

import pytest
from django.urls import reverse

from engine.logic import SeededLuck, Turn
from engine.table import Table
from engine.village.v2.matters import MATTERS
from main.configurations.rules import rules_of
from main.debrief.what_if import branch
from main.models import Event
from main.presentation import presenter_for
from tests.helpers import begin, form_of, let_bot_play, send_plan, text_of, variables_of

REPEAT = {"query_params": {"repeat": ""}, "follow": True}
ODD_NAME = 'Sorghum <b>"2.0"</b> 5%'
ODD_FIELD = "Sorghum%20%3Cb%3E%222%2E0%22%3C%2Fb%3E%205%25"
INVENTIONS = {
    "custom_crops": [{"name": ODD_NAME, "price": 20.0, "icon": "grain", "effects": []}],
    "custom_fuels": [{"name": "Biogas", "price": 50.0, "icon": "flame", "cooks": 1e6, "effects": []}],
    "custom_equipment": [{"name": "Solar cooker", "price": 100.0, "icon": "sun", "effects": []}],
    "custom_projects": [{"name": "Tree nursery", "price": 1000.0, "icon": "tree", "effects": []}],
}
QUIET = {"market": [], "projects": [], "subsidy_timetable": [], "diseases_off": ["diarrhoea", "pneumonia", "flu"]}


@pytest.fixture
def village_key():
    return "village-2"


@pytest.fixture
def start(student, course):
    return lambda variables=None, **coefficients: begin(
        student, course, "village-2/default", variables=variables, coefficients=coefficients
    )


def test_ending_a_season_shows_the_next_with_its_news_and_wellbeing(as_student, game):
    opening = text_of(as_student.get(game.get_absolute_url()))
    assert re.search(r"Well-being [1-9]\d of 100 at this pace .* Health 2\d /25 .* Schooling 15 /15", opening)
    page = send_plan(as_student, game, follow=True)
    assert page.redirect_chain == [(game.get_absolute_url(), 302)]
    for words in ("Season 2 of 20", "Last season", f"Well-being {round(variables_of(game)['wellbeing'])} of 100"):
        assert words in text_of(page)
    assert reverse("report", args=[game.pk, 1]).encode() in page.content


def test_what_is_too_dear_is_folded_behind_the_next_thing_to_save_for(as_student, start):
    page = as_student.get(start({"cash": 1500.0}).get_absolute_url())
    in_view, folded = page.content.decode().split("Save for <strong>Boat</strong>: 1,500&nbsp;CFA to go")
    assert ('"buy.dragnet"' in in_view, '"buy.oxen"' in in_view, '"buy.oxen"' in folded) == (True, False, True)


def test_inventions_are_chosen_by_name_and_supplies_carry_over(as_student, start):
    game = start({"cash": 5000.0, "village_fund": 2000.0}, **INVENTIONS)
    choices = {f"plant.{ODD_FIELD}": "2", "buy.Biogas": "2", "buy.Solar%20cooker": "1", "buy.seeds": "1"}
    page = as_student.get(game.get_absolute_url())
    assert all(f'name="{name}"'.encode() in page.content for name in choices)
    assert b'<b>"2' not in page.content
    refused = send_plan(as_student, game, {f"plant.{ODD_FIELD}": "some"})
    assert f'id="fault-plant.{ODD_FIELD}"'.encode() in refused.content

    form = form_of(send_plan(as_student, game, choices | {"build": "Tree nursery"}, follow=True))
    v = variables_of(game)
    assert (v["plant"], v["equipment"]) == ([{"crop": ODD_NAME, "plots": 2}], ["Solar cooker"])
    assert v["built"] == ["Tree nursery"]
    assert [form.get(name) for name in choices] == [["2"], ["2"], None, ["1"]]


@pytest.mark.parametrize("bot", ["random", "steward"])
def test_the_suggested_plan_is_always_legal(start, bot):
    game = start({"cash": 3000.0}, **INVENTIONS)
    rules = rules_of(game.rulebook_id)
    engine = rules.engine
    for seed in range(4):
        table = Table.begin(engine, game.states.get().data, seed)
        while not table.finished:
            view = engine.view(table.state, 0)
            Turn(engine, view, presenter_for(engine).suggested_plan(rules, view), SeededLuck(0)).check()
            table.move_bot(0, engine.bots[bot])


def test_matters_left_to_the_family_are_not_asked_until_they_are_handed_over(as_student, start):
    left = {"other_work": 0, "farm_supplies": 1, "doctor": 1, "tax": 2}
    game = start(left_to_family=[{"matter": matter, "seasons": seasons} for matter, seasons in left.items()])
    fields = ("hours_fishing", "hours_wood", "buy.seeds", "family_plan.0.doctor", "tax_rate")

    def asked(page):
        return [name for name in fields if f'name="{name}"'.encode() in page.content]

    first = as_student.get(game.get_absolute_url())
    assert asked(first) == ["hours_fishing"]
    assert "Next season you take over seeds and fertilizer and the doctor." in text_of(first)
    second = send_plan(as_student, game, **REPEAT)
    assert asked(second) == ["hours_fishing", "buy.seeds", "family_plan.0.doctor"]
    assert "Now yours to decide: seeds and fertilizer and the doctor." in text_of(second)
    assert variables_of(game)["seasons_played"] == 1


def test_a_player_who_only_fishes_is_told_how_many_hours_are_free(as_student, start):
    game = start(left_to_family=[{"matter": matter, "seasons": 0} for matter in sorted(MATTERS - {"fishing"})])
    assert "Up to 12 hours" in text_of(as_student.get(game.get_absolute_url())).replace("\xa0", " ")
    assert "can fish at most 12" in text_of(send_plan(as_student, game, {"hours_fishing": "13"}, follow=True))
    send_plan(as_student, game, {"hours_fishing": "12"})
    assert (variables_of(game)["hours_fishing"], variables_of(game)["hours_water"]) == (12, 6)


def test_quiet_seasons_are_repeated_five_at_a_time_and_only_once(as_student, start):
    Event.objects.update(enabled=False)
    game = start({"cash": 9000.0}, droughts_enabled=False, epidemics_enabled=False, **QUIET)
    form = form_of(as_student.get(game.get_absolute_url())) | {"hours_fishing": "7", "hours_farming": "7"}
    first, again = (as_student.post(reverse("submit_turn", args=[game.pk]), form, **REPEAT) for _ in range(2))
    assert "Seasons 1 to 5 were played. All is still quiet." in text_of(first)
    assert "played already" in text_of(again)
    assert [state.moves[0]["decisions"]["hours_fishing"] for state in game.states.exclude(turn=0)] == [7] * 5


def test_repeating_stops_at_a_warning(as_student, start):
    Event.objects.update(enabled=False)
    Event.objects.filter(name="Drought").update(enabled=True, condition="after.seasons_played == 2")
    page = send_plan(as_student, start(**QUIET), **REPEAT)
    assert "Seasons 1 to 2 were played. Something needs your attention." in text_of(page)


def test_repeating_stops_when_something_comes_within_reach(as_student, start):
    Event.objects.update(enabled=False)
    game = start(**QUIET | {"market": [{"item": "boat", "price": 1101.0, "resale": 0.0}]})
    assert "Only one season was played. Now within reach: Boat." in text_of(send_plan(as_student, game, **REPEAT))


def test_repeating_stops_before_a_plan_that_is_not_safe(as_student, start):
    Event.objects.update(enabled=False)
    page = send_plan(as_student, start(**QUIET), {"hours_water": "4"}, **REPEAT)
    assert "Only one season was played. The same plan may not be safe again." in text_of(page)


def test_a_what_if_at_its_limit_is_headed_with_the_last_season_played(as_student, game):
    let_bot_play(game, "idle", 2)
    page = send_plan(as_student, branch(game, 2), **REPEAT)
    assert "After season 2 of 20" in text_of(page)
    assert "Season 3" not in text_of(page)


def test_the_news_of_a_drought_reads_as_sentences(as_student, start):
    game = start(droughts_after=0, drought_rainfall=5000.0)
    page = send_plan(as_student, game, follow=True).content.decode()
    assert re.search(r"A drought\.</strong>\s+The work brought [\d.]+ t of maize and [\d,]+ fish\.", page)


def test_the_reports_plan_has_what_was_bought_sold_and_borrowed(as_student, start):
    game = start({"cash": 5000.0, "equipment": ["dragnet"]})
    send_plan(as_student, game, {"buy.seeds": "1", "buy.bednet": "2", "sell.dragnet": "1", "borrow": "500"})
    plan = text_of(as_student.get(reverse("report", args=[game.pk, 1]))).partition("The plan that was played")[2]
    for words in ("Bought High-yield seeds", "Bought Bednet × 2", "Sold Dragnet", "Borrowed 500 CFA"):
        assert words in plan
