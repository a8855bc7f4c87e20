"""Every module of the first release can still be imported under its name."""

from importlib import import_module

from main.moved import MOVED
from tests.helpers import ROOT

RELEASED = (ROOT / "tests" / "data" / "released_modules.txt").read_text().split()


def test_every_released_module_imports():
    for name in RELEASED:
        assert import_module(name).__name__ == MOVED.get(name, name)


def test_an_old_name_gives_the_module_itself():
    from main.views.play import submit_turn as also_submit_turn

    from main import rules
    from main.configurations.rules import Rules
    from main.views import games, submit_turn

    assert rules.Rules is Rules
    assert games is import_module("main.play.views.games")
    assert submit_turn is also_submit_turn
