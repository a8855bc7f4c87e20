"""Writes events as CSV, and reads them: in our own layout, or another program's that the engine knows."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import asdict, fields
from operator import itemgetter
from typing import NamedTuple

from engine.contract import Engine
from engine.events import MOST_EVENTS, CompiledEvent, Event, InvalidEvent
from engine.files import Row, UnreadableFile, find_header, overflow, read_table, rows_under, split_rows
from engine.text import gettext as _
from engine.text import quoted
from engine.variables import Variable

COLUMNS = ("name", "enabled", "severity", "scope", "for_each", "condition", "message")
OPTIONAL_COLUMNS = ("enabled", "for_each")
REQUIRED_COLUMNS = tuple(column for column in COLUMNS if column not in OPTIONAL_COLUMNS)
YES = ("", "yes", "y", "true", "on", "1")
NO = ("no", "n", "false", "off", "0")

# What a spreadsheet would take for a formula, full-width signs included, gets an apostrophe in front. So does the same
# behind apostrophes of its own, so that reading can always take one off.
_FORMULA = re.compile("'*[-=+@\uff0d\uff1d\uff0b\uff20]")
# What it would rewrite as a number, date or time gets an apostrophe and a space, in the same way.
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_FIGURE = re.compile(rf"(?:' )*+(?=.*\d)(?:[^\w']|\d|(?<=\d)e|[ap]m|{_MONTH})++", re.IGNORECASE)
_TRUTHS = ("true", "false")


class ImportedEvents(NamedTuple):
    events: list[tuple[Event, bool]]
    """The good rows, each with whether it is enabled."""
    problems: list[str]
    """Each fault of the other rows, with its row and column."""
    notes: list[str]


def write_events(rows: Iterable[tuple[Event, bool]]) -> str:
    """Encode it as utf-8-sig for a download, or Excel misreads accents."""
    file = io.StringIO()
    writer = csv.DictWriter(file, COLUMNS, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    for event, enabled in rows:
        cells = {column: _guarded(cell.strip()) for column, cell in asdict(event).items()}
        writer.writerow(cells | {"enabled": "yes" if enabled else "no"})
    return file.getvalue()


def read_events(text: str, engine: Engine) -> list[Event]:
    """All of the enabled events, or UnreadableFile naming every bad row."""
    imported = import_events(text, engine)
    if imported.problems:
        raise UnreadableFile(*imported.problems)
    return [event for event, enabled in imported.events if enabled]


def import_events(text: str, engine: Engine, shape: Variable | None = None) -> ImportedEvents:
    """The good rows and the faults of the rest. Raises UnreadableFile only if the file as a whole cannot be read.

    `shape` stands in for the engine's own declarations, where a site has narrowed or added to them.
    """
    text, problems = _without_wide_rows(text)
    rows, notes = _rows_and_notes(text, engine)
    events = []
    first_rows: dict[str, int] = {}
    for number, row in rows:
        if "fault" in row:
            faults = {row["column"]: row["fault"]}
        else:
            event, faults = _judge(row, engine, shape or engine.state_shape)
            if event.name and (first := first_rows.setdefault(event.name, number)) != number:
                faults["name"] = _("%(name)s is in row %(row)d too.") % {"name": quoted(event.name), "row": first}
            if not faults:
                events.append((event, row.get("enabled", "").casefold() in YES))
        problems += [
            (number, _("Row %(row)d, %(column)s: %(fault)s") % {"row": number, "column": column, "fault": fault})
            for column, fault in faults.items()
        ]
    return ImportedEvents(events, [problem for _number, problem in sorted(problems, key=itemgetter(0))], notes)


def _without_wide_rows(text: str) -> tuple[str, list[tuple[int, str]]]:
    """The table with those rows emptied, and their faults: one stray comma should not cost the whole file."""
    header = find_header(text, lambda cells: sum(cell.casefold() in COLUMNS for cell in cells))
    if header is None:
        return text, []
    rows = rows_under(header, text)
    if len(rows) > MOST_EVENTS:
        raise UnreadableFile(_("It has more than %d events.") % MOST_EVENTS)
    faults = {number: fault for number, cells in rows if (fault := overflow(header, number, cells))}
    if faults:
        kept = {number: cells for number, cells in split_rows(text, header.separator) if number not in faults}
        file = io.StringIO()
        csv.writer(file, delimiter=header.separator).writerows(kept.get(row + 1, []) for row in range(max(kept)))
        text = file.getvalue()
    return text, list(faults.items())


def _rows_and_notes(text: str, engine: Engine) -> tuple[list[tuple[int, Row]], list[str]]:
    """Where the engine could not translate a row, it gives only the `column` and its `fault`."""
    try:
        rows = read_table(text, REQUIRED_COLUMNS, OPTIONAL_COLUMNS)
    except UnreadableFile:
        if foreign := engine.foreign_events(text):
            return foreign
        raise
    return [(number, {column: _unguarded(cell) for column, cell in row.items()}) for number, row in rows], []


def _judge(row: Row, engine: Engine, shape: Variable) -> tuple[Event, dict[str, str]]:
    cells = {field.name: row.get(field.name, "") for field in fields(Event)}
    cells |= {"severity": cells["severity"].casefold(), "scope": cells["scope"].casefold()}
    event = Event(**cells | {"condition": _as_typed(cells["condition"])})
    faults: dict[str, str] = {}
    try:
        CompiledEvent(event, shape, engine.event_scopes)
    except InvalidEvent as error:
        faults.update(error.faults)
    if row.get("enabled", "").casefold() not in YES + NO:
        faults["enabled"] = _("%s is neither yes nor no.") % quoted(row["enabled"])
    return event, faults


def _guarded(cell: str) -> str:
    """A spreadsheet drops a leading apostrophe and capitalises `True`, but not after a space, which reading strips."""
    space = " " if cell.startswith("'") or cell.casefold() in _TRUTHS else ""
    return space + _guard_for(cell) + cell


def _unguarded(cell: str) -> str:
    return cell.removeprefix(_guard_for(cell))


def _guard_for(cell: str) -> str:
    return "'" if _FORMULA.match(cell) else "' " if _FIGURE.fullmatch(cell) else ""


def _as_typed(condition: str) -> str:
    """Undo what a spreadsheet does to a condition that has no guard, such as one typed into it."""
    if condition.casefold() in _TRUTHS:
        return condition.capitalize()
    # `road' in after.built` has lost the apostrophe that it began with.
    is_open = re.match(r"[\w -]+' *(in\b|not\b|==|!=)", condition) and condition.count("'") % 2
    return f"'{condition}" if is_open else condition
