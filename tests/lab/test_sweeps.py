import csv
import io
import json
import statistics
import sys
from types import SimpleNamespace

import cloudpickle
import numpy as np
import pytest

from engine.lab import LabError, Runner, analyze, evolve, simulate, tournament
from engine.lab.cli import main
from engine.lab.setup import game_seeds
from engine.lab.statistics import student_t
from engine.lab.swept_values import read_values
from engine.registry import engines, get_engine, name_of
from engine.table import Table

SHORT = {"settings": {"game_length": 4}, "seed": 1, "workers": 1}


def rows_of(file):
    return list(csv.DictReader(io.StringIO(file.getvalue())))


def test_differences_are_those_of_separate_runs_paired_game_by_game():
    def scores(cash):
        simulate(
            "village@2", 25, **SHORT | {"settings": {"game_length": 4, "cash": cash}}, games_csv=(file := io.StringIO())
        )
        return [float(row["score"]) for row in rows_of(file)]

    poor, rich = scores(0), scores(9000)
    gaps = [one - other for one, other in zip(rich, poor, strict=True)]
    mean, margin = statistics.mean(gaps), student_t(24) * statistics.stdev(gaps) / 5
    first, second = simulate("village@2", 25, sweep={"cash": np.array([0, 9000])}, **SHORT).treatments
    assert (first.difference().mean, second.values) == (None, {"cash": 9000})
    assert second.estimate().mean == pytest.approx(statistics.mean(rich))
    assert second.difference().numbers() == pytest.approx([mean, mean - margin, mean + margin])


def test_an_ending_is_compared_as_two_bots_are():
    shared = {"seed": 2, "workers": 1, "settings": {"game_length": 6}}
    plain = simulate("village@2", 30, bot="random", against="idle", **shared).as_json()["difference"]
    swept = simulate("village@2", 30, bot="idle", against="random", outcome="survived", **shared)
    assert plain["only_bot"] + plain["only_against"] > 0
    assert swept.treatments[1].difference().numbers() == pytest.approx([plain["fraction"], *plain["interval"]])


@pytest.mark.parametrize("engine", engines(), ids=name_of)
def test_recording_plays_the_same_games_and_gives_each_round_once(engine):
    plain, games, rounds = io.StringIO(), io.StringIO(), io.StringIO()
    short = {name: 12 for name in ("game_length", "turn_limit") if name in engine.default_state()["coefficients"]}
    shared = {"settings": short, "seed": 4, "workers": 1}
    simulate(engine, 3, games_csv=plain, **shared)
    simulate(engine, 3, record="score", games_csv=games, rounds_csv=rounds, **shared)
    assert games.getvalue() == plain.getvalue()
    for game in rows_of(games):
        own = [row for row in rows_of(rounds) if row["game"] == game["game"]]
        assert [int(row["round"]) for row in own] == list(range(1, int(game["turns"]) + 1))
        assert float(own[-1]["score"]) == float(game["score"])


@pytest.mark.parametrize("scenario", ["trap", "governed-lake"])
def test_recorded_series_are_those_of_the_bots_own_seat(scenario):
    engine, names, file = get_engine("village", 2), ["cash", "drought", "lake_full", "health/Fatou"], io.StringIO()
    simulate(
        engine,
        2,
        bot="steward",
        opponents=["greedy"] * (scenario != "trap"),
        state=scenario,
        record=names,
        rounds_csv=file,
        **SHORT,
    )
    start = engine.starting_state(next(one for one in engine.scenarios if one.key == scenario))
    start["coefficients"]["game_length"] = 4
    table, seat, expected = Table.begin(engine, start, int(game_seeds(1, 1, 1)[0])), 1 % engine.seats(start), {}
    while not table.finished:
        mover = engine.to_move(table.state)[0]
        table.move_bot(mover, engine.bots["steward" if mover == seat else "greedy"])
        view = engine.view(table.state, seat)
        expected.setdefault(engine.rounds(view), [engine.series(view)[name] for name in names])
    assert [[float(row[name]) for name in names] for row in rows_of(file)[4:]] == [expected[n] for n in (1, 2, 3, 4)]


def test_a_series_that_is_named_after_a_seat_can_follow_the_bot_round_the_table():
    colours, file = ["territories/Red", "territories/Blue", "territories/Green"], io.StringIO()
    simulate("risk", 3, state="short", record=["territories/own", *colours], rounds_csv=file, seed=1, workers=1)
    rows = rows_of(file)
    assert {row["game"] for row in rows} == {"1", "2", "3"}
    assert [row["territories/own"] for row in rows] == [row[colours[int(row["game"]) - 1]] for row in rows]


def test_the_dilemmas_strangers_are_swept_under_the_name_that_the_refusal_gives():
    with pytest.raises(LabError, match=r"use “variables\.opponents”"):
        simulate("dilemma", 1, sweep={"opponents": "defector,grudger"}, workers=1)
    run = simulate("dilemma", 1, sweep={"variables.opponents": "defector,grudger"}, workers=1)
    assert [one.estimate().mean for one in run.treatments] == [0 + 9 * 1, 10 * 3]


@pytest.mark.parametrize(
    ("outcome", "of"), [("cards_in_deck", "last"), ("cards_in_deck:mean", "mean"), ("cards_in_deck:total", "sum")]
)
def test_a_series_as_the_outcome_agrees_with_pandas_on_games_of_any_length(outcome, of):
    import pandas

    run = simulate(
        "mod10",
        23,
        sweep={"turn_limit": [60, 150]},
        outcome=outcome,
        rounds_csv=(file := io.StringIO()),
        seed=1,
        workers=1,
    )
    rounds = pandas.read_csv(io.StringIO(file.getvalue()))
    games = rounds.groupby(["game", "turn_limit"])["cards_in_deck"].agg(of).unstack()
    assert run.to_frame()["Mean"].tolist() == pytest.approx(games.mean().tolist())
    assert run.to_frame()["Difference"][1] == pytest.approx((games[150] - games[60]).mean())
    by_round = rounds.groupby(["turn_limit", "round"])["cards_in_deck"]
    assert run.to_frame("Rounds")["Mean"].tolist() == pytest.approx(by_round.mean().tolist())
    assert run.to_frame("Rounds")["Games"].tolist() == by_round.count().tolist()


def test_a_series_that_is_missing_is_left_out_and_not_counted_as_zero():
    file, record = io.StringIO(), ["health/Nobody"]
    run = simulate(
        "village",
        3,
        sweep={"bot": "steward,random"},
        record=record,
        outcome="health/Fatou",
        rounds_csv=file,
        seed=1,
        workers=1,
        settings={"game_length": 8},
    )
    assert [one.estimate().games for one in run.treatments] == [3, 0]
    assert {row["health/Nobody"] for row in rows_of(file)} == {""}
    assert "No round of any game had “health/Nobody”" in str(run)
    assert "<svg" in run._repr_html_()
    json.dumps(run.as_json(), allow_nan=False)


def test_the_command_writes_the_same_tidy_file_with_any_number_of_workers(tmp_path, capsys):
    def run(workers):
        words = "simulate village@2 --games 25 --seed 1 --set game_length=2 --sweep state=trap,malaria"
        words += " --sweep cash=0,500"
        path = tmp_path / f"{workers}.csv"
        assert (
            main([*words.split(), "--record", "income,cash", "--rounds-csv", str(path), "--json", "--workers", workers])
            == 0
        )
        return path.read_text(), capsys.readouterr().out

    text, printed = run("1")
    assert run("2") == (text, printed)
    header, *rows = csv.reader(io.StringIO(text))
    assert header == ["state", "swept_cash", "game", "round", "income", "cash"]
    assert len({tuple(row[:4]) for row in rows}) == len(rows) == 4 * 25 * 2
    with pytest.raises(LabError, match="This is a sweep"):
        analyze(io.BytesIO(printed.encode()))


def test_rows_are_streamed_and_the_result_does_not_grow_with_the_games():
    def sizes(games):
        written = []
        file = SimpleNamespace(write=lambda text: written.append(text.count("\n")), writelines=list)
        run = simulate("dilemma", games, sweep={"turns": [1, 2]}, record="points", rounds_csv=file, seed=1, workers=1)
        return max(written), len(cloudpickle.dumps(run.treatments))

    (few_rows, few_bytes), (many_rows, many_bytes) = sizes(40), sizes(400)
    assert many_rows == few_rows
    assert many_bytes < few_bytes + 200


def test_opponents_sit_only_where_a_treatment_has_seats_for_them():
    file = io.StringIO()
    simulate("village@2", 2, sweep={"families": [1, 2]}, opponents="greedy", games_csv=file, **SHORT)
    assert [(row["families"], row["seat"]) for row in rows_of(file)] == [("1", "1"), ("2", "1"), ("1", "1"), ("2", "2")]


def test_a_sweep_that_changes_nothing_says_so():
    for name, is_idle in (("hours_fishing", True), ("maize_yield", False)):
        run = simulate("village@2", 2, bot="steward", sweep={name: [1, 2]}, **SHORT)
        assert ("exactly the same results" in str(run)) == is_idle


def test_an_interrupted_sweep_has_played_every_treatment_equally():
    runner = Runner(1, progress=lambda done, _total: done == 1 and runner.cancel())
    run = simulate("village@2", 100, sweep={"cash": "0,500"}, runner=runner, **SHORT)
    assert [one.games for one in run.treatments] == [20, 20]
    assert "20 of 100 games" in run.heading()
    unplayed = simulate("village@2", sweep={"cash": "0:2:1"}, record="cash", runner=runner)
    assert "<svg" in unplayed._repr_html_()
    assert unplayed.as_json()["games"] == 0


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0:0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("9, 4:0:-2", [9, 4, 2, 0]),
        ("yes,no", [True, False]),
        ("open, .5", ["open", 0.5]),
        ('["a","b"],["c"]', [["a", "b"], ["c"]]),
    ],
)
def test_values_are_read_as_typed(text, values):
    assert read_values(text) == values


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"record": "incme"}, "no series “incme” in village@2. Did you mean “income”"),
        ({"record": "health/Fatuo"}, "Did you mean “health/Fatou”"),
        ({"record": "people"}, "no series “people”"),
        ({"record": [f"health/{n}" for n in range(21)]}, "At most 20 series"),
        ({"outcome": "survive"}, "Did you mean “survived”"),
        ({"outcome": "cash:most"}, "last, mean or total"),
        ({"sweep": {"csh": [1]}}, "Did you mean “cash”"),
        ({"sweep": {"game_length": [4, -1]}}, "With game_length=-1: .*Must be"),
        ({"sweep": {"cash": "0,18,000"}}, "write 18000"),
        ({"sweep": {"cash": [1, 1.0]}}, "comes twice"),
        ({"sweep": {"cash": 5}}, "Give a list"),
        ({"sweep": {"cash": range(10**12)}}, "from 1 to 200 values"),
        ({"sweep": {"cash": "0:999999999:1"}}, "more than 200 values"),
        ({"sweep": {"cash": range(50), "game_length": range(1, 6)}}, "250 treatments"),
        ({"sweep": "cash=1,2"}, "as in"),
        ({"sweep": [("cash", [1]), ("variables.cash", [2])]}, "swept twice"),
        ({"sweep": {"cash": [1]}, "settings": {"cash": 2}}, "both swept and given"),
        ({"sweep": {"scenario": "trap,long"}, "state": "trap"}, "both swept and given"),
        ({"sweep": {"state": "trap,trp"}}, "trp: There is no such file or scenario. The scenarios are"),
        ({"sweep": {"cash": [1]}, "trace": True}, "cannot be traced"),
        ({"sweep": {"opponents": "greedy,idle"}}, "for one player"),
        ({"rounds_csv": "r.csv"}, "needs series"),
        ({"record": "cash", "rounds_csv": "r.csv", "games_csv": "./r.csv"}, "a file each"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(keywords, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(LabError, match=words):
        simulate("village@2", 1, workers=1, **keywords)
    assert not list(tmp_path.iterdir())


def test_labels_stay_text_in_a_notebook_and_a_spreadsheet():
    file, sweep = io.StringIO(), {"state": {"<script>$x$": "trap", "=SUM(1)": "malaria"}}
    html = simulate("village@2", 2, sweep=sweep, record="cash", rounds_csv=file, **SHORT)._repr_html_()
    assert ("<td>&lt;script&gt;$x$</td>" in html, "<script" in html) == (True, False)
    assert rows_of(file)[-1]["state"] == "'=SUM(1)"


def test_every_result_gives_each_table_as_a_frame(monkeypatch):
    tiny = {"population": 4, "generations": 1, "games": 1, "playoff": 1, "judge": 1}
    for result in (
        simulate("village@2", 1, record="cash", **SHORT),
        simulate("village@2", 1, sweep={"droughts_enabled": [True, False]}, **SHORT),
        tournament("village@2", "idle,random", 2, **SHORT),
        tournament("village@2", "idle,random", 2, trueskill=True, **SHORT),
        tournament("dilemma", "defector,grudger", 1, workers=1),
        evolve("village@2", **tiny, **SHORT),
        analyze(io.BytesIO(b"Win 244\nLoss 136\n")),
    ):
        for sheet in result.tables():
            frame = result.to_frame(sheet.title)
            assert (list(frame.columns), len(frame)) == (list(sheet.columns), len(sheet.rows))
    assert result.to_frame().set_index("Outcome")["Fraction"]["win"] == 0.5
    with pytest.raises(LabError, match="The tables are: “Outcomes”"):
        result.to_frame("nothing")
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(LabError, match="pip install pandas"):
        result.to_frame()
