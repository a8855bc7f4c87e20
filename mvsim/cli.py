"""The `mvsim` command, the installed twin of `manage.py`."""

import os
import sys
from importlib.metadata import version

# What someone may well run before the first `serve`.
NEED_A_DATABASE = {"add_lms", "createsuperuser", "changepassword", "loaddata"}
OVERVIEW = """\
MVSim: classroom simulations, played turn by turn in a browser.

  mvsim serve [--demo] [--host H] [--port P]   Run the site
  mvsim worker [--scheduler ADDRESS]           Run background jobs apart from the site
  mvsim createsuperuser                        Add an admin
  mvsim backup FILE                            Save everything, even while serving
  mvsim restore FILE [--replace]               Put a backup back
  mvsim export_student | erase_student NAME    Hand over or erase a student's data
  mvsim add_lms --name N --issuer URL ...      Register Canvas, Moodle or another LMS
  mvsim check_mail ADDRESS                     Send a test message
  mvsim check_state FILE                       Check a starting state
  mvsim check_events FILE                      Check an events file
  mvsim read_roster FILE                       Print a class list as MVSim reads it
  mvsim replay GAME | --all                    Recompute games and confirm what is stored
  mvsim lab simulate | tournament | analyze    Play any engine with bots, and study the results
  mvsim lab evolve ENGINE --out FILE           Breed a champion bot

`mvsim COMMAND --help` explains one; `mvsim help` lists them all."""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(OVERVIEW)
        return
    if sys.argv[1:] in (["--version"], ["version"]):
        print(f"MVSim {version('mvsim')}")
        return
    if sys.argv[1] == "lab":
        from engine.lab import cli

        sys.exit(cli.main(sys.argv[2:]))
    _manage()


def _manage() -> None:
    """Django is imported only here, as the lab does without it."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import CommandError, call_command, execute_from_command_line
    from django.db import DatabaseError

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mvsim.settings")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(f"mvsim: {error}")
    try:
        if NEED_A_DATABASE.intersection(sys.argv[1:2]):
            call_command("migrate", verbosity=0, interactive=False)
        execute_from_command_line()
    except CommandError as error:
        sys.exit(f"mvsim: {error}")
    except DatabaseError as error:
        reason = str(error).partition("\n")[0]
        sys.exit(f"mvsim: The database cannot be used: {reason}. If it is new or out of date, run: mvsim migrate")
