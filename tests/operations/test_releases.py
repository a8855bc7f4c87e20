"""What an earlier release wrote, this one opens. If one of these fails, mend the code and never the file."""

import json
import lzma
import os
import shutil
from pathlib import Path

import pytest

from engine.events_file import import_events
from engine.files import read_text
from engine.lab.cli import main as lab
from engine.registry import get_engine
from engine.state_file import read_state
from main.assignments.files.importing import Choices, import_assignment
from main.assignments.files.reading import read_assignment
from main.assignments.files.writing import write_assignment
from main.operations.student_export import export_student
from tests.helpers import ROOT, run
from tests.operations.freeze import EVOLVE, LAB_RUNS, RELEASES, SHORT_VILLAGE

FOLDERS = sorted(Path(os.environ.get("FROZEN_RELEASES", RELEASES)).glob("*/"))


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def release(request):
    return request.param


def frozen(pattern):
    """For files that not every release has."""
    files = [file for folder in FOLDERS for file in sorted(folder.glob(pattern))]
    return pytest.mark.parametrize("file", files, ids=[f"{file.parent.name}/{file.name}" for file in files])


def games_in(release):
    return 5 if release.name == "0.1" else json.loads((release / "facts.json").read_bytes())["rows"]["Game"]


def test_its_database_is_migrated_read_replayed_and_played_on(release, tmp_path):
    (tmp_path / "mvsim.sqlite3").write_bytes(lzma.decompress((release / "database.sqlite3.xz").read_bytes()))
    script = f"from tests.operations.use_frozen_site import use; use({str(release)!r})"
    done = run(tmp_path, "shell", "--no-imports", "-c", script, DATABASE_URL="", PYTHONPATH=str(ROOT))
    assert done.stdout == f"Used {games_in(release)} games.\n", done.stderr


def test_its_backup_restores_and_is_migrated(release, tmp_path):
    done = run(tmp_path, "restore", release / "backup.zip", DATABASE_URL="")
    people = "Accounts: 3. Courses: 1." if release.name == "0.1" else "Accounts: 10. Courses: 3."
    assert f"{people} Games: {games_in(release)}." in done.stdout, done.stderr


def test_its_state_and_events_are_read(release):
    village = get_engine("village")
    assert read_state(read_text(release / "state.json"), village).state["coefficients"]["game_length"] == 2
    events, problems, _notes = import_events(read_text(release / "events.csv"), village)
    assert (len(events) > 10, problems) == (True, [])


def test_its_champion_plays(release, capsys):
    assert not lab(["simulate", *SHORT_VILLAGE, "--games", "2", "--json", "--bot", str(release / "champion.json")])
    assert json.loads(capsys.readouterr().out)["games"] == 2


def test_its_checkpoint_resumes(release, tmp_path, capsys):
    checkpoint = shutil.copy(release / "checkpoint.json", tmp_path / "checkpoint.json")
    files = ["--checkpoint", str(checkpoint), "--out", str(tmp_path / "champion.json")]
    assert not lab([*EVOLVE, "--generations", "3", "--json", *files])
    assert len(json.loads(capsys.readouterr().out)["generations"]) == 3


def test_its_saved_results_add_up(release, capsys):
    assert not lab(["analyze", str(release / "results.json"), str(release / "games.csv"), "--json"])
    assert json.loads(capsys.readouterr().out)["games"] == 10


@frozen("series.json")
def test_its_results_with_series_add_up(file, capsys):
    assert not lab(["analyze", str(file), str(file.with_name("series-games.csv")), "--json"])
    assert json.loads(capsys.readouterr().out)["games"] == 6


def names_in(file):
    """A table's columns, or a JSON object's keys."""
    text = read_text(file)
    return set(json.loads(text) if file.suffix == ".json" else text.splitlines()[0].split(","))


def test_the_labs_files_keep_their_columns_and_keys(release, tmp_path, monkeypatch, capsys):
    """Researchers' own scripts read them."""
    monkeypatch.chdir(tmp_path)
    for name, arguments in LAB_RUNS.items():
        if (release / name).exists():
            assert not lab(arguments)
            Path(name).write_text(capsys.readouterr().out)
    lost = {file.name: names_in(release / file.name) - names_in(file) for file in tmp_path.iterdir()}
    assert ("games.csv" in lost, any(lost.values())) == (True, False), lost


@frozen("*assignment.json")
def test_its_assignment_is_imported_whole(file, course, teacher):
    then, read = json.loads(file.read_bytes()), read_assignment(read_text(file))
    choices = Choices(read.title, read.terms["opens"], read.terms["closes"])
    now = json.loads(write_assignment(import_assignment(read, course, teacher, choices).assignment))
    for part in ("engine", "engine_version", "title", "briefing", "questions", "rule", "out_of"):
        assert now[part] == then[part]
    for part in ("terms", "room"):
        assert (now[part] or {}).items() >= (then[part] or {}).items()
    for old, new in zip(then["states"], now["states"], strict=True):
        assert all(new[part].items() >= old[part].items() for part in ("variables", "coefficients"))
    assert course.events.filter(name="Savings").exists()


def test_a_students_export_keeps_its_fields_or_raises_its_version(release, game, student):
    then, now = json.loads((release / "student.json").read_bytes()), json.loads(export_student(student))
    assert (now["format"], now["format_version"] >= then["format_version"]) == (then["format"], True)
    if now["format_version"] == then["format_version"]:
        for part in (lambda all_: all_, lambda all_: all_["games"][0], lambda all_: all_["games"][0]["turns"][0]):
            assert part(then).keys() <= part(now).keys()
