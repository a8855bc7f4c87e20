"""Writes this release's files to tests/data/releases/, for every later release to open.

Run `python -m tests.operations.freeze` just before a release, and never for one that is out.
To try it, name another folder with `--out`, and give test_releases.py that folder's parent as FROZEN_RELEASES.
"""

import json
import lzma
import os
import shutil
import sys
from argparse import ArgumentParser
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import django

RELEASES = Path(__file__).resolve().parent.parent / "data" / "releases"
SHORT_VILLAGE = ["village", "--set", "game_length=3", "--seed", "1", "--workers", "1"]
EVOLVE = ["evolve", *SHORT_VILLAGE, "--population", "4", "--games", "1", "--playoff", "1", "--judge", "2"]
_SERIES = ["simulate", "village@2", *SHORT_VILLAGE[1:], "--games", "3", "--record", "cash", "--json"]
_SWEEP = [*_SERIES, "--sweep", "cash=1000,2000"]
_LEAGUE = ["tournament", "dilemma", "--bots", "defector,cooperator", "--games", "2", "--seed", "1", "--workers", "1"]
# By the file that takes its output. Each may write further files.
LAB_RUNS = {
    "results.json": ["simulate", *SHORT_VILLAGE, "--games", "5", "--json", "--games-csv", "games.csv"],
    "series.json": [*_SERIES, "--games-csv", "series-games.csv", "--rounds-csv", "series-rounds.csv"],
    "sweep.json": [*_SWEEP, "--games-csv", "sweep-games.csv", "--rounds-csv", "sweep-rounds.csv"],
    "tournament.json": [*_LEAGUE, "--json"],
    "tournament.csv": [*_LEAGUE, "--csv"],
}
# A frozen site has rows of every model but these, which expire, belong to a running job or record a fault.
NOT_FROZEN = {"Strike", "LmsLaunch", "LmsRegistrationLink", "PieceBatch", "EventFailure"}


def fill_site():
    from django.contrib.auth.models import User
    from django.test import Client
    from django.urls import reverse

    from engine.registry import engines
    from main.models import Reflection
    from main.models.courses import create_course
    from main.rosters.applying import apply_plan
    from main.rosters.planning import plan_roster
    from main.rosters.reading import read_roster
    from tests.experiments.test_experiments import finished
    from tests.helpers import PASSWORD, begin, let_bot_play
    from tests.operations.graded_course import fill_graded_course
    from tests.tournaments import tournament_helpers

    course = create_course("Development Economics")
    teacher = User.objects.create_user("teacher", password=PASSWORD)
    teacher.groups.set([course.group, course.faculty_group])
    roster = read_roster("username,name,email\nstudent,Zoë Mensah,zoe@example.org\nclassmate,Li Wei,li@example.org\n")
    apply_plan(plan_roster(course, roster.students))
    student = User.objects.get(username="student")
    student.set_password(PASSWORD)
    student.save()

    for engine in engines():
        key = f"{engine.key}-{engine.version}/{engine.scenarios[0].key}"
        let_bot_play(begin(student, course, key), engine.ladder[1], turns=2)
    ended = begin(student, course, coefficients={"game_length": 2})
    let_bot_play(ended, "idle")
    Reflection.objects.create(game=ended, text="We should have fished more.")

    as_teacher, as_student = Client(SERVER_NAME="localhost"), Client(SERVER_NAME="localhost")
    for client, user in ((as_teacher, teacher), (as_student, student)):
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    tournament = tournament_helpers.set_up(as_teacher, course, house_bots=["defector", "cooperator"])
    tournament_helpers.send_entry(as_student, tournament, "Olive branch")
    tournament_helpers.play(as_teacher, tournament)
    course.tournaments.update(shown="real_names")
    finished(as_student, course)
    homework, live = fill_graded_course(teacher)
    return {
        "assignment.json": as_teacher.get(reverse("export_assignment", args=[homework.course_id, homework.pk])),
        "room-assignment.json": as_teacher.get(reverse("export_assignment", args=[live.course_id, live.pk])),
        "state.json": as_teacher.get(reverse("export_state", args=[course.pk, ended.starting_state_id])),
        "events.csv": as_teacher.get(reverse("export_events", args=[course.pk, ended.configuration_id])),
    }


def write_site_files(folder):
    from django.core.management import call_command

    from tests.operations.use_frozen_site import facts

    call_command("migrate", verbosity=0)
    for name, response in fill_site().items():
        assert response.status_code == 200, name
        (folder / name).write_bytes(response.content)
    found = facts()
    if empty := {name for name, count in found["rows"].items() if not count} - NOT_FROZEN:
        sys.exit(f"Give the frozen site rows of {', '.join(sorted(empty))}, or add them to NOT_FROZEN.")
    (folder / "facts.json").write_text(json.dumps(found, indent=1) + "\n")
    call_command("export_student", "student", out=folder / "student.json")
    call_command("backup", folder / "backup.zip")
    with ZipFile(folder / "backup.zip") as backup:
        (folder / "database.sqlite3.xz").write_bytes(lzma.compress(backup.read("database")))


def write_lab_files(folder):
    from contextlib import chdir, redirect_stdout

    from engine.lab.cli import main as lab

    with chdir(folder):
        with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
            assert not lab([*EVOLVE, "--generations", "2", "--out", "champion.json", "--checkpoint", "checkpoint.json"])
        for name, arguments in LAB_RUNS.items():
            with open(name, "w") as output, redirect_stdout(output):
                assert not lab(arguments)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--unreleased", action="store_true", help="write a folder that exists again")
    parser.add_argument("--out", type=Path, default=RELEASES / ".".join(version("mvsim").split(".")[:2]))
    options = parser.parse_args()
    release = options.out
    if release.exists() and not options.unreleased:
        sys.exit(f"{release} exists. If that release is not out yet, add --unreleased to write it again.")
    with TemporaryDirectory() as data, TemporaryDirectory() as draft:
        for name in [name for name in os.environ if name.startswith("MVSIM_") or name == "DATABASE_URL"]:
            del os.environ[name]
        os.environ.update(DJANGO_SETTINGS_MODULE="mvsim.settings", MVSIM_DATA_DIR=data, MVSIM_LOG_LEVEL="WARNING")
        django.setup()
        write_site_files(Path(draft))
        write_lab_files(Path(draft))
        release.mkdir(parents=True, exist_ok=True)
        for file in Path(draft).iterdir():
            shutil.copyfile(file, release / file.name)
    print(f"Wrote {release}")


if __name__ == "__main__":
    main()
