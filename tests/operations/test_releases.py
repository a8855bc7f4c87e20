"""What an earlier release wrote, this one opens. If one of these fails, mend the code and never the file."""

import json
import lzma
import shutil

import pytest

from engine.events_file import import_events
from engine.files import read_text
from engine.lab.cli import main as lab
from engine.registry import get_engine
from engine.state_file import read_state
from main.operations.student_export import export_student
from tests.helpers import ROOT, run
from tests.operations.freeze import EVOLVE, RELEASES, SHORT_VILLAGE

pytestmark = pytest.mark.parametrize("release", sorted(RELEASES.glob("*/")), ids=lambda folder: folder.name)


def test_its_database_is_migrated_read_replayed_and_played_on(release, tmp_path):
    (tmp_path / "mvsim.sqlite3").write_bytes(lzma.decompress((release / "database.sqlite3.xz").read_bytes()))
    script = "from tests.operations.use_frozen_site import use; use()"
    done = run(tmp_path, "shell", "--no-imports", "-c", script, DATABASE_URL="", PYTHONPATH=str(ROOT))
    assert done.stdout == "Used 5 games.\n", done.stderr


def test_its_backup_restores_and_is_migrated(release, tmp_path):
    done = run(tmp_path, "restore", release / "backup.zip", DATABASE_URL="")
    assert "Accounts: 3. Courses: 1. Games: 5." in done.stdout, done.stderr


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


def test_a_students_export_keeps_its_fields_or_raises_its_version(release, game, student):
    then, now = json.loads((release / "student.json").read_bytes()), json.loads(export_student(student))
    assert (now["format"], now["format_version"] >= then["format_version"]) == (then["format"], True)
    if now["format_version"] == then["format_version"]:
        for part in (lambda all_: all_, lambda all_: all_["games"][0], lambda all_: all_["games"][0]["turns"][0]):
            assert part(then).keys() <= part(now).keys()
