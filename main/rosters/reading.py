"""Reads a roster: a table, or a bare list. It needs no database."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from engine.files import UnreadableFile
from engine.text import listed, quoted
from main.rosters.columns import NAMES, SIGN_IN, Column, column_of
from main.rosters.layout import MOST_ROWS, Choices, Layout, cell, layout_of
from main.rosters.lists import UnclearLine, students_in_line
from main.rosters.students import (
    Student,
    as_address,
    as_username,
    faults_of,
    is_address,
    is_username,
    name_words,
    split_name,
)

MOST_STUDENTS = 5000
MOST_COLUMNS_READ = 30
MOST_FAULTS = 100
MOST_HEADINGS_NAMED = 8

_SUMMARY_ROW = re.compile(r"(points possible|(grand )?totals?|(overall )?average)(\W+\d+( \w+)?|\W*)", re.IGNORECASE)
_TEST_LOGIN = re.compile(r"[0-9a-f]{40}|.+_previewuser")
_NOT_KEPT = {None, Column.PREFERRED_NAME, Column.ROLE, Column.STATUS}


@dataclass
class Roster:
    students: list[Student] = field(default_factory=list)
    # What was left out on purpose, so that nothing is dropped in silence.
    notes: list[str] = field(default_factory=list)
    # Rows that may be students, but could not be read.
    faults: list[str] = field(default_factory=list)
    # What was read in a way that the instructor should check.
    doubts: list[str] = field(default_factory=list)
    # How many rows were left out for a role or a status.
    not_in_class: int = 0
    layout: Layout | None = None


class UnusableTable(UnreadableFile):
    """It gave no students, but might if the instructor said which column is which."""

    def __init__(self, layout: Layout | None, *problems: str) -> None:
        super().__init__(*problems)
        self.layout = layout


def read_roster(text: str, choices: Choices | None = None) -> Roster:
    """Every row that is a student, and a word on each other one. Raises UnreadableFile if there is no student."""
    layout = layout_of(text, choices or Choices())
    reader = _Reader(layout)
    if layout:
        reader.read_table(layout)
    else:
        reader.read_list(text)
    roster = reader.finish()
    if not roster.students:
        raise UnusableTable(layout, *roster.faults or [_("It names no students."), *roster.notes])
    return roster


def some(texts: list[str], most: int = MOST_HEADINGS_NAMED) -> str:
    named = [quoted(text) for text in texts if text]
    more = len(named) - most
    return listed([*named[:most], _("%d more") % more] if more > 0 else named)


class _Reader:
    def __init__(self, layout: Layout | None) -> None:
        self.roster = Roster(layout=layout, doubts=list(layout.doubts) if layout else [])
        self.rows: dict[str, list[Student]] = defaultdict(list)

    def read_table(self, layout: Layout) -> None:
        if SIGN_IN.isdisjoint(layout.columns):
            message = _("No column has usernames or addresses. Head one column “Username” or “Email”.")
            found = [
                _("Row %(row)d has the headings %(all)s.") % {"row": layout.header_row, "all": some(layout.headings)}
            ]
            raise UnusableTable(layout, " ".join([*found, message]) if any(layout.headings) else message)
        read = [(index, column) for index, column in enumerate(layout.columns) if column]
        if len(read) > MOST_COLUMNS_READ:
            raise UnreadableFile(_("It has too many columns. Keep only those that say who the students are."))
        self.note_columns(layout)

        for number, cells in layout.above:
            if _resembles_student(layout.columns, cells):
                self.refuse(number, _("it looks like a student, but is above the header. Move or delete it."))
        for number, cells in layout.rows:
            if not cells:
                self.refuse(number, _("a cell is too long, or a quotation mark is not closed."))
            elif any(cells[len(layout.headings) :]):
                self.refuse(number, _("it has more cells than the header. Put quotation marks round text with commas."))
            else:
                self.read_row(
                    layout, number, cells, [(layout.headings[at], kind, cell(cells, at)) for at, kind in read]
                )

    def note_columns(self, layout: Layout) -> None:
        unread = [heading for heading, column in zip(layout.headings, layout.columns, strict=True) if not column]
        if any(unread) and NAMES.isdisjoint(layout.columns):
            self.roster.doubts.append(_("No column was read as names. Columns not read: %s.") % some(unread))
        elif any(unread):
            self.note(_("Columns not read: %s.") % some(unread))
        elif unnamed := [at for at, column in enumerate(layout.columns) if not column and layout.sample(at)]:
            self.note(_("Columns not read: %s.") % listed(map(layout.label, unnamed[:MOST_HEADINGS_NAMED])))
        if len(halves := NAMES.intersection(layout.columns)) == 1 and Column.NAME not in halves:
            self.roster.doubts.append(_("Only one half of each name was read. Check which column is which."))
        for kind in (Column.USERNAME, Column.EMAIL, Column.SECTION, Column.FIRST_NAME, Column.LAST_NAME):
            same = [index for index, column in enumerate(layout.columns) if column is kind]
            if same[1:] and any(len({cell(cells, at).lower() for at in same} - {""}) > 1 for _n, cells in layout.rows):
                message = _("The columns %s mean the same, but differ. The first that is filled was read.")
                self.roster.doubts.append(message % listed(map(layout.label, same)))
        if unknown := [text for (_index, text), is_in in layout.standings.items() if is_in is None]:
            message = _("MVSim does not know the roles or statuses %s, and kept those rows. Check who is in the class.")
            self.roster.doubts.append(message % some(unknown))

    def read_row(self, layout: Layout, number: int, cells: list[str], read: list[tuple[str, Column, str]]) -> None:
        student = _student_in_row(number, read)
        about = {"row": number, "who": quoted(student.name or student.username or next(filter(None, cells)))}
        against = [standing for standing in layout.standings_in(cells) if layout.standings[standing] is False]
        if _is_nobody(student, read):
            self.note(_("Row %(row)d, %(who)s, is not a student.") % about)
        elif against:
            self.roster.not_in_class += 1
            why = quoted(layout.in_words(against[0]), 80)
            self.note(_("Row %(row)d, %(who)s, is left out for %(why)s.") % (about | {"why": why}))
        else:
            if student.email not in ("", student.username) and not is_address(student.email):
                message = _("Row %(row)d: %(text)s is not an e-mail address, so %(who)s has none.")
                self.note(message % (about | {"text": quoted(student.email)}))
                student.identifiers = [pair for pair in student.identifiers if as_address(pair[1]) != student.email]
                student.email = ""
            self.add(student)

    def read_list(self, text: str) -> None:
        has_addresses = "@" in text
        lines = [(number, line) for number, line in enumerate(re.split(r"\r\n|\r|\n", text), start=1) if line.strip()]
        if len(lines) > MOST_ROWS:
            raise UnreadableFile(_("It has more than %d rows. Split it into parts.") % MOST_ROWS)
        for number, line in lines:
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
            self.refuse(student.row, " ".join(faults))
            return
        self.rows[student.username].append(student)
        if len(self.rows) > MOST_STUDENTS:
            raise UnreadableFile(_("It has more than %d students. Split it into parts.") % MOST_STUDENTS)

    def finish(self) -> Roster:
        sizes = Counter(
            section for rows in self.rows.values() for section in {student.section.casefold() for student in rows}
        )
        self.roster.students = [self.one_of(rows, sizes) for rows in self.rows.values()]
        return self.roster

    def one_of(self, rows: list[Student], sizes: Counter[str]) -> Student:
        """A student in a lecture and a lab has a row for each. The smaller section says more, so they go there."""
        first, *others = rows
        same = [first]
        for other in others:
            pairs = [(name_words(first.name), name_words(other.name)), (first.email, other.email)]
            if any(mine and theirs and mine != theirs for mine, theirs in pairs):
                message = _("%(username)s is in row %(row)d too, with other details. That row was read.")
                self.refuse(other.row, message % {"username": quoted(other.username), "row": first.row})
                continue
            same.append(other)
            if other.section.casefold() == first.section.casefold():
                self.note(_("Row %(row)d repeats row %(first)d.") % {"row": other.row, "first": first.row})
        sections = list({one.section.casefold(): one.section for one in reversed(same) if one.section}.values())
        first.section = min(sections, key=lambda section: sizes[section.casefold()], default="")
        named = next((one for one in same if one.name), first)
        first.first_name, first.last_name = named.first_name, named.last_name
        first.email = next((one.email for one in same if one.email), "")
        if sections[1:]:
            message = _("%(who)s is in the sections %(all)s, and goes in the smallest, %(section)s.")
            who = quoted(first.name or first.username)
            self.note(message % {"who": who, "all": some(sections[::-1]), "section": quoted(first.section)})
        return first

    def note(self, note: str) -> None:
        _append(self.roster.notes, note)

    def refuse(self, number: int, fault: str) -> None:
        _append(self.roster.faults, _("Row %(row)d: %(fault)s") % {"row": number, "fault": fault})


def _append(lines: list[str], line: str) -> None:
    if len(lines) <= MOST_FAULTS:
        lines.append(line if len(lines) < MOST_FAULTS else _("There are more rows like these."))


def _student_in_row(number: int, read: list[tuple[str, Column, str]]) -> Student:
    values = dict.fromkeys(Column, "") | {column: text for _heading, column, text in reversed(read) if text}
    # Of "Ida van Dam" and "van Dam, Ida", only the second says where the last name begins.
    names = [text for _heading, column, text in read if column is Column.NAME]
    name = next(
        (text for text in names if "," in text and name_words(text) == name_words(values[Column.NAME])),
        values[Column.NAME],
    )
    first, last = values[Column.FIRST_NAME], values[Column.LAST_NAME]
    if name and not (first and last):
        # Beside "Surname" alone, "Name" is the other half, unless it holds both.
        is_whole = name_words(first or last) <= name_words(name)
        first, last = split_name(name) if is_whole else (first or name, last or name)
    if preferred := values[Column.PREFERRED_NAME]:
        is_whole = "," in preferred or name_words(last) < name_words(preferred)
        first = re.sub(rf"^{re.escape(last)},|{re.escape(last)}$", "", preferred).strip() if is_whole else preferred
        if is_whole and last and first == preferred:
            first, last = split_name(preferred)
    email = as_address(values[Column.EMAIL])
    username = as_username(values[Column.USERNAME] or email)
    identifiers = [[heading, text] for heading, column, text in read if _is_kept(heading, column)]
    return Student(number, username, first, last, email, values[Column.SECTION], identifiers)


def _is_kept(heading: str, column: Column) -> bool:
    """Not under a heading that the instructor has overruled, by which a grade file would take it for something else."""
    return column not in _NOT_KEPT and (
        column is Column.IDENTIFIER or column_of(heading) in (column, Column.IDENTIFIER)
    )


def _resembles_student(columns: list[Column | None], cells: list[str]) -> bool:
    """Sorting a sheet can carry its header down among the students, who must not be taken for titles."""
    values = dict(zip(columns, cells, strict=False))
    filled = sum(map(bool, cells)) >= len(set(columns) - _NOT_KEPT - {Column.IDENTIFIER})
    if Column.EMAIL in columns:
        return filled and "@" in values.get(Column.EMAIL, "") and is_username(as_address(values[Column.EMAIL]))
    return filled and is_username(as_username(values.get(Column.USERNAME, "")))


def _is_nobody(student: Student, read: list[tuple[str, Column, str]]) -> bool:
    """Whether the row is no real student: a gradebook's settings or totals, or its test student."""
    texts = [text for _heading, column, text in read if text and column is not Column.SECTION]
    if student.name.lower() == "test student" and re.fullmatch(r"[0-9a-f]{32,}|", student.username):
        return True
    if _TEST_LOGIN.fullmatch(student.username):
        return True
    if not student.username and texts[1:] == [] and student.name.lower() in ("date", "points", "class average"):
        return True
    return not texts or bool(_SUMMARY_ROW.fullmatch(texts[0]) and all(text.isdigit() for text in texts[1:]))
