"""The dilemma in pairs, against the library's own matches."""

import random

import pytest

from engine.dilemma import STRATEGIES, D, Payoffs, match
from engine.dilemma.pairs.resemblance import FEWEST_MOVES, resemblance
from engine.dilemma.pairs.rules import partner_of
from engine.dilemma.pairs.variables import TABLE_SIZES
from engine.logic import check_starting_state
from engine.registry import get_engine
from engine.table import Table

PAIRS, DILEMMA = get_engine("pairs"), get_engine("dilemma")
WITHOUT_LUCK = sorted(STRATEGIES.keys() - {"random", "generous-tit-for-tat", "joss", "extortioner"})
NOISY = {"turns": 3, "continuation": 0.6, "noise": 0.2}


def begun(seats, seed=0, matches=4, **coefficients):
    start = PAIRS.seated(PAIRS.default_state(), seats)
    start["variables"]["match_count"] = matches
    start["coefficients"] |= coefficients
    return Table.begin(PAIRS, start, seed)


def played(bots, seed=0, **terms):
    table = begun(len(bots), seed, **terms)
    table.play_out(lambda state, seat: PAIRS.bots[bots[seat]])
    return table


def seen(table, seat):
    return PAIRS.view(table.state, seat)["variables"]


def play_turn(table, moves):
    for seat, move in enumerate(moves):
        table.submit(seat, {"move": {"C": "cooperate", "D": "defect"}[move]})


@pytest.mark.parametrize("seats", TABLE_SIZES)
def test_everyone_meets_everyone_else_before_any_two_meet_again(seats):
    circle = random.Random(seats).sample(range(seats), seats)
    for seat in circle:
        met = [partner_of(seat, number, circle) for number in range(2 * (seats - 1))]
        assert sorted(met[: seats - 1]) == sorted(met[seats - 1 :]) == sorted(set(circle) - {seat})
        assert {partner_of(other, number, circle) for number, other in enumerate(met)} == {seat}


@pytest.mark.parametrize("seed", range(12))
def test_each_match_is_the_one_that_the_library_plays(seed):
    bots = random.Random(seed).sample(WITHOUT_LUCK, TABLE_SIZES[seed % 4])
    table = played(bots, seed, turns=4, continuation=0.5, temptation=9, sucker=-1)
    for seat, bot in enumerate(bots):
        v, points = seen(table, seat), 0
        for ours, partner in zip(v["matches"], v["partners"], strict=True):
            theirs = match(STRATEGIES[bot], STRATEGIES[bots[partner["seat"]]], turns=len(ours["mine"]))
            assert (ours["mine"], ours["theirs"]) == ("".join(theirs.a), "".join(theirs.b))
            points += theirs.scores(Payoffs(temptation=9, sucker=-1))[0]
        assert PAIRS.result(table.state, seat).score == points


@pytest.mark.parametrize("seed", range(6))
def test_the_two_extremes_are_what_such_tables_score_with_the_same_luck(seed):
    table, nice, nasty = (played([bot] * 4, seed, **NOISY) for bot in ("random", "cooperator", "defector"))
    for seat in range(4):
        v = seen(table, seat)
        assert (v["all_cooperate_points"], v["all_defect_points"]) == (
            seen(nice, seat)["points"],
            seen(nasty, seat)["points"],
        )
        assert (PAIRS.ending(nice.state, seat), PAIRS.ending(nasty.state, seat)) == ("trust", "distrust")


def test_noise_and_hidden_length_come_at_their_rates_and_each_seat_slips_alone():
    tables = [played(["cooperator"] * 2, seed, matches=10, **NOISY) for seed in range(20)]
    matches = [one for table in tables for one in seen(table, 0)["matches"]]
    turns = [pair for one in matches for pair in zip(one["mine"], one["theirs"], strict=True)]
    assert min(len(one["mine"]) for one in matches) == 3
    assert len(turns) / len(matches) == pytest.approx(3 + 0.6 / 0.4, abs=0.4)
    assert sum(mine == D for mine, _theirs in turns) / len(turns) == pytest.approx(0.2, abs=0.04)
    assert turns.count((D, D)) / len(turns) == pytest.approx(0.2**2, abs=0.02)


def test_a_view_does_not_depend_on_other_pairs_or_on_a_waiting_move():
    views = []
    for others in "CD":
        table = begun(6)
        partner = partner_of(0, 0, table.state["variables"]["circle"])
        play_turn(table, ["C" if seat in (0, partner) else others for seat in range(6)])
        table.submit(partner, {"move": {"C": "cooperate", "D": "defect"}[others]})
        views.append(seen(table, 0))
    assert views[0] == views[1]
    assert (views[0]["partners"], views[0].keys() & {"circle", "sides"}) == ([], set())


def test_a_partners_accident_looks_like_a_choice_until_the_end():
    accident, choice = begun(2, turns=2, matches=1, noise=1), begun(2, turns=2, matches=1)
    play_turn(accident, "DC")
    play_turn(choice, "CD")
    assert seen(accident, 0)["matches"][0] | {"meant": "C"} == seen(choice, 0)["matches"][0]
    play_turn(accident, "DC")
    assert seen(accident, 0)["partners"] == [{"seat": 1, "meant": "CC"}]


@pytest.mark.parametrize(("turns", "lengths"), [(0, [0]), (1, [1]), (2, [2]), (3, [2, 1])])
def test_a_game_that_is_stopped_keeps_only_the_matches_that_began(turns, lengths):
    table = begun(4, turns=2)
    for _turn in range(turns):
        play_turn(table, "CCCD")
    series, table.state = PAIRS.table_series(table.state), PAIRS.stopped(table.state)
    assert table.finished
    assert [len(one["mine"]) for one in seen(table, 0)["matches"]] == lengths
    expected = {"cooperating": 75, "pairs_cooperating": 50, "mean_payoff": (3 + 3 + 0 + 5) / 4} if turns else {}
    assert PAIRS.table_series(table.state) == series == expected


@pytest.mark.parametrize("scenario", DILEMMA.scenarios, ids=lambda scenario: scenario.key)
def test_a_dilemmas_start_keeps_its_terms_with_a_new_partner_for_each_opponent(scenario):
    alone = DILEMMA.starting_state(scenario)
    name, start = DILEMMA.together(alone)
    assert (type(get_engine(name)), check_starting_state(PAIRS, start)) == (type(PAIRS), {})
    assert start["coefficients"] == alone["coefficients"]
    assert PAIRS.seats(start) > start["variables"]["match_count"] == len(alone["variables"]["opponents"])


@pytest.mark.parametrize("name", WITHOUT_LUCK)
def test_a_strategy_resembles_itself_even_under_noise(name):
    found = resemblance(seen(played([name, "random"], turns=20, noise=0.1), 0)["matches"])
    assert (found.moves, found.agreement[name], found.closest) == (80, 1, [name])


def test_a_player_who_was_never_betrayed_resembles_every_nice_strategy():
    found = resemblance(seen(played(["grudger", "cooperator"]), 0)["matches"])
    assert {"cooperator", "tit-for-tat", "grudger"} <= set(found.closest)
    assert (found.never_met, found.agreement["defector"], found.agreement["joss"]) == (D, 0, pytest.approx(0.91))


def test_coin_tosses_resemble_nothing_and_a_few_moves_tell_nothing():
    matches = seen(played(["random", "random"], turns=20), 0)["matches"]
    assert not resemblance(matches).is_close
    assert resemblance(matches, own_turns=range(1, FEWEST_MOVES)) == (FEWEST_MOVES - 1, {}, None)
