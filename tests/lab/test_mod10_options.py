"""What Mod10 adds to the lab's commands."""

import csv
import json
from pathlib import Path

import pytest

from engine.lab.cli import main

DEALS = Path(__file__).parent.parent / "data" / "mod10" / "reference-deals.csv"


def rows_of(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def results(rows):
    return [(row["outcome"], row["turns"]) for row in rows]


def simulate(*words):
    return main(["simulate", "mod10", "--workers", "1", "--seed", "1", *map(str, words)])


def counts(capsys):
    return {name: outcome["count"] for name, outcome in json.loads(capsys.readouterr().out)["outcomes"].items()}


def test_deals_are_played_in_the_files_order(tmp_path):
    assert simulate("--deals", DEALS, "--games-csv", tmp_path / "games.csv") == 0
    assert results(rows_of(tmp_path / "games.csv")) == results(rows_of(DEALS))


def test_deals_are_read_as_a_spreadsheet_saves_them_and_people_type_them(tmp_path):
    first, second = rows_of(DEALS)[:2]
    typed = first["deck"].upper().replace("T", "10").replace(" ", ", ")
    drawn = second["deck"].translate(str.maketrans("cdhs", "♣♦♥♠"))
    (tmp_path / "deals.csv").write_text(f"My deals\r\n\r\nName;Deck\r\nA;{typed}\r\n;\r\nB; {drawn}\r\n", "utf-16")
    assert simulate("--deals", tmp_path / "deals.csv", "--games-csv", tmp_path / "games.csv") == 0
    assert results(rows_of(tmp_path / "games.csv")) == results([first, second])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("cards\nKs\n", "Missing: “deck”"),
        ("deck\n", "no decks"),
        ("deck\nKs 7s\n", "Row 2: A deck has 52 cards, and this has 2"),
        ("deck\n\nKs 7x\n", "Row 3: “7x” is not a card"),
    ],
)
def test_a_bad_file_of_deals_gets_a_one_line_reason(tmp_path, capsys, text, reason):
    (tmp_path / "deals.csv").write_text(text)
    assert simulate("--deals", tmp_path / "deals.csv") != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert reason in line


def test_loops_are_told_from_timeouts(capsys):
    simulate("--deals", DEALS, "--detect-loops", "--json")
    found = counts(capsys)
    assert (found["win"], found["loss"], found["loop"], found.get("timeout", 0)) == (20, 40, 5, 0)


def test_the_filter_gives_games_up(capsys):
    simulate("--games", 20_000, "--filter", 2, "--json")
    assert counts(capsys)["filtered"] / 20_000 == pytest.approx(0.83, abs=0.01)
    assert simulate("--filter", 8) != 0
    assert "from 0 to 7" in capsys.readouterr().err


def test_the_trace_shows_each_turn_and_triplet(capsys):
    simulate("--state", "winnable", "--games", 1, "--trace")
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert any(line.endswith("win in 118 turns") for line in lines)
    at = lines.index("9 4 37 8s 5s Th 7d")
    assert lines[at + 1 : at + 3] == ["40 takes 7d 5s 8s (old), leaves Th", "10 5 39 Qd Jc 8h Qs"]
