"""The dilemma's tournament, from the command line and from Python."""

import csv
import json
import statistics
from pathlib import Path

import numpy as np
import pytest

from engine.charts.style import encode
from engine.dilemma import STRATEGIES, MemoryOne, Payoffs, match, population
from engine.dilemma import tournament as dilemma_tournament
from engine.lab import LabError, tournament
from engine.lab.cli import main
from engine.lab.players import Player
from engine.lab.setup import game_seeds

REFERENCE = (Path(__file__).parent.parent / "data" / "dilemma" / "reference-matches.csv").read_text().splitlines()
SIXTEEN = ",".join(dict.fromkeys(line.partition(",")[0] for line in REFERENCE[1:]))


def printed(capsys, *words):
    assert main(["tournament", "dilemma", *words]) == 0
    return capsys.readouterr().out


def test_by_default_it_reproduces_the_reference_file(capsys):
    found = json.loads(printed(capsys, "--bots", SIXTEEN, "--json"))
    as_text = [{column: str(cell) for column, cell in row.items()} for row in found["matches"]]
    assert as_text == list(csv.DictReader(REFERENCE))
    totals = {name: sum(row["score_a"] for row in found["matches"] if row["a"] == name) for name in found["bots"]}
    assert [(row["bot"], row["score"]) for row in found["ranking"]] == sorted(totals.items(), key=lambda one: -one[1])
    written = printed(capsys, "--bots", SIXTEEN, "--matches", "--csv")
    assert list(csv.reader(written.splitlines())) == list(csv.reader(REFERENCE))


def test_settings_change_the_length_and_payoffs(capsys):
    settings = ["--set", "turns=10", "--set", "temptation=7.5", "--set", "sucker=-1"]
    found = json.loads(printed(capsys, "--bots", "tit-for-tat,defector", "--json", *settings))
    assert list(found["matches"][1].values()) == ["tit-for-tat", "defector", 8, 16.5, 1, 0]


def test_repetitions_average_the_readable_matches():
    names, terms = ["joss", "grudger"], {"turns": 8, "noise": 0.1, "continuation": 0.6}
    standings = tournament("dilemma", names, 30, settings=terms, seed=4, workers=1)
    seeds = game_seeds(4, 0, 120).reshape(30, 2, 2).tolist()
    played = [
        [match(STRATEGIES["joss"], STRATEGIES[b], **terms, seed=seed) for b, seed in zip(names, row[0], strict=True)]
        for row in seeds
    ]
    assert standings.matches[1]["score_b"] == pytest.approx(statistics.mean(row[1].scores()[1] for row in played))
    rates = [statistics.mean(one.scores()[0] / len(one.a) for one in row) for row in played]
    joss = next(row for row in standings.ranking if row["bot"] == "joss")
    assert joss["points_a_turn"] == pytest.approx(statistics.mean(rates))
    assert joss["margin"] == pytest.approx(1.96 * statistics.stdev(rates) / 30**0.5, abs=1e-6)


def test_a_seed_gives_the_same_result_on_any_number_of_workers(monkeypatch):
    monkeypatch.setattr(dilemma_tournament, "_TURNS_IN_A_PIECE", 1)
    bots = ["random", Player("mine", MemoryOne(1, 0.2, 0.8, 0)), lambda mine, theirs: "D"]
    one, two = (tournament("dilemma", bots, 5, settings={"noise": 0.1}, seed=1, workers=n).as_json() for n in (1, 2))
    assert one == two
    assert one["repetitions"] == 5


def test_a_strategy_in_a_file_ties_with_its_twin(tmp_path, capsys):
    (path := tmp_path / "copycat.py").write_text(
        "def copycat(mine, theirs):\n    return theirs[-1] if theirs else 'C'\n"
    )
    found = json.loads(printed(capsys, "--bots", f"{path},tit-for-tat,defector", "--json", "--workers", "1"))
    assert [(row["rank"], row["bot"]) for row in found["ranking"]] == [
        (1, "copycat"),
        (1, "tit-for-tat"),
        (3, "defector"),
    ]


def test_shares_grow_in_proportion_to_scores():
    payoffs = np.reshape(Payoffs().by_outcome, (2, 2)).astype(float)
    assert population.evolve(payoffs, 1).tolist() == [[0.5, 0.5], pytest.approx([1 / 3, 2 / 3])]
    assert population.evolve(payoffs - 9, 5) == pytest.approx(population.evolve(payoffs, 5))
    assert population.evolve(np.zeros((2, 2)), 3).tolist() == [[0.5, 0.5]] * 4


def test_defectors_thrive_until_their_prey_is_gone():
    bots = ["defector", "tit-for-tat", *["cooperator"] * 4]
    standings = tournament("dilemma", bots, workers=1, generations=60)
    shares = standings.as_json()["population"]
    assert (standings.ranking[0]["bot"], len(shares["defector"])) == ("defector", 61)
    assert max(shares["defector"]) > 0.4 > 0.01 > shares["defector"][-1]


def test_tables_and_figure_show_every_strategy_with_its_name_as_typed():
    standings = tournament("dilemma", ["defector", Player("_$5 or $6", STRATEGIES["grudger"])], workers=1)
    assert [sheet.rows[1][2:] for sheet in standings.tables()[1:3]] == [[1.02, 1.0], [0.0, 0.0]]
    assert encode(standings.figure(), "svg").decode().count(">_$5 or $6<") == 6


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda mine, theirs: 1, "answered 1 on turn 1"),
        (lambda mine, theirs: theirs[-1], r"line \d+: IndexError"),
        (lambda view, seat, luck: {}, "function of two histories"),
    ],
)
def test_a_faulty_function_gets_a_reason(function, reason):
    with pytest.raises(LabError, match=reason):
        tournament("dilemma", [function, "defector"], workers=1)


@pytest.mark.parametrize(
    ("state", "turns"),
    [({"coefficients": {"reward": 4}}, 200), ({"variables": {}}, 200), ({"coefficients": {"turns": 10}}, 10)],
)
def test_a_state_changes_the_length_only_if_it_gives_one(state, turns, tmp_path):
    (path := tmp_path / "state.json").write_text(json.dumps(state), encoding="utf-16")
    for given in (state, path, str(path)):
        played = tournament("dilemma", ["cooperator", "defector"], state=given, workers=1)
        assert played.as_json()["matches"][0]["cooperations_a"] == turns


@pytest.mark.parametrize(("scenario", "turns"), [("default", 200), ("high-stakes", 8)])
def test_so_does_a_scenario(scenario, turns):
    played = tournament("dilemma", ["cooperator", "defector"], state=scenario, settings={"continuation": 0}, workers=1)
    assert played.as_json()["matches"][0]["cooperations_a"] == turns
