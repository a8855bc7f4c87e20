import csv
import json
import os
import signal
import subprocess
import sys

import pytest

from engine.lab.cli import main
from tests.helpers import ROOT

BOTS = """
def _half(view):
    return view["coefficients"]["highest_bid"] // 2

def steady(view, seat, luck):
    print("thinking")
    return {"bid": _half(view)}

def broken(view, seat, luck):
    return 1 / 0
"""


@pytest.fixture
def lab(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bots.py").write_text(BOTS)

    def run(line):
        command, *words = line.split()
        return main([command, "--workers", "1", *words]), *capsys.readouterr()

    return run


def test_a_bot_and_a_state_come_from_files(lab, tmp_path):
    (tmp_path / "state.json").write_text('{"coefficients": {"lots": 5}}')
    status, output, _ = lab("simulate auction --games 4 --bot bots.py:steady --state state.json --set fee=0 --json")
    found = json.loads(output)
    assert (status, found["bot"], found["games"], found["turns"]["mean"]) == (0, "steady", 4, 5)


def test_tables_csv_and_plot(lab, tmp_path):
    _, output, _ = lab("simulate village --games 5 --bot random --state fever --seed 4 --games-csv g.csv --plot p.svg")
    assert output.startswith("The village: 5 games by random. Seed 4.\n\nOutcomes\n")
    assert "When games ended" in (tmp_path / "p.svg").read_text(encoding="utf-8")
    _, output, _ = lab("analyze g.csv g.csv --csv")
    assert sum(int(row["Games"]) for row in csv.DictReader(output.splitlines())) == 10
    assert lab("analyze g.csv --table chance")[1].startswith("Chance of “survived”")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("play village", "no command “play”"),
        ("simulate chess", "no engine “chess”"),
        ("simulate village@1 --games 0", "games: Must be a whole number"),
        ("simulate village@1 --seed x", "seed: Must be a whole number"),
        ("simulate village@1 --workers 0", "workers: Must be from 1"),
        ("simulate village@1 --filter 1", "Unrecognized arguments: --filter"),
        ("simulate village@1 --bot nobody", "no bot “nobody”"),
        ("simulate village@1 --opponents idle", "a game for one"),
        ("simulate village@1 --state nowhere", "no such file or scenario"),
        ("simulate village@1 --state bots.py", "bots.py: Line 2"),
        ("simulate village@1 --set cash", "not NAME=VALUE"),
        ("simulate village@1 --set cahs=1", "Did you mean “cash”"),
        ("simulate village@1 --set cash=NaN", "cash"),
        ("simulate village@1 --plot p.doc", "must end in"),
        ("simulate village@1 --games-csv no/where.csv", "cannot be written"),
        ("simulate auction --bot bots.py", "It defines: steady, broken"),
        ("simulate auction --bot bots.py:broken", "bots.py, line 10: ZeroDivisionError"),
        ("tournament village@1 --bots idle", "from 2 to"),
        ("analyze nowhere.txt", "cannot be opened"),
    ],
)
def test_a_bad_option_or_file_gets_one_line(lab, line, reason):
    status, output, errors = lab(line)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert reason in errors


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
def test_ctrl_c_prints_what_there_is(ctrl_c):
    command = [sys.executable, "-m", "engine.lab", "simulate", "village", "--games", "5000", "--workers", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*command, "--json", "--games-csv", "-"], cwd=ROOT, start_new_session=True, **pipes) as run:
        lines = [run.stdout.readline() for _ in range(30)]
        os.killpg(run.pid, signal.SIGINT)
        rest, errors = run.communicate(timeout=30)
    found, _end = json.JSONDecoder().raw_decode(errors[errors.index(b"{") :].decode())
    assert (run.returncode, found["interrupted"], b"Traceback" in errors) == (130, True, False)
    assert found["games"] == len(lines) + len(rest.splitlines()) - 1


def test_engines_and_the_lab_work_without_django_or_a_data_folder(tmp_path):
    script = """
import importlib, pkgutil, sys
sys.modules.update(dict.fromkeys(["django", "colander", "deform", "jinja2", "environ", "main"]))
import engine, mvsim.cli
for module in pkgutil.walk_packages(engine.__path__, "engine."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
mvsim.cli.main()
"""
    words = ["lab", "simulate", "village", "--games", "3", "--json"]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "MVSIM_DATA_DIR": str(tmp_path / "data")}
    run = subprocess.run([sys.executable, "-c", script, *words], cwd=tmp_path, env=environment, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    assert (json.loads(run.stdout)["games"], list(tmp_path.iterdir())) == (3, [])


@pytest.mark.skipif(not os.path.exists("/dev/stdin"), reason="It needs a pipe that has a name.")
def test_a_piped_state_plays_as_its_file_does(lab, tmp_path):
    line, state = (
        "tournament dilemma --bots cooperator,defector --seed 1 --json --state",
        '{"coefficients": {"reward": 4}}',
    )
    (tmp_path / "state.json").write_text(state)
    reading, writing = os.pipe()
    with open(reading), open(writing, "w") as pipe:
        pipe.write(state)
        pipe.close()
        piped = lab(f"{line} /dev/fd/{reading}")[1]
    assert piped == lab(f"{line} state.json")[1] == lab(f"{line} state.json --set turns=200")[1] != ""


def test_a_list_may_be_set_with_commas(lab):
    line = "simulate dilemma --games 5 --seed 1 --json --set opponents="
    assert lab(f"{line}grudger,joss")[1] == lab(f'{line}["grudger","joss"]')[1] != ""
    assert lab(f"{line}grudger")[1] == lab(f'{line}["grudger"]')[1] != ""
    assert "“jos” is not one of" in lab(f"{line}grudger,jos")[2]


def test_games_of_one_length_get_a_line_instead_of_tables_and_plots_of_turns(lab, tmp_path):
    output = lab("simulate dilemma --games 5 --seed 1 --plot fixed.svg")[1]
    assert "Every game lasted 40 turns." in output
    assert "Frequency of turns" not in output
    assert "When games ended" not in (tmp_path / "fixed.svg").read_text()
    assert "Frequency of turns" in lab("simulate dilemma --games 5 --seed 1 --set continuation=0.5")[1]


def test_a_plot_without_matplotlib_is_refused_before_any_game(lab, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, output, errors = lab("simulate auction --games 4 --plot games.png")
    assert (status, output, "charts extra" in errors) == (1, "", True)
