"""A course's changes to its Configurations' events, and trying an event against games."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import pairwise
from typing import NamedTuple

from courseaffils.models import Course
from django.db import transaction

from engine import events
from engine.contract import Engine, State
from engine.table import Table
from main.models import Configuration, Event, EventFailure, Game

MOST_TURNS_PREVIEWED = 200


class TooManyEvents(Exception):
    pass


class PreviewedTurn(NamedTuple):
    turn: int
    messages: list[str]
    failure: str


@transaction.atomic
def put_events(course: Course, configuration: Configuration, changes: Iterable[tuple[events.Event, bool]]) -> int:
    """Give the course these events, each on or off, and count those that this changed.

    An event that equals the Configuration's own needs no row of the course's, and so follows later corrections to it.
    """
    inherited = {row.name: row for row in configuration.events.filter(course=None)}
    own = {row.name: row for row in configuration.events.filter(course=course)}
    changed = []
    for event, enabled in changes:
        name, wanted = event.name, (asdict(event), enabled)
        if _reads(own.get(name) or inherited.get(name)) == wanted:
            continue
        changed.append(name)
        if _reads(inherited.get(name)) == wanted:
            own.pop(name).delete()
        else:
            own[name], _created = configuration.events.update_or_create(
                course=course, name=name, defaults={**asdict(event), "enabled": enabled}
            )
    if len(inherited.keys() | own.keys()) > events.MOST_EVENTS:
        raise TooManyEvents
    EventFailure.objects.filter(course=course, configuration=configuration, name__in=changed).delete()
    return len(changed)


@transaction.atomic
def remove_event(row: Event) -> None:
    """Delete a course's own event. If it replaced one of the Configuration's, that one is back."""
    EventFailure.objects.filter(course=row.course_id, configuration=row.configuration_id, name=row.name).delete()
    row.delete()


def _reads(row: Event | None) -> tuple[dict[str, str], bool] | None:
    return (row.definition(), row.enabled) if row else None


def preview(event: events.CompiledEvent, engine: Engine, game: Game | None) -> list[PreviewedTurn]:
    """What the event would have said at each turn of a game; without one, of a game that a bot plays now."""
    seat = game.seat if game else 0
    states = _stored_states(game) if game else _bot_states(engine)
    turns = []
    for (_, before), (turn, after) in pairwise((turn, engine.view(state, seat)) for turn, state in states):
        report = events.report([event], before, after)
        messages = [notice["message"] for notice in report["notices"]]
        turns.append(PreviewedTurn(turn, messages, "".join(report["failures"].values())))
    return turns


def _stored_states(game: Game) -> Iterable[tuple[int, State]]:
    return game.states.filter(turn__gte=game.turn - MOST_TURNS_PREVIEWED).order_by("turn").values_list("turn", "data")


def _bot_states(engine: Engine) -> Iterator[tuple[int, State]]:
    table = Table.begin(engine, engine.default_state(), seed=1)
    for turn in range(MOST_TURNS_PREVIEWED + 1):
        table.play_out(engine.opponent, until_seat=0)
        yield turn, table.state
        if table.finished:
            return
        table.move_bot(0, engine.bots[engine.ladder[2]])
