"""Every module of the first release can still be imported under its name, and `engine` keeps what was in them."""

from importlib import import_module
from inspect import signature

from main.moved import MOVED
from tests.helpers import ROOT

RELEASED = (ROOT / "tests" / "data" / "released_modules.txt").read_text().split()


def test_every_released_module_imports():
    for name in RELEASED:
        assert import_module(name).__name__ == MOVED.get(name, name)


def test_the_engine_keeps_its_released_names_and_arguments():
    """A line of the file is a module, and then each `NAME` or `name(argument,argument)` in it."""
    for line in (ROOT / "tests" / "data" / "released_engine_names.txt").read_text().splitlines():
        module, *entries = line.split()
        for entry in entries:
            name, _bracket, arguments = entry.rstrip(")").partition("(")
            found = getattr(import_module(module), name)
            if arguments:
                assert set(arguments.split(",")) <= signature(found).parameters.keys(), (module, name)


def test_an_old_name_gives_the_module_itself():
    from main.views.play import submit_turn as also_submit_turn

    from main import rules
    from main.configurations.rules import Rules
    from main.views import games, submit_turn

    assert rules.Rules is Rules
    assert games is import_module("main.play.views.games")
    assert submit_turn is also_submit_turn
