"""The `mvsim` command, the installed twin of `manage.py`."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

OVERVIEW = """\
MVSim: classroom simulations, played turn by turn in a browser.

  mvsim serve [--demo] [--host H] [--port P]   Run the site
  mvsim createsuperuser                        Add an admin
  mvsim check_state FILE                       Check a starting state
  mvsim check_events FILE                      Check an events file

`mvsim COMMAND --help` explains one; `mvsim help` lists them all."""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(OVERVIEW)
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mvsim.settings")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(f"mvsim: {error}")
    execute_from_command_line()
