"""A course's changes to its Configurations' events, and trying an event against games."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from itertools import chain, pairwise
from typing import NamedTuple

from courseaffils.models import Course
from django.db import transaction
from django.db.models import Exists, OuterRef

from engine import events
from engine.contract import Engine, State
from engine.table import Table
from main.access import flagship_first
from main.configurations.rules import Rules, current_rules, events_of
from main.configurations.schemas import InvalidData
from main.models import Assignment, Configuration, Event, EventFailure, Game

MOST_TURNS_PREVIEWED = 200
# A whole preview may take this many times what one turn may.
PREVIEW_ALLOWANCE = 5


class TooManyEvents(Exception):
    pass


class PreviewedTurn(NamedTuple):
    turn: int
    messages: list[str]
    failure: str
    is_untried: bool = False


def configurations_for(course: Course) -> list[Configuration]:
    """The installed ones, those that the course plays first. Each has `is_offered`: whether an assignment uses it."""
    assignments = Assignment.objects.filter(section__course=course, state__configuration=OuterRef("pk"))
    rows = Configuration.objects.annotate(
        is_offered=Exists(assignments), is_shown=Exists(assignments.filter(is_visible=True))
    ).order_by("-is_shown", "-is_offered", flagship_first(), "-is_default", "pk")
    return [row for row in rows if row.is_installed]


def is_offered(course: Course, configuration: Configuration) -> bool:
    """Whether its events can reach any of the course's students."""
    return Assignment.objects.filter(section__course=course, state__configuration=configuration).exists()


def left_on(course: Course, configuration: Configuration, imported: Iterable[tuple[events.Event, bool]]) -> list[str]:
    """The names of the events that are on, though a file has no row for them."""
    in_file = {event.name for event, _enabled in imported}
    return [name for name, row in events_of(configuration, course).items() if row.enabled and name not in in_file]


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
        if _definition_and_enabled(own.get(name) or inherited.get(name)) == wanted:
            continue
        changed.append(name)
        if _definition_and_enabled(inherited.get(name)) == wanted:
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


def _definition_and_enabled(row: Event | None) -> tuple[dict[str, str], bool] | None:
    return (row.definition(), row.enabled) if row else None


def preview(event: events.CompiledEvent, configuration: Configuration, game: Game | None) -> list[PreviewedTurn]:
    """What the event would have said at each turn of a game; without one, of a game that a bot plays now."""
    rules, seat = current_rules(configuration), game.seat if game else 0
    states = _stored_states(game) if game else bot_states(rules.engine, _start_for_a_bot(configuration, rules))
    # The event is for new games, which have the optional variables that were added since this one began.
    views = ((turn, rules.engine.view(rules.with_defaults(state), seat)) for turn, state in states)
    turns, usage = [], events.Usage()
    for (_, before), (turn, after) in pairwise(views):
        if rules.engine.is_mid_round(after):
            continue
        if (
            usage.steps > PREVIEW_ALLOWANCE * events.MOST_STEPS
            or usage.notices > PREVIEW_ALLOWANCE * events.MOST_NOTICES
            or usage.characters > PREVIEW_ALLOWANCE * events.MOST_CHARACTERS
        ):
            turns.append(PreviewedTurn(turn, [], "", is_untried=True))
            continue
        report = events.report([event], before, after, usage, rules.decides(after), seat)
        messages = [notice["message"] for notice in report["notices"]]
        turns.append(PreviewedTurn(turn, messages, "".join(report["failures"].values())))
    return turns


def _stored_states(game: Game) -> Iterable[tuple[int, State]]:
    return game.states.filter(turn__gte=game.turn - MOST_TURNS_PREVIEWED).order_by("turn").values_list("turn", "data")


def _start_for_a_bot(configuration: Configuration, rules: Rules) -> State:
    """The Configuration's defaults. If an admin has made them invalid, a shipped starting state instead."""
    shipped = configuration.states.shipped().order_by("pk").values_list("data", flat=True)
    for start in chain([rules.state_shape.fresh_default()], shipped.iterator()):
        with suppress(InvalidData):
            return rules.valid_start(start)
    return rules.engine.default_state()


def bot_states(engine: Engine, start: State) -> Iterator[tuple[int, State]]:
    table = Table.begin(engine, start, seed=1)
    for turn in range(MOST_TURNS_PREVIEWED + 1):
        table.play_out(engine.opponent, until_seat=0)
        yield turn, table.state
        if table.finished:
            return
        table.move_bot(0, engine.bots[engine.ladder[2]])
