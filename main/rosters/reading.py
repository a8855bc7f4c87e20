"""Reads a roster: a table under a header, or a bare list. It needs no database."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from django.utils.translation import gettext as _

from engine.files import Header, UnreadableFile, find_header, overflow, rows_under, split_rows
from engine.text import listed, quoted
from main.rosters.columns import Column, column_of, merit
from main.rosters.lists import UnclearLine, students_in_line
from main.rosters.students import Student, as_address, as_username, faults_of, is_username, split_name, tidy

MOST_STUDENTS = 5000
MOST_ROWS = 10_000
MOST_COLUMNS = 2000
MOST_COLUMNS_READ = 30
MOST_FAULTS = 100
MOST_HEADINGS_NAMED = 8

_SUMMARY_ROW = re.compile(r"(points possible|(grand )?totals?|(overall )?average)(\W+\d+( \w+)?|\W*)", re.IGNORECASE)
_TEST_LOGIN = re.compile(r"[0-9a-f]{40}|.+_previewuser")


@dataclass
class Roster:
    students: list[Student] = field(default_factory=list)
    # What was left out on purpose, so that nothing is dropped in silence.
    notes: list[str] = field(default_factory=list)


def read_roster(text: str) -> Roster:
    """All of the students, or UnreadableFile naming each bad row."""
    reader = _Reader()
    header = find_header(text, merit)
    if header and not _is_just_a_username(header):
        reader.read_table(header, text)
    else:
        reader.read_list(text)
    if reader.faults:
        raise UnreadableFile(*reader.faults)
    if not reader.students:
        raise UnreadableFile(_("It names no students."))
    return Roster(list(reader.students.values()), reader.notes)


def _is_just_a_username(header: Header) -> bool:
    """Such as "student", some way down a bare list."""
    heading, *others = header.headings
    return header.number > 1 and not others and column_of(heading) not in (Column.USERNAME, Column.EMAIL)


class _Reader:
    def __init__(self) -> None:
        self.students: dict[str, Student] = {}
        self.notes: list[str] = []
        self.faults: list[str] = []

    def read_table(self, header: Header, text: str) -> None:
        columns = [column_of(heading) for heading in header.headings]
        if Column.USERNAME not in columns and Column.EMAIL not in columns:
            message = _("Row %(row)d has the headings %(headings)s. Head one column “Username” or “Email”.")
            raise UnreadableFile(message % {"row": header.number, "headings": _some(header.headings)})
        rows = rows_under(header, text)
        if len(rows) > MOST_ROWS:
            raise UnreadableFile(_("It has more than %d rows. Split it into parts.") % MOST_ROWS)
        if len(columns) > MOST_COLUMNS or len(columns) - columns.count(None) > MOST_COLUMNS_READ:
            raise UnreadableFile(_("It has too many columns. Keep only those that say who the students are."))
        if unread := [heading for heading in header.headings if heading and not column_of(heading)]:
            self.notes.append(_("Columns not read: %s.") % _some(unread))

        for number, cells in takewhile(lambda line: line[0] < header.number, split_rows(text, header.separator)):
            if _resembles_student(columns, cells):
                self.refuse(number, _("it looks like a student, but is above the header. Move or delete it."))
        for number, cells in rows:
            if fault := overflow(header, number, cells):
                self.record(fault)
                continue
            try:
                student = _student_in_row(number, header.headings, columns, cells)
            except UnclearLine as error:
                self.refuse(number, str(error))
                continue
            if _is_nobody(student):
                text_of_row = quoted(student.name or next(filter(None, cells)))
                self.note(_("Row %(row)d, %(text)s, is not a student.") % {"row": number, "text": text_of_row})
            else:
                self.add(student)

    def read_list(self, text: str) -> None:
        has_addresses = "@" in text
        for number, line in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
            try:
                students = students_in_line(number, line)
            except UnclearLine as error:
                self.refuse(number, str(error))
                continue
            for student in students:
                if has_addresses and "@" not in student.username:
                    message = _("%s is not an address like the rest. If it is a username, add a first row, “Username”.")
                    self.refuse(number, message % quoted(student.username))
                else:
                    self.add(student)

    def add(self, student: Student) -> None:
        if faults := faults_of(student):
            for fault in faults:
                self.refuse(student.row, fault)
            return
        first = self.students.setdefault(student.username, student)
        if first.summary() != student.summary():
            message = _("%(username)s is in row %(row)d too, with other details. Keep one of the two.")
            self.refuse(student.row, message % {"username": quoted(student.username), "row": first.row})
        elif first is not student:
            self.note(_("Row %(row)d repeats row %(first)d.") % {"row": student.row, "first": first.row})
        if len(self.students) > MOST_STUDENTS:
            raise UnreadableFile(_("It has more than %d students. Split it into parts.") % MOST_STUDENTS)

    def note(self, note: str) -> None:
        if len(self.notes) <= MOST_FAULTS:
            self.notes.append(note if len(self.notes) < MOST_FAULTS else _("More rows like these were left out."))

    def refuse(self, number: int, fault: str) -> None:
        self.record(_("Row %(row)d: %(fault)s") % {"row": number, "fault": fault})

    def record(self, fault: str) -> None:
        if len(self.faults) == MOST_FAULTS:
            raise UnreadableFile(*self.faults, _("There are more faults after these."))
        self.faults.append(fault)


def _some(headings: list[str]) -> str:
    named = [quoted(heading) for heading in headings if heading]
    more = len(named) - MOST_HEADINGS_NAMED
    return listed([*named[:MOST_HEADINGS_NAMED], _("%d more") % more] if more > 0 else named)


def _student_in_row(number: int, headings: list[str], columns: list[Column | None], cells: list[str]) -> Student:
    values = dict.fromkeys(Column, "")
    sources: dict[Column, str] = {}
    identifiers = []
    for index, column in enumerate(columns):
        if column is None:
            continue
        heading, text = tidy(headings[index]), _text_of(cells[index]) if index < len(cells) else ""
        identifiers.append([heading, text])
        if text and values[column] and column is not Column.IDENTIFIER and text.lower() != values[column].lower():
            message = _("the columns %s mean the same, but differ. Delete or rename one of them.")
            raise UnclearLine(message % listed([quoted(sources[column]), quoted(heading)]))
        if text:
            values[column], sources[column] = text, heading

    first, last, name = values[Column.FIRST_NAME], values[Column.LAST_NAME], values[Column.NAME]
    if name and not (first and last):
        # Beside "Surname" alone, "Name" is the other half, unless it holds both.
        is_whole = all(word in name.replace(",", " ").split() for word in (first or last).split())
        first, last = split_name(name) if is_whole else (first or name, last or name)
    email = as_address(values[Column.EMAIL])
    username = as_username(values[Column.USERNAME] or email)
    return Student(number, username, first, last, email, values[Column.SECTION], identifiers)


def _text_of(cell: str) -> str:
    """Some exporters write ="0070", so that a spreadsheet keeps the zeros."""
    formula = re.fullmatch(r'="([^"]*)"', cell)
    return tidy(formula[1] if formula else cell)


def _resembles_student(columns: list[Column | None], cells: list[str]) -> bool:
    """Sorting a sheet can carry its header down among the students, who must not be taken for titles."""
    values = dict(zip(columns, cells, strict=False))
    filled = sum(map(bool, cells)) >= len(set(columns) - {None, Column.IDENTIFIER})
    if Column.EMAIL in columns:
        return filled and "@" in values.get(Column.EMAIL, "") and is_username(as_address(values[Column.EMAIL]))
    return filled and is_username(as_username(values.get(Column.USERNAME, "")))


def _is_nobody(student: Student) -> bool:
    """Whether the row is no real student: a gradebook's settings or totals, or its test student."""
    texts = [text for heading, text in student.identifiers if text and column_of(heading) is not Column.SECTION]
    if student.name.lower() == "test student" and re.fullmatch(r"[0-9a-f]{32,}|", student.username):
        return True
    if _TEST_LOGIN.fullmatch(student.username):
        return True
    return not texts or bool(_SUMMARY_ROW.fullmatch(texts[0]) and all(text.isdigit() for text in texts[1:]))
