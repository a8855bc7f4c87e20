"""Tells faculty of the events that fail in games, for as long as there is something to mend.

A game keeps the events that it began with, so it can go on failing at one that has since been mended or deleted.
"""

from courseaffils.models import Course

from main.configurations.rules import events_of, rules_of
from main.models import Configuration, Event, EventFailure, Game, State

_EVALUATED = ("for_each", "condition", "message")


def record_failures(game: Game, state: State) -> None:
    failures = state.report["failures"]
    events = events_of(game.configuration, game.course) if failures else {}
    rows = [
        EventFailure(
            course_id=game.course_id, configuration_id=game.configuration_id, name=name, reason=reason, state=state
        )
        for name, reason in failures.items()
        if _still_applies(game, state, name, events)
    ]
    EventFailure.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["course", "configuration", "name"],
        update_fields=["reason", "state"],
    )


def standing_failures(course: Course) -> list[EventFailure]:
    """Those that a new game could meet too. An admin or the events file may have changed an event since it failed."""
    rows = EventFailure.objects.filter(course=course).select_related("configuration", "state__game")
    failures = list(rows.defer("state__data").order_by("pk"))
    events: dict[Configuration, dict[str, Event]] = {
        configuration: events_of(configuration, course) for configuration in {one.configuration for one in failures}
    }
    return [
        one
        for one in failures
        if one.state.game and _still_applies(one.state.game, one.state, one.name, events[one.configuration])
    ]


def _still_applies(game: Game, state: State, name: str, events: dict[str, Event]) -> bool:
    """Whether the events that caused a failure are unchanged. A turn's limit is reached by all of them together."""
    causes = rules_of(game.rulebook_id).event_definitions if state.report.get("stopped_at") == name else [name]
    return all(_is_as_in(game.rulebook_id, events.get(cause)) for cause in causes)


def _is_as_in(rulebook_id: str, event: Event | None) -> bool:
    if not (event and event.enabled):
        return False
    frozen = rules_of(rulebook_id).event_definitions.get(event.name, {})
    return all(frozen.get(part) == getattr(event, part) for part in _EVALUATED)
