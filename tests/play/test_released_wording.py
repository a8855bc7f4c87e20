"""Misleading words that release 0.1 stored."""

from importlib import import_module

import pytest
from django.apps import apps

from main.models import Event, State
from tests.charts.test_figures import get, played_by
from tests.helpers import text_of

MIGRATION = import_module("main.migrations.0002_count_turns_in_one_class_period")


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("You won after {count(after.turns, 'turn', 'turns')}.", "The game is yours."),
        ("Victory after {after.turns} turns.", "Victory after 19 turns."),
    ],
)
def test_a_stored_win_does_not_give_everyones_turns_as_the_students(as_student, student, course, message, shown):
    Event.objects.filter(configuration__key="risk-1", name="You won").update(message=message)
    game = played_by("champion", student, course, "risk-1/short")
    assert "after 19 turns" in str(game.states.get(turn=game.turn).report)
    assert shown in text_of(get(as_student, "report", game.pk, game.turn))
    for route in ("history", "debrief"):
        assert "won after" not in text_of(get(as_student, route, game.pk))


def test_an_upgrade_corrects_the_released_description_and_keeps_an_admins(db):
    state = State.objects.filter(key="risk-1/short")
    shipped = state.get().description
    for before, after in ((MIGRATION.RELEASED, shipped), ("Ours", "Ours")):
        state.update(description=before)
        MIGRATION.correct_description(apps, None)
        assert state.get().description == after
