import csv
import statistics

import pytest

from engine.lab import LabError, Runner, simulate, tournament
from engine.lab.setup import game_seeds
from engine.registry import get_engine
from engine.table import Table


def miser(view, seat, luck):
    return {"bid": 0}


def spender(view, seat, luck):
    return {"bid": 900_000}


def test_statistics_and_rows_are_those_of_the_games_played_one_by_one(tmp_path):
    village, ends = get_engine("village"), []
    for seed in game_seeds(7, 0, 25).tolist():
        table = Table.begin(village, village.default_state(), seed)
        table.play_out(lambda state, seat: village.bots["random"])
        ends.append((village.ending(table.state, 0), village.rounds(table.state)))
    found = simulate("village", 25, bot="random", seed=7, workers=1, games_csv=tmp_path / "games.csv").as_json()
    with (tmp_path / "games.csv").open() as file:
        assert [(row["outcome"], int(row["turns"])) for row in csv.DictReader(file)] == ends
    turns, died = [turns for ending, turns in ends if ending == "died"], found["outcomes"]["died"]
    assert (found["games"], died["count"], died["fraction"]) == (25, len(turns), len(turns) / 25)
    expected = [min(turns), max(turns), statistics.mean(turns), statistics.stdev(turns)]
    assert [died["turns"][key] for key in ("min", "max", "mean", "stdev")] == pytest.approx(expected)


def test_a_seed_gives_the_same_result_with_any_workers_even_if_a_bot_scribbles_on_its_view():
    def vandal(view, seat, luck):
        view["coefficients"]["highest_bid"] -= 1000
        return {"bid": luck.draw("bid", view["coefficients"]["highest_bid"])}

    runners = [Runner(1), Runner(3), Runner(2, start_method="spawn")]
    one, *others = (simulate("auction", 55, bot=vandal, against="random", seed=3, runner=r).as_json() for r in runners)
    assert others == [one, one]


def test_a_run_without_a_seed_tells_the_one_that_repeats_it():
    first = simulate("auction", 10)
    assert str(simulate("auction", 10, seed=first.as_json()["seed"])) == str(first)


def test_seats_rotate_and_results_are_the_bots_own():
    seats = []

    def watchful(view, seat, luck):
        seats.append(seat)
        return {"bid": 0}

    run = simulate("auction", 13, bot=watchful, opponents=[spender], settings={"lots": 1}, seed=1, workers=1)
    assert (seats.count(0), seats.count(1), run.fraction("won")) == (7, 6, 1)


def test_a_comparison_is_made_on_the_same_luck():
    same = simulate("auction", 20, against="Random", seed=1, workers=1).as_json()["difference"]
    assert (same["fraction"], same["score"]["interval"]) == (0, [0, 0])
    run = simulate("auction", 20, bot=miser, against=spender, seed=1, workers=1).as_json()
    assert run["difference"]["score"]["mean"] == pytest.approx(run["score"]["mean"] - run["against"]["score"]["mean"])
    assert run["difference"]["score"]["interval"][0] > 0


def test_a_trace_has_each_move_of_the_game_that_is_counted():
    run = simulate("auction", bot=spender, trace=True, seed=1)
    [trace] = run.traces
    assert [row[:2] for row in trace.rows] == [(lot, seat) for lot in (1, 2, 3) for seat in (1, 2)]
    assert (trace.title, run.fraction("lost")) == ("Game 1, spender in seat 1: lost, won", 1)


def test_a_tournament_ranks_bots_over_all_seatings():
    one, two = (tournament("auction", [spender, "random", miser], 6, seed=1, workers=n).as_json() for n in (1, 2))
    assert one == two
    assert (one["ranking"][-1]["bot"], [row["games"] for row in one["ranking"]]) == ("spender", [24] * 3)
    assert one["head_to_head"]["miser"]["spender"] == 1 - one["head_to_head"]["spender"]["miser"] == 1


def test_twins_tie_although_the_first_seat_has_an_edge():
    ranking = tournament("auction", [miser, miser], 5, seed=1).as_json()["ranking"]
    assert [(row["rank"], row["bot"], row["points"]) for row in ranking] == [(1, "miser", 0.5), (1, "miser (2)", 0.5)]


@pytest.mark.parametrize("command", [simulate, lambda key, **more: tournament(key, "idle,random", **more)])
def test_a_run_stopped_before_its_first_game_still_reports(command):
    (runner := Runner(1)).cancel()
    report = command("village", runner=runner)
    assert (report.as_json()["games"], report.as_json()["interrupted"]) == (0, True)
    assert "<svg" in report._repr_html_()


def test_a_failed_run_leaves_an_older_file_alone(tmp_path):
    (path := tmp_path / "games.csv").write_text("older")
    with pytest.raises(LabError, match="The bot lambda broke a rule: bid"):
        simulate("auction", 5, bot=lambda view, seat, luck: {"bid": -1}, games_csv=path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["older"]
