"""Playing through the village's form."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.logic import IllegalDecision
from engine.table import Table
from main.access import current_state
from main.models import Event, State, Variable
from main.playing import play_turn
from main.presentation.village.posted import as_typed
from tests.helpers import begin, controls_of, form_of, let_bot_play, send_plan, text_of, variables_of

FETCH = {"route": "forecast", "headers": {"X-Requested-With": "fetch"}}


def invalid_fields(response):
    return {control["name"] for control in controls_of(response) if control.get("aria-invalid")}


@pytest.mark.parametrize("village_key", ["village-1", "village-2"])
def test_a_turn_can_be_answered_with_the_page_that_it_leads_to(as_student, game):
    form, address = form_of(as_student.get(game.get_absolute_url())), reverse("submit_turn", args=[game.pk]) + "?next"
    answer = as_student.post(address, form)
    fetched = as_student.get(game.get_absolute_url())
    assert (answer.status_code, text_of(answer), form_of(answer)) == (200, text_of(fetched), form_of(fetched))
    assert (as_student.post(address, form).url, game.states.count()) == (game.get_absolute_url(), 2)


def test_a_turn_stores_its_state_decisions_report_series_and_summary(as_student, game):
    response = send_plan(as_student, game, {"hours_fishing": "4", "family_plan.0.doctor": "on", "borrow": "1,200"})

    assert response.url == game.get_absolute_url()
    state, variables = game.states.get(turn=1), variables_of(game)
    assert (variables["hours_fishing"], variables["doctor_spending"], variables["loan_balance"]) == (4, 300, 1200)
    assert [(move["seat"], move["decisions"]["borrow"]) for move in state.moves] == [(0, 1200)]
    assert "A loan taken" in [notice["name"] for notice in state.report["notices"]]
    assert (state.series["cash"], state.series["health/Kodjo"]) == (variables["cash"], variables["people"][0]["health"])
    assert (game.turn, game.rounds, game.score, game.finished) == (1, 1, variables["score"], False)


def test_a_whole_game_through_the_form_equals_the_engines_and_every_page_opens(as_student, game):
    engine = game.configuration.engine
    table = Table.begin(engine, engine.default_state(), game.seed)
    while not table.finished:
        table.move_bot(0, engine.bots["steward"])
        form = as_typed(table.moves[-1]["decisions"]) | {"turn": table.steps - 1}
        offered = {control["name"] for control in controls_of(as_student.get(game.get_absolute_url()))}
        assert {name for name in form if "daily_calories" not in name} <= offered
        assert as_student.post(reverse("submit_turn", args=[game.pk]), form, follow=True).status_code == 200

    assert variables_of(game) == table.state["variables"]
    assert (game.ending, game.turn, game.states.count()) == ("survived", 100, 101)


def test_the_untouched_form_is_always_legal(as_student, game):
    while not game.finished:
        assert (response := send_plan(as_student, game)).status_code == 302
        game.refresh_from_db()
    assert (game.ending, response.url) == ("died", reverse("report", args=[game.pk, game.turn]))


def test_every_fault_is_shown_at_its_field_with_the_form_as_typed(as_student, game):
    typed = {
        "hours_farming": "ten",
        "family_plan.1.hours": "13",
        "family_plan.0.doctor": "on",
        "tax_rate": "101",
        "cotton_plots": "5",
        "borrow": "1.200",
        "buy.bednet": "-1",
        "wood_limit": "<b>7</b>",
        "fishing_limit": "55",
    }
    sent = form_of(as_student.get(game.get_absolute_url())) | {name: [text] for name, text in typed.items()}
    response = as_student.post(reverse("submit_turn", args=[game.pk]), sent)

    assert response.status_code == 422
    assert form_of(response) == sent
    assert invalid_fields(response) == typed.keys() - {"family_plan.0.doctor", "fishing_limit"}
    assert "Fatou can work at most 12 hours" in text_of(response)
    assert b"<b>7" not in response.content
    assert game.states.count() == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"hours_water": ""}, "Enter a number"),
        ({"hours_water": ["1", "2"]}, "Must be a whole number"),
        ({"hours_water": "7"}, "The tasks take 25 hours a day"),
        ({"borrow": "9" * 5000}, "Must be a whole number"),
        ({"buy.boat": "1"}, "158,900 CFA more than the family can pay"),
        ({"buy.gold": "1"}, "“gold” is not one of"),
        ({"sell.boat": "1"}, "no boat to sell"),
        ({"build": "road"}, "the village fund holds 0 CFA"),
        ({"try_for_child": "on"}, "Fatou is 15"),
        ({"food_to_buy": "3"}, "has enough food"),
        ({"family_plan.0.name": "Nobody"}, "is called “Nobody”"),
        ({"family_plan.0.health": "100"}, "“health” cannot be set here"),
        ({"family_plan.7.hours": "1"}, "This is missing"),
        ({"family_plan": "x"}, "Must be a list"),
        ({"cash": "1000000"}, "“cash” cannot be set here"),
        ({"buy.0.item": "boat"}, "cannot be set here"),
        ({"turn": "first"}, "did not say which turn"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_submission_is_refused_with_its_reason(as_student, game, changes, message):
    response = send_plan(as_student, game, changes)
    assert response.status_code == 422
    assert message in text_of(response)
    assert game.states.count() == 1


NAMES = "turn hours_wood borrow build buy sell buy.bednet buy.0.item family_plan family_plan.0.name family_plan.x.hours"
NAMES += " family_plan.0.hours family_plan.5.school family_plan.1.daily_calories try_for_child build.0 . <"


@settings(max_examples=120)
@given(
    st.dictionaries(
        st.sampled_from(NAMES.split()),
        st.lists(st.sampled_from(["0", "on", "road"]) | st.text(max_size=4), max_size=2),
        max_size=4,
    )
)
def test_any_form_gets_an_answer_and_no_error_page(as_student, game, changes):
    assert send_plan(as_student, game, changes, route="forecast").status_code in (200, 302, 422)


@pytest.mark.parametrize("village_key", ["village-1", "village-2"])
def test_blank_rations_share_what_the_others_leave(as_student, student, course, village_key):
    people = 2 if village_key == "village-1" else 4
    store = people * 2000 * 180 - 100 * 1800.0
    game = begin(student, course, f"{village_key}/default", variables={"food_store": store})
    send_plan(as_student, game, {"food_to_buy": "100", "family_plan.0.daily_calories": "1,700"})
    eaten = [ledger["eaten"] / 180 for ledger in variables_of(game)["health_ledgers"]]
    assert eaten == {2: [1700, 2300], 4: [1700, 2100, 2100, 2100]}[people]


def test_a_form_sent_again_plays_nothing_and_says_so(as_student, game):
    form, url = form_of(as_student.get(game.get_absolute_url())), reverse("submit_turn", args=[game.pk])
    as_student.post(url, form)
    send_plan(as_student, game)

    again = as_student.post(url, form | {"hours_fishing": "nonsense"}, follow=True)
    ahead = as_student.post(url, form | {"turn": "9"}, follow=True)

    assert again.redirect_chain == [(game.get_absolute_url(), 302)]
    assert "played already" in text_of(again)
    assert "not for this turn" in text_of(ahead)
    assert game.states.count() == 3


def test_a_post_after_the_end_plays_nothing(as_student, game):
    let_bot_play(game, "idle")
    response = as_student.post(reverse("submit_turn", args=[game.pk]), {"turn": game.turn}, follow=True)
    assert "This game is over" in text_of(response)
    assert game.states.count() == game.turn + 1


def test_simultaneous_posts_play_one_season(transactional_db, client_of, student, game):
    def post(client):
        try:
            return client.post(reverse("submit_turn", args=[game.pk]), {"turn": 0}).url
        finally:
            connection.close()

    clients = [client_of(student) for _ in range(12)]
    with ThreadPoolExecutor(len(clients)) as pool:
        assert set(pool.map(post, clients)) == {game.get_absolute_url()}
    assert list(game.states.order_by("turn").values_list("turn", flat=True)) == [0, 1]


def test_a_turn_cannot_be_changed(game):
    with pytest.raises(ValueError, match="cannot be changed"):
        game.states.get().save()


def test_a_damaged_state_is_not_played_and_keeps_the_plan(as_student, game):
    data = current_state(game).data
    data["variables"]["cash"] = 1e300
    game.states.update(data=data)
    response = send_plan(as_student, game, {"tax_rate": "12"})
    assert (response.status_code, form_of(response)["tax_rate"], game.states.count()) == (422, ["12"], 1)


def test_decisions_outside_the_user_input_leave_the_form_and_are_refused(as_student, student, course, game):
    game.user_input.variables.remove(*Variable.objects.filter(name__in=["tax_rate", "family_plan", "buy"]))
    narrow = begin(student, course)

    assert not [name for name in form_of(as_student.get(narrow.get_absolute_url())) if re.match("tax|family|buy", name)]
    assert "“tax_rate” cannot be set here" in text_of(send_plan(as_student, narrow, {"tax_rate": "5"}))
    with pytest.raises(IllegalDecision):
        play_turn(current_state(narrow), 0, {"buy": []})
    assert send_plan(as_student, narrow).status_code == 302
    assert send_plan(as_student, game, {"tax_rate": "5"}).status_code == 302


def test_a_game_keeps_the_events_that_it_began_with(as_student, student, course, game):
    Event.objects.update(enabled=False)
    Event.objects.filter(name="Drought").update(enabled=True, condition="True", message="<i>New</i> words")
    later = begin(student, course)

    assert "New" not in text_of(send_plan(as_student, game, follow=True))
    page = send_plan(as_student, later, follow=True)
    assert b"&lt;i&gt;New&lt;/i&gt; words" in page.content
    assert page.content.count(b'<details class="notice ') == 1


def test_each_decisions_help_links_to_a_page_of_equations(as_student, game):
    links = set(re.findall(r'href="([^"]*/equations/[^"]*)"', as_student.get(game.get_absolute_url()).content.decode()))
    assert len(links) > 14
    assert {as_student.get(link).status_code for link in links} == {200}


def test_the_forecast_stores_nothing_and_warns_of_death(as_student, game):
    safe, deadly = send_plan(as_student, game, **FETCH), send_plan(as_student, game, {"hours_water": "0"}, **FETCH)
    assert b"data-danger" not in safe.content
    assert b"data-danger" in deadly.content
    assert "thirst" in text_of(deadly)
    assert "Must be a whole number" in text_of(send_plan(as_student, game, {"borrow": "x"}, **FETCH))
    assert State.objects.filter(game=game).count() == 1


def test_a_turn_that_asks_first_holds_back_only_a_risky_plan(as_student, game):
    ask = {"query_params": {"ask_if_risky": ""}}
    held_back = send_plan(as_student, game, {"hours_water": "0"}, **ask)
    assert (held_back.status_code, form_of(held_back)["hours_water"]) == (200, ["0"])
    assert b"data-danger" in held_back.content
    assert invalid_fields(send_plan(as_student, game, {"borrow": "x"}, **ask)) == {"borrow"}
    assert variables_of(game)["seasons_played"] == 0
    for _repeat in range(2):
        assert send_plan(as_student, game, {"turn": "0"}, **ask).url == game.get_absolute_url()
    assert variables_of(game)["seasons_played"] == 1


def test_the_forecast_depends_on_the_plan_and_not_on_the_games_luck(as_student, student, course):
    games = [begin(student, course, seed=seed) for seed in (1, 2, 3)]
    (same,) = {send_plan(as_student, game, **FETCH).content for game in games}
    assert send_plan(as_student, games[0], {"hours_fishing": "5"}, **FETCH).content != same


@pytest.mark.parametrize("turn", [5, 95])
def test_a_turn_and_the_game_page_take_few_queries(as_student, game, turn, django_assert_max_num_queries):
    let_bot_play(game, "steward", turn)
    with django_assert_max_num_queries(4):
        form = form_of(as_student.get(game.get_absolute_url()))
    with django_assert_max_num_queries(8):
        assert as_student.post(reverse("submit_turn", args=[game.pk]), form).status_code == 302
    assert variables_of(game)["seasons_played"] == turn + 1
