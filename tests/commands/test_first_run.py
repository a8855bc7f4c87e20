"""Commands that someone may try before anything is set up."""

import pytest

from tests.helpers import run


def test_an_admin_can_be_created_before_the_first_serve(tmp_path):
    done = run(tmp_path / "data", "createsuperuser", "--noinput", "--username", "root", "--email", "root@example.org")
    assert done.returncode == 0, done.stderr


def test_a_command_that_finds_no_tables_says_what_to_run(tmp_path):
    done = run(tmp_path / "data", "clearsessions")
    assert ("mvsim migrate" in done.stderr, "Traceback" in done.stderr) == (True, False)


@pytest.mark.parametrize("command", ["clearsessions", "worker"])
def test_a_file_that_is_no_database_gets_a_reason(tmp_path, command):
    (file := tmp_path / "file").write_text("not a database, however it is opened")
    done = run(tmp_path / "data", command, DATABASE_URL=f"sqlite:///{file}")
    assert (done.returncode, "not a database" in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_the_version_is_mvsims(tmp_path):
    assert run(tmp_path / "data", "--version").stdout.startswith("MVSim ")


@pytest.mark.parametrize("setting", ["MVSIM_TIME_ZONE", "MVSIM_LANGUAGE", "EMAIL_URL"])
def test_a_bad_setting_is_named_in_one_line(tmp_path, setting):
    done = run(tmp_path / "data", "check", **{setting: "Paris"})
    assert (done.returncode, setting in done.stderr, done.stderr.count("\n")) == (1, True, 1)
