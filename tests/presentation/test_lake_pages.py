"""A student alone on the shared lake, among bots."""

import pytest
from django.urls import reverse

from main.access import current_state
from main.models import Job, State
from main.playtests import starting
from main.teaching.states import copy_state
from tests.helpers import (
    address,
    begin,
    form_of,
    let_bot_play,
    ordered_form_of,
    post_in_order,
    run_jobs,
    send_plan,
    text_of,
    variables_of,
)

FETCH = {"route": "forecast", "headers": {"X-Requested-With": "fetch"}}


@pytest.fixture
def village_key():
    return "village-2"


@pytest.fixture
def start(student, course):
    def start(key="governed-lake", variables=None, **coefficients):
        return begin(student, course, f"village-2/{key}", variables=variables, coefficients=coefficients)

    return start


def page(client, game):
    return client.get(game.get_absolute_url())


def fields(client, game):
    return set(form_of(page(client, game))) - {"turn"}


def text_at(client, route, *args):
    response = client.get(reverse(route, args=args))
    assert response.status_code == 200
    return text_of(response)


def test_open_access_asks_only_for_fishing_and_gear_and_shows_no_catches(as_student, start):
    game = start("shared-lake")
    assert fields(as_student, game) == {"hours_fishing"}
    text = text_of(send_plan(as_student, game, {"buy.dragnet": "1"}, follow=True))
    assert "dragnet" in variables_of(game)["equipment"]
    for words in ("Season 2 of 12", "Open access.", "nobody sees what another catches", "The family decided:"):
        assert words in text
    for words in ("Family 2", "Break the quota", "Repeat while quiet", "Seeds and fertilizer last", "copy yours"):
        assert words not in text


def test_a_season_is_a_vote_and_then_a_plan_that_knows_its_result(as_student, start):
    game = start(neighbour_bots=["restrained"])
    assert fields(as_student, game) == {"fishing_limit"}
    assert "Cast your vote" in text_of(page(as_student, game))
    text = text_of(send_plan(as_student, game, {"fishing_limit": "5,000"}, follow=True))
    # (8,400,000 - 6,000,000) fish between 250 households.
    for words in ("Season 1 of 12", "Fishing quota: 9,600 fish . You proposed 5,000 fish.", "End the season"):
        assert words in text
    assert fields(as_student, game) == {"hours_fishing"}
    text = text_of(send_plan(as_student, game, follow=True))
    for words in ("Season 2 of 12", "the quota was 9,600", "Family 5", "Last season", "Cast your vote"):
        assert words in text
    assert form_of(page(as_student, game))["fishing_limit"] == ["5000"]


def test_a_vote_does_not_tell_the_last_seasons_news_again(as_student, start):
    game = start(neighbour_bots=["greedy"])
    let_bot_play(game, "restrained", turns=7)
    notices = dict(game.states.filter(turn__gt=0).values_list("turn", "report__notices"))
    assert [turn for turn in sorted(notices) if notices[turn]] == [2, 4, 6]
    assert "The families have voted" in text_at(as_student, "report", game.pk, 7)
    assert "Season 6" not in text_at(as_student, "history", game.pk)


@pytest.mark.parametrize("typed", ["lots", "-5", "9" * 25])
def test_a_bad_vote_is_kept_and_explained(as_student, start, typed):
    refused = send_plan(as_student, start(), {"fishing_limit": typed})
    assert refused.status_code == 422
    assert form_of(refused)["fishing_limit"] == [typed]
    assert b'id="fault-fishing_limit"' in refused.content


def test_the_forecast_of_a_vote_says_what_the_quota_would_do(as_student, start):
    game = start()
    # 9,600 each leaves half, which regrows by an eighth of the capacity. 20,000 leaves 28%, which regrows to 38%.
    assert "70 → 62% full" in text_of(send_plan(as_student, game, {"fishing_limit": "9600"}, **FETCH))
    too_high = text_of(send_plan(as_student, game, {"fishing_limit": "20000"}, **FETCH))
    assert "Too high a quota" in too_high
    assert "70 → 38% full" in too_high
    assert "No quota" in text_of(send_plan(as_student, game, **FETCH))


@pytest.mark.parametrize(
    ("cash", "told"), [(90_000.0, "The wardens fined you 3 times that"), (0.0, "took all your cash")]
)
def test_a_fine_is_foreseen_and_explained(as_student, start, cash, told):
    game = start(variables={"cash": cash, "fish_stock": 6_250_000.0}, warden_chance=1.0, neighbour_bots=["restrained"])
    send_plan(as_student, game)
    assert "fined" not in text_of(send_plan(as_student, game, {"hours_fishing": "12"}, **FETCH))
    cheating = {"hours_fishing": "12", "exceed_limit": "on"}
    forecast = text_of(send_plan(as_student, game, cheating, **FETCH))
    assert "100% chance of a fine" in forecast
    assert "cannot know their plans" in forecast
    news = text_of(send_plan(as_student, game, cheating, follow=True))
    for text in (news, text_at(as_student, "report", game.pk, 2)):
        assert f"{told}: {round(variables_of(game)['fine']):,} CFA" in text


def test_whole_households_vote_on_tax_and_projects(as_student, start):
    game = start("default", {"village_fund": 200_000.0}, families=3)
    assert fields(as_student, game) == {"fishing_limit", "wood_limit", "tax_rate"}
    ballot = {"tax_rate": "90", "build": "latrines"}
    assert "Left in the fund 50,000 CFA" in text_of(send_plan(as_student, game, ballot, **FETCH))
    text = text_of(send_plan(as_student, game, ballot, follow=True))
    assert "You proposed 90%." in text
    assert {"hours_farming", "hours_water"} < fields(as_student, game)
    assert not fields(as_student, game) & {"fishing_limit", "wood_limit", "tax_rate"}
    assert "if the neighbours" in text_of(send_plan(as_student, game, **FETCH))
    agreed = variables_of(game)["resolution"]["tax_rate"]
    send_plan(as_student, game)
    assert variables_of(game)["agreed_tax_rate"] == agreed < 90


def test_the_ending_and_the_debrief_tell_of_the_lake_and_the_bots(as_student, start):
    game = start(game_length=4, neighbour_bots=["greedy"], commons_rule="quota")
    let_bot_play(game, "restrained")
    debrief = text_at(as_student, "debrief", game.pk)
    for text in (debrief, text_at(as_student, "report", game.pk, 8)):
        assert "the cost of an emptier lake falls on everyone" in text
        assert "Family 5. Greedy" in text
        assert "room to do better" not in text
    assert b"y=lake_full" in as_student.get(reverse("debrief", args=[game.pk])).content
    assert "Voted (fishing quota: 9,600 fish)" in debrief


@pytest.mark.parametrize(("turn", "asked"), [(3, "fishing_limit"), (4, "hours_fishing")])
def test_a_what_if_can_begin_at_either_stage(as_student, start, turn, asked):
    let_bot_play(game := start(game_length=2), "restrained")
    form = form_of(as_student.post(reverse("what_if", args=[game.pk]), {"turn": turn}, follow=True))
    played = game.states.get(turn=turn).moves[0]["decisions"]
    assert form[asked] == [str(played[asked])]


@pytest.mark.parametrize("key", ["shared-lake", "governed-lake"])
def test_the_editor_names_the_rules_and_saves_a_lake_unchanged(as_teacher, course, key):
    state = copy_state(course, State.objects.get(key=f"village-2/{key}"))
    editor = as_teacher.get(url := reverse("view_state", args=[course.pk, state.pk]))
    assert "A voted quota, with wardens and fines" in text_of(editor)
    assert post_in_order(as_teacher, url, ordered_form_of(editor, "editor")).status_code == 302
    assert State.objects.get(pk=state.pk).data == state.data


def test_test_play_steps_through_votes_and_seasons(as_teacher, course, monkeypatch):
    monkeypatch.setattr(starting, "GAMES", 2)
    as_teacher.post(reverse("start_playtest", args=[course.pk, State.objects.get(key="village-2/governed-lake").pk]))
    run_jobs()
    job = Job.objects.get()
    assert (job.status, job.failure) == ("done", "")
    assert as_teacher.get(address("playtest", job)).status_code == 200
    for turn, words in [(0, "70% full"), (1, "The families have voted"), (2, "Family 5"), (99, "The lake ended")]:
        assert words in text_of(as_teacher.get(address("playtest_game", job), {"turn": turn}))


def test_a_family_that_dies_out_gets_its_ending_while_the_bots_play_on(as_student, start):
    game = start("default", families=3, commons_rule="public", projects=[], game_length=8)
    while not game.finished:
        ending = send_plan(as_student, game, {"hours_water": "0"}, follow=True)
        game.refresh_from_db()
    assert current_state(game).data["variables"]["families_out"] == [0]
    for words in ("Nobody in the family is left.", "died from thirst", "Its neighbours played on to season 8."):
        assert words in text_of(ending)
    assert "died from thirst" in text_at(as_student, "debrief", game.pk)
