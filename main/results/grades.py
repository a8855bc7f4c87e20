"""Writes a number for each student as a file that a gradebook imports. It does not care where the numbers came from."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.spreadsheets import BYTE_ORDER_MARK, csv_pieces
from main.models import CourseSection, RosterEntry
from main.naming import display_name
from main.rosters.columns import Column, column_of

LONGEST_TITLE = 100
_IGNORED_BY_CANVAS = re.compile(r"(current|final|override) (score|points|grade)", re.IGNORECASE)


@dataclass(frozen=True)
class Person:
    user: User
    is_rostered: bool
    identifiers: dict[str, str]
    """The roster's identity columns, in order. Someone who joined by code has none."""
    known: dict[Column, str]
    """What can be said of them to any system."""

    @property
    def name(self) -> str:
        return display_name(self.user)

    def has(self, *headings: str) -> bool:
        return any(re.sub(r"\W", "", heading).casefold() in headings for heading in self.identifiers)


@dataclass(frozen=True)
class System:
    name: object
    headings: tuple[str, ...]
    """For a class that no roster of this system has named."""
    listed: Callable[[Person], bool]
    """Whether the person's identifiers came from this system."""
    matched_by: Column = Column.USERNAME
    username_prefix: str = ""
    title_suffix: str = ""
    last_column: tuple[str, str] | None = None
    start: str = ""


def _is_brightspace(person: Person) -> bool:
    return person.has("orgdefinedid") or any(
        text.startswith("#") for heading, text in person.identifiers.items() if column_of(heading) is Column.USERNAME
    )


def _is_moodle(person: Person) -> bool:
    return person.has("idnumber", "idnummer", "numérodidentification", "númerodeid", "institution")


SYSTEMS = {
    "canvas": System(
        "Canvas",
        ("Student", "ID", "SIS User ID", "SIS Login ID", "Section"),
        lambda person: person.has("sisloginid", "sisuserid"),
    ),
    "moodle": System(
        "Moodle",
        ("First name", "Last name", "ID number", "Email address"),
        _is_moodle,
        matched_by=Column.EMAIL,
        start=BYTE_ORDER_MARK,
    ),
    "blackboard": System(
        "Blackboard",
        ("Last Name", "First Name", "Username", "Student ID"),
        lambda person: person.has("username") and person.has("studentid") and not _is_brightspace(person),
        start=BYTE_ORDER_MARK,
    ),
    "brightspace": System(
        "Brightspace",
        ("Username", "Last Name", "First Name", "Email"),
        _is_brightspace,
        username_prefix="#",
        title_suffix=" Points Grade",
        last_column=("End-of-Line Indicator", "#"),
    ),
}
PLAIN = System(
    gettext_lazy("Any spreadsheet"),
    ("Username", "Last name", "First name", "Email", "Section"),
    lambda person: False,
    start=BYTE_ORDER_MARK,
)
FORMATS = {**SYSTEMS, "plain": PLAIN}


@dataclass(frozen=True)
class Doubts:
    """Students whom the gradebook may fail to match, because its own roster did not list them."""

    guessed: list[Person]
    """They are in the file under the username or address that they have here."""
    left_out: list[Person]
    """They lack what the system matches by, and one such row can make it refuse the whole file."""


def people_of(course: Course, students: Iterable[tuple[User, CourseSection]]) -> list[Person]:
    entries = {entry.user_id: entry for entry in RosterEntry.objects.filter(course=course).order_by("pk")}
    people, unlisted = [], RosterEntry()
    for user, section in students:
        entry = entries.get(user.pk, unlisted)
        known = {
            Column.USERNAME: entry.username or user.username,
            Column.EMAIL: entry.email or user.email,
            Column.NAME: ", ".join(filter(None, [user.last_name, user.first_name])) or user.username,
            Column.FIRST_NAME: user.first_name,
            Column.LAST_NAME: user.last_name,
            Column.SECTION: section.name,
        }
        people.append(Person(user, entry is not unlisted, dict(entry.identifiers), known))
    return people


def source_of(person: Person) -> System | None:
    return next((system for system in SYSTEMS.values() if system.listed(person)), None)


def likeliest_format(people: list[Person]) -> str:
    counts = {key: sum(map(system.listed, people)) for key, system in SYSTEMS.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else "plain"


def doubts_about(system: System, people: list[Person]) -> Doubts:
    strangers = [] if system is PLAIN else [person for person in people if not system.listed(person)]
    return Doubts(
        [person for person in strangers if person.known[system.matched_by]],
        [person for person in strangers if not person.known[system.matched_by]],
    )


def title_fault(system: System, title: str) -> str:
    """Why the system would not take a column of this title for grades."""
    if column_of(title):
        return _("That heading says who a student is. Choose another.")
    if system is SYSTEMS["canvas"] and (ignored := _IGNORED_BY_CANVAS.search(title)):
        return _("Canvas ignores a column with “%s” in its title. Choose another.") % ignored[0]
    return ""


def scaled(grades: Mapping[int, float | None], out_of: float, full_marks: float | None) -> dict[int, float | None]:
    """In proportion, from 0 up to `out_of` for reaching `full_marks`: by default, the highest of these grades."""
    full = full_marks or max([0, *(grade for grade in grades.values() if grade is not None)])
    return {
        student: None if grade is None else out_of * min(1, grade / full) if grade > 0 else 0
        for student, grade in grades.items()
    }


def grade_file(system: System, title: str, people: list[Person], grades: Mapping[int, float | None]) -> str:
    """`grades` is by user id. Anyone without one gets an empty cell."""
    headings = _headings(system, people)
    last_heading, last_cell = ([text] for text in system.last_column) if system.last_column else ([], [])
    rows: list[list[object]] = [
        [*headings, title.removesuffix(system.title_suffix) + system.title_suffix, *last_heading]
    ]
    for person in people:
        if system.listed(person) or person.known[system.matched_by]:
            identity = [_identity(system, person, heading) for heading in headings]
            rows.append([*identity, _plain_number(grades.get(person.user.pk)), *last_cell])
    return system.start + "".join(csv_pieces(rows))


def _headings(system: System, people: list[Person]) -> list[str]:
    """The roster's own, in its order, and with the column that everyone else is matched by."""
    own = [list(person.identifiers) for person in people if system.listed(person)]
    headings = max(own, key=len, default=list(system.headings))
    if system.matched_by not in map(column_of, headings):
        headings += [heading for heading in system.headings if column_of(heading) is system.matched_by]
    return headings


def _identity(system: System, person: Person, heading: str) -> str:
    """Another system's id numbers are never passed on: here they could be someone else's."""
    if system.listed(person) and heading in person.identifiers:
        return person.identifiers[heading]
    column = column_of(heading) or Column.IDENTIFIER
    return (system.username_prefix if column is Column.USERNAME else "") + person.known.get(column, "")


def _plain_number(grade: float | None) -> Decimal | None:
    """To two decimals, with no exponent and no grouping: Canvas reads 1,234 as 1.234."""
    return None if grade is None else Decimal(f"{round(grade, 2) + 0:.2f}".rstrip("0").removesuffix("."))
