import json
import shlex

import pytest

from engine.lab import LabError, evolve, simulate, tournament
from engine.lab.champions import read_champion
from engine.lab.cli import main
from engine.registry import get_engine
from tests.helpers import ROOT

SHIPPED = ROOT / "engine" / "dilemma" / "champion.json"
TEXT = SHIPPED.read_text(encoding="utf-8")
SAVED = json.loads(TEXT)


def changed(**changes):
    return json.dumps(SAVED | changes)


def with_genes(**genes):
    return changed(genes=SAVED["genes"] | genes)


@pytest.mark.parametrize("path", sorted(ROOT.glob("engine/**/*champion*.json")), ids=lambda path: path.parent.name)
def test_every_shipped_champion_is_whole_and_names_its_seed(path):
    saved = json.loads(path.read_text(encoding="utf-8"))
    assert read_champion(get_engine(saved["engine"], saved["engine_version"]), path).genes == saved["genes"]
    assert f"--seed {saved['seed']}" in saved["command"]
    assert "interrupted_after_generation" not in saved


def test_the_dilemmas_champion_is_what_its_command_breeds(tmp_path):
    again = tmp_path / "again.json"
    assert main([*shlex.split(SAVED["command"])[2:], "--out", str(again)]) == 0
    assert again.read_text(encoding="utf-8") == TEXT


def test_the_dilemmas_champion_wins_the_round_robin():
    assert tournament("dilemma", games=20, seed=1, workers=1).ranking[0]["bot"] == "champion"


@pytest.mark.parametrize(("name", "encoding"), [("mine.json", "utf-8-sig"), ("MINE.JSON", "utf-16"), ("mine", "utf-8")])
def test_a_file_plays_as_the_shipped_bot_does(tmp_path, name, encoding):
    path = tmp_path / name
    path.write_text(TEXT, encoding=encoding, newline="\r\n")
    difference = simulate("dilemma", 50, bot=path, against="champion", workers=1).as_json()["difference"]
    assert (difference["score"]["min"], difference["score"]["max"]) == (0, 0)


def test_a_champion_can_found_a_pool_or_oppose_it():
    sizes = {"population": 4, "generations": 1, "games": 1, "playoff": 1, "judge": 1, "workers": 1}
    run = evolve("dilemma", include=[SHIPPED], opponents=[SHIPPED], **sizes)
    assert SAVED["genes"] in run.lineage.ranked
    assert run.judged_against == ["champion.json"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "not JSON: see line 1"),
        (TEXT[:-20], "not JSON"),
        ("[" * 100_000, "nested too deeply"),
        ("[]", "not a champion"),
        (changed(format_version=2), "format_version must be the number 1"),
        (changed(engine="village"), "a champion of “village”, not of dilemma"),
        (changed(genome=None), "no genome"),
        (changed(genes=[1]), "genes: Must give"),
        (changed(genes={}), "opening is missing"),
        (with_genes(openning=1), "Did you mean “opening”"),
        (TEXT.replace('"after_cd"', '"after_cc"'), "“after_cc” twice"),
        *((with_genes(opening=bad), "from 0 to 1") for bad in (2, "1", True, None, float("nan"), 10**400)),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_gets_one_line_that_names_it(tmp_path, text, reason):
    path = tmp_path / "bad.json"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(LabError, match=rf"^[^\n]*bad\.json: [^\n]*{reason}"):
        simulate("dilemma", 1, bot=path)
