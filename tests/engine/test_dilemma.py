"""The library, and the series that a student plays."""

import csv
import json
import pickle
from functools import partial
from itertools import pairwise
from pathlib import Path

import pytest

from engine import events
from engine.dilemma import (
    STRATEGIES,
    C,
    Chance,
    D,
    Machine,
    MemoryOne,
    Payoffs,
    describe,
    extortion,
    history,
    match,
    round_robin,
)
from engine.dilemma.strategies import cooperator, defector, tit_for_tat
from engine.events_file import read_events
from engine.logic import check_starting_state
from engine.registry import get_engine
from engine.table import Table
from tests.helpers import state_with

ENGINE = get_engine("dilemma")
REFERENCE = Path(__file__).parent.parent / "data" / "dilemma" / "reference-matches.csv"


def start_with(opponents, shuffled=False, **coefficients):
    return state_with(ENGINE, {"opponents": opponents, "shuffled": shuffled}, **coefficients)


def states_of(start, bot, seed=0):
    table = Table.begin(ENGINE, start, seed)
    states = [table.state]
    while not table.finished:
        table.move_bot(0, ENGINE.bots[bot])
        states.append(table.state)
    return states


def test_every_reference_match_is_reproduced():
    rows = list(csv.reader(REFERENCE.read_text().splitlines()))[1:]
    played = round_robin({row[0]: STRATEGIES[row[0]] for row in rows})
    assert len(rows) == 256
    for a, b, *expected in rows:
        one = played[a, b]
        assert [*one.scores(), one.a.count(C), one.b.count(C)] == [int(number) for number in expected], (a, b)


def test_tit_for_tat_depends_on_its_opening():
    nice, nasty = tit_for_tat, partial(tit_for_tat, opening=D)
    assert match(nice, nice, 4) == (history("CCCC"), history("CCCC"))
    assert match(nasty, nasty, 4) == (history("DDDD"), history("DDDD"))
    assert match(nice, nasty, 4) == (history("CDCD"), history("DCDC"))


def test_scoring_is_a_later_step():
    assert match(tit_for_tat, defector, 3).scores(Payoffs(punishment=2, temptation=7, sucker=-1)) == (3, 11)


@pytest.mark.parametrize(
    ("name", "opponent", "share"),
    [
        ("random", cooperator, 0.5),
        ("joss", cooperator, 0.9),
        ("joss", defector, 0),
        ("generous-tit-for-tat", defector, 1 / 3),
    ],
)
def test_random_strategies_cooperate_as_often_as_they_say(name, opponent, share):
    assert match(STRATEGIES[name], opponent, 2000).a.count(C) / 2000 == pytest.approx(share, abs=0.03)


@pytest.mark.parametrize("payoffs", [Payoffs(), Payoffs(reward=4, punishment=0, temptation=6, sucker=-3)])
def test_extortion_takes_its_share_under_any_payoffs(payoffs):
    played = match(extortion(3, payoffs), MemoryOne(0.9, 0.8, 0.7, 0.6), 5000)
    its_gain, my_gain = (points / 5000 - payoffs.punishment for points in played.scores(payoffs))
    assert its_gain / 3 == pytest.approx(my_gain, abs=0.1)
    assert my_gain > 0.3


def test_noise_flips_each_side_apart():
    a, b = match(cooperator, cooperator, 2000, noise=0.2)
    assert (a.count(D) / 2000, b.count(D) / 2000) == pytest.approx((0.2, 0.2), abs=0.03)
    assert a != b


def test_a_random_length_has_the_geometric_mean():
    lengths = [len(match(cooperator, cooperator, 3, continuation=0.75, seed=seed).a) for seed in range(1000)]
    assert (min(lengths), sum(lengths) / 1000) == (3, pytest.approx(6, abs=0.3))


def test_every_strategy_has_a_sentence_and_survives_pickling():
    for strategy in STRATEGIES.values():
        assert describe(strategy).endswith(".")
        assert pickle.loads(pickle.dumps(strategy)) == strategy


@pytest.mark.parametrize(
    ("mistake", "reason"),
    [
        (lambda: match(lambda mine, theirs: True, cooperator), "must answer C, D or a Chance"),
        (lambda: match(cooperator, cooperator, noise=5), "from 0 to 1"),
        (lambda: MemoryOne(1, 0, 2, 0), "from 0 to 1"),
        (lambda: Chance(float("nan")), "from 0 to 1"),
        (lambda: Machine((C, 0, 1)), "from 0 to 0"),
        (lambda: Machine((1, 0, 0)), "must play C, D"),
        (lambda: extortion(2, Payoffs(temptation=2)), "temptation > reward"),
    ],
)
def test_a_mistake_is_explained(mistake, reason):
    with pytest.raises(ValueError, match=reason):
        mistake()


@pytest.mark.parametrize(
    ("bot", "points", "ending"), [("defector", 30, "ahead"), ("grudger", 19, "level"), ("cooperator", 15, "behind")]
)
def test_a_series_ends_in_a_comparison_with_tit_for_tat(bot, points, ending):
    opponents = ["cooperator", "defector"]
    last = states_of(start_with(opponents, turns=5), bot)[-1]
    result, shown = ENGINE.result(last, 0), ENGINE.view(last, 0)["variables"]
    assert (result.score, shown["points"], result.ending) == (points, points, ending)
    assert [secret["opponent"] for secret in shown["secrets"]] == opponents


@pytest.mark.parametrize("seed", range(5))
def test_the_comparison_is_what_tit_for_tat_really_scores_with_that_luck(seed):
    start = start_with(["joss", "random", "surprise"], shuffled=True, turns=4, noise=0.2, continuation=0.7)
    mine, its = (states_of(start, bot, seed)[-1]["variables"] for bot in ("random", "tit-for-tat"))
    assert mine["tit_for_tat_points"] == its["points"]
    assert [secret["tit_for_tat_moves"] for secret in mine["secrets"]] == [one["mine"] for one in its["matches"]]
    assert [secret["turns"] for secret in mine["secrets"]] == [len(one["mine"]) for one in mine["matches"]]


def test_surprises_and_shuffles_vary_and_repeat_nobody():
    start = start_with(["grudger", "surprise", "surprise"], shuffled=True)
    games = [Table.begin(ENGINE, start, seed).state["variables"]["secrets"] for seed in range(150)]
    line_ups = [[secret["opponent"] for secret in secrets] for secrets in games]
    assert {len(set(names)) for names in line_ups} == {3}
    assert {names.index("grudger") for names in line_ups} == {0, 1, 2}
    assert {name for names in line_ups for name in names} == set(STRATEGIES)


def everything_shown(state):
    view = ENGINE.view(state, 0)
    return [view, ENGINE.length(view), ENGINE.series(view), ENGINE.marks(view), ENGINE.score_parts(view, 0)]


def test_opponents_that_have_played_alike_look_alike_until_the_end():
    one, other = (states_of(start_with([name] * 2), "defector") for name in ("defector", "suspicious-tit-for-tat"))
    assert list(map(everything_shown, one[:-1])) == list(map(everything_shown, other[:-1]))
    assert everything_shown(one[-1]) != everything_shown(other[-1])
    assert set(ENGINE.default_state()["variables"]["opponents"]) == {"surprise"}


def test_matches_of_different_lengths_look_alike_until_the_shorter_ends():
    start = start_with(["cooperator"], turns=2, continuation=0.8)
    games = sorted((states_of(start, "cooperator", seed) for seed in range(8)), key=len)
    assert len(games[0]) < len(games[-1])
    for game in games:
        assert list(map(everything_shown, game[:-1])) == list(map(everything_shown, games[-1][: len(game) - 1]))


@pytest.mark.parametrize("scenario", ENGINE.scenarios, ids=lambda scenario: scenario.key)
def test_no_scenario_names_an_opponent_or_fails_an_event(scenario):
    shape, scopes = ENGINE.state_shape, ENGINE.event_scopes
    compiled = [events.CompiledEvent(one, shape, scopes) for one in read_events(ENGINE.events_file.read_text(), ENGINE)]
    views = [ENGINE.view(state, 0) for state in states_of(ENGINE.starting_state(scenario), "random")[:-1]]
    reports = [events.report(compiled, before, after) for before, after in pairwise(views)]
    assert not any(report["failures"] for report in reports)
    assert "Match over" in {notice["name"] for report in reports for notice in report["notices"]}
    shown = json.dumps([scenario.key, scenario.name, scenario.description, views, reports]).lower().replace("-", " ")
    assert [name for name in scenario.variables.get("opponents", ()) if name.replace("-", " ") in shown] == []


def test_a_game_under_way_is_a_starting_state_only_once_restarted():
    under_way = states_of(ENGINE.default_state(), "defector")[3]
    assert "variables.matches" in check_starting_state(ENGINE, under_way)
    assert ENGINE.restart(under_way) == ENGINE.default_state()
