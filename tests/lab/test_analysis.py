import io
import json

import pytest

from engine.lab import LabError, analyze, simulate

LINES = "Win 244\nLoss 136\nTimeout\nLoss 1300\n"


def read(*contents, **options):
    return analyze(*(io.BytesIO(one.encode() if isinstance(one, str) else one) for one in contents), **options)


def test_plain_lines_give_outcomes_and_the_chance_of_winning():
    found = read(LINES)
    outcomes = found.as_json()["outcomes"]
    assert {name: one["count"] for name, one in outcomes.items()} == {"win": 1, "loss": 2, "timeout": 1}
    assert (outcomes["loss"]["turns"]["mean"], outcomes["timeout"]["turns"]["mean"]) == (718, None)
    assert [found.chance(turns) for turns in (0, 136, 137, 244, 245, 1301)] == [1 / 4, 1 / 4, 1 / 3, 1 / 3, 0, None]


def test_the_hoped_for_ending_is_the_engines_even_if_no_game_reached_it():
    assert read("died 4\n").as_json()["hoped_for"] == "survived"


@pytest.mark.parametrize(
    "content",
    [
        LINES.replace("\n", "\r\n").encode("utf-16"),
        LINES.replace("\n", "\r").upper().encode("utf-8-sig"),
        "# Monday\n\n win\t244 \nloss,136\n\ufeffTimeout\nLoss: 1,300",
        "Résultats\n\nTurns;Note;Outcome\n244,0;é;Win\n136;;loss\n;;\nTurns;Note;Outcome\n;;timeout\n1.300;;loss\n".encode(
            "cp1252"
        ),
        'game,outcome,turns\n1,"win",244\n2,loss,136\nTimeout\nLoss 1300\n',
    ],
)
def test_results_as_people_save_them_read_alike(content):
    assert read(content).as_json() == read(LINES).as_json()


def test_json_and_csv_add_up_whether_apart_or_in_one_pipe():
    rows = io.StringIO()
    run = simulate("village", 12, bot="random", seed=1, workers=1, games_csv=rows).as_json()
    parts = [json.dumps(run, indent=2) + "\n", rows.getvalue(), json.dumps(run) + "\n"]
    for found in (read(*parts), read("".join(parts))):
        died = found.as_json()["outcomes"]["died"]
        assert died["count"] == 3 * run["outcomes"]["died"]["count"]
        assert died["score"]["mean"] == pytest.approx(run["outcomes"]["died"]["score"]["mean"])
        assert "may count twice" in found.heading()


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "no games"),
        ("Win 3\nWim 4\n", "Line 2: “Wim” is not an outcome"),
        ("Oops 1\nWin 4\n", "Line 1: “Oops”"),
        ("Win 2.5\n", "Line 1: Turns must be a whole number"),
        ("Win -2\n", "Line 1"),
        ("Win 3\ndied 4\n", "not all of one engine"),
        ("outcome,turns,score\nwin,3,nan\n", "Line 2: The score"),
        ("outcome,turns,score\nwin,12,345,678\n", "Line 2: It has more cells"),
        ('{\n"games": 3,\n', "is not JSON"),
        ('{"ranking": []}', "lacks “outcomes”"),
        (b"PK\x03\x04", "workbook"),
    ],
)
def test_a_bad_file_gets_its_reason(content, reason):
    with pytest.raises(LabError, match=reason):
        read(content)
