"""Reads an engine's events from CSV."""

from engine.contract import Engine
from engine.events import MOST_EVENTS, CompiledEvent, Event, InvalidEvent
from engine.files import UnreadableFile, read_table
from engine.text import gettext as _
from engine.text import quoted

REQUIRED_COLUMNS = ("name", "condition", "message", "severity", "scope")


def read_events(text: str, engine: Engine) -> list[Event]:
    """All of the events, or UnreadableFile naming every bad row."""
    rows = read_table(text, REQUIRED_COLUMNS, optional=["for_each"])
    if len(rows) > MOST_EVENTS:
        raise UnreadableFile(_("It has more than %d events.") % MOST_EVENTS)
    events, problems = [], []
    first_rows: dict[str, int] = {}
    for number, row in rows:
        event = Event(**{**row, "severity": row["severity"].casefold(), "scope": row["scope"].casefold()})
        faults: dict[str, str] = {}
        try:
            CompiledEvent(event, engine.state_shape, engine.event_scopes)
        except InvalidEvent as error:
            faults.update(error.faults)
        if event.name and first_rows.setdefault(event.name, number) != number:
            faults["name"] = _("%(name)s is in row %(row)d too.") % {
                "name": quoted(event.name),
                "row": first_rows[event.name],
            }
        problems += [
            _("Row %(row)d, %(column)s: %(fault)s") % {"row": number, "column": column, "fault": fault}
            for column, fault in faults.items()
        ]
        events.append(event)
    if problems:
        raise UnreadableFile(*problems)
    return events
