import json
from collections import Counter
from itertools import permutations

import pytest
import trueskill
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.lab import Runner, tournament
from engine.lab.cli import main
from engine.lab.contest import Outcome
from engine.lab.fitness import winners
from engine.lab.ladder import League
from engine.lab.ratings import Rating, Ratings
from engine.lab.seating import random_tables

VETERANS = [Rating(31, 2), Rating(22, 6), Rating(25, 4), Rating(22, 6)]


def rounded(ratings):
    return [(round(mu, 3), round(sigma, 3)) for mu, sigma in ratings.ratings]


def rated(table, won):
    ratings = Ratings(4)
    ratings.ratings = list(VETERANS)
    ratings.record(table, won)
    return ratings.ratings


def test_the_known_values():
    ratings = Ratings(2)
    assert rounded(ratings) == [(25.0, 8.333), (25.0, 8.333)]
    ratings.record([0, 1], {0})
    assert rounded(ratings) == [(29.396, 7.171), (20.604, 7.171)]
    ratings.record([1, 0], {0})
    assert rounded(ratings) == [(31.230, 6.523), (18.770, 6.523)]


def test_a_table_is_a_free_for_all_with_the_losers_tied():
    theirs = trueskill.rate([(trueskill.Rating(*VETERANS[at]),) for at in (2, 0, 1, 3)], ranks=[0, 1, 1, 1])
    ours = rated(range(4), {2})
    assert [*ours[2], *ours[0]] == pytest.approx([*theirs[0][0], *theirs[1][0]], abs=0.001)
    assert ours[1] == ours[3] == pytest.approx(tuple(theirs[2][0]), abs=0.02)


@pytest.mark.parametrize("won", [set(), {0}, {1}, {1, 2}])
def test_seats_never_decide_a_rating(won):
    assert len({tuple(rated(table, won)) for table in permutations(range(4))}) == 1


def test_equal_players_do_not_drift():
    ratings = Ratings(8)
    for tables in random_tables(8, 4, range(60), seed=1):
        for table in tables:
            ratings.record(table, {table[0]})  # The first seat always wins.
    assert [rating.mu for rating in ratings.ratings] == pytest.approx([25] * 8, abs=0.7)


def test_a_cut_off_is_nobodys_win():
    cut_off = [(0, Outcome(False, 30)), (1, Outcome(False, 12))]
    assert winners(cut_off, "ending", together=True) == set()
    assert winners(cut_off, "ending", together=False) == winners(cut_off, "score", together=True) == {0}
    ratings = Ratings(2)
    ratings.record([0, 1], set())
    assert rounded(ratings) == [(25.0, 6.458)] * 2


@settings(max_examples=30, derandomize=True)
@given(players=st.integers(2, 40), size=st.integers(2, 6), seed=st.integers(0, 2**64 - 1))
def test_everyone_has_every_seat_equally_often(players, size, seed):
    tables = [table for game in random_tables(players, size, range(7, 7 + size), seed) for table in game]
    by_seat = [Counter(table[seat] for table in tables) for seat in range(size)]
    assert all(seated == by_seat[0] and len(seated) == players for seated in by_seat)
    assert {len(set(table)) for table in tables} == {min(players, size)}


def test_a_ladder_depends_on_the_seed_alone(monkeypatch):
    def ladder(workers):
        bots = ["cooperator", "defector", "random", "joss", "grudger"]
        return tournament("dilemma", bots, 30, trueskill=True, seed=1, workers=workers).as_json()

    whole = ladder(1)
    monkeypatch.setattr(League, "games_in_a_piece", lambda league: 4)
    assert ladder(2) == whole
    first, wins = whole["ranking"][0], {row["bot"]: row["wins"] for row in whole["ranking"]}
    assert (first["bot"], wins["defector"], wins["cooperator"]) == ("defector", first["games"], 0)
    assert [whole["history"]["mu"]["defector"][at] for at in (0, -1)] == [25, first["mu"]]


def test_bots_that_play_alone_are_compared_on_the_same_luck():
    ranking = tournament("village", ["random", "random"], 4, trueskill=True, seed=1, workers=1).ranking()
    assert [(row["rank"], row["wins"], round(row["mu"], 6)) for row in ranking] == [(1, 0, 25)] * 2


def test_a_ladder_that_is_stopped_at_once_is_still_a_report():
    runner = Runner(1)
    runner.cancel()
    ladder = tournament("auction", ["random", "random"], trueskill=True, runner=runner)
    assert "0 games" in str(ladder)
    assert ladder.as_json()["interrupted"]


def test_the_command_draws_the_ratings(tmp_path, capsys):
    plot = tmp_path / "ladder.svg"
    words = ["tournament", "dilemma", "--trueskill", "--games", "4", "--workers", "1", "--json", "--plot"]
    assert main([*words, str(plot)]) == 0
    assert len(json.loads(capsys.readouterr().out)["ranking"]) == 21
    assert "Over time" in plot.read_text(encoding="utf-8")
