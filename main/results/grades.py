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
from main.models import CampusIdentity, CourseSection, LmsMember, RosterEntry
from main.naming import display_name
from main.rosters.columns import Column, column_of
from main.rosters.identifiers import by_heading, gradebooks_of
from main.rosters.students import as_address, as_username

LONGEST_TITLE = 100
Grades = Mapping[int, float | None]
"""By user id."""

_IGNORED_BY_CANVAS = re.compile(r"(current|final|override|unposted) (score|points|grade)", re.IGNORECASE)
_BRIGHTSPACE_TITLE = re.compile(r"(.*?)(?: ?\bPoints Grade)*(?: ?(<[^<>]*>))?", re.IGNORECASE)
_BLACKBOARD_TITLE = re.compile(r"(.*?)(?: ?(\[Total Pts:[^\[\]]*\]))?(?: ?\| ?([0-9]+))?", re.IGNORECASE)
_MAXIMUM_IN_TITLE = re.compile(r"(?:\[Total Pts:|MaxPoints:) ?(?:up to )?([0-9][0-9,]*(?:\.[0-9]+)?)", re.IGNORECASE)


@dataclass(frozen=True)
class Person:
    user: User
    section: str
    is_rostered: bool
    gradebooks: set[str]
    """The keys of the systems whose class lists have named them."""
    identifiers: dict[str, str]
    """What rosters said of them, by the letters of each heading."""
    official_username: str
    """From a roster or the campus. Students choose their own usernames and addresses when they join by code."""
    official_email: str
    is_from_lms: bool = False

    @property
    def name(self) -> str:
        return display_name(self.user)

    @property
    def username(self) -> str:
        return self.official_username or self.user.username

    @property
    def email(self) -> str:
        return self.official_email or self.user.email

    def identifier(self, system: str, *headings: str) -> str:
        """Another system's id numbers are never passed on: here they could be someone else's."""
        found = (self.identifiers[heading] for heading in headings if heading in self.identifiers)
        return next(found, "") if system in self.gradebooks else ""


def _canvas_cells(person: Person) -> dict[str, str]:
    user = person.user
    number, sis_number = person.identifier("canvas", "id"), person.identifier("canvas", "sisuserid")
    login = person.official_username if number or sis_number else person.username
    return {
        "Student": ", ".join(filter(None, [user.last_name, user.first_name])) or user.username,
        "ID": number,
        "SIS User ID": sis_number,
        "SIS Login ID": person.identifier("canvas", "sisloginid") or login,
        "Section": person.section,
    }


def _moodle_cells(person: Person) -> dict[str, str]:
    return {
        "First name": person.user.first_name,
        "Last name": person.user.last_name,
        "ID number": person.identifier("moodle", "idnumber", "idnummer", "numerodidentification", "numerodeid"),
        "Email address": as_address(person.identifier("moodle", "emailaddress")) or person.email,
    }


def _blackboard_cells(person: Person) -> dict[str, str]:
    return {
        "Last Name": person.user.last_name,
        "First Name": person.user.first_name,
        "Username": person.identifier("blackboard", "username") or person.username,
        "Student ID": person.identifier("blackboard", "studentid"),
    }


def _brightspace_cells(person: Person) -> dict[str, str]:
    number = person.identifier("brightspace", "orgdefinedid")
    username = person.identifier("brightspace", "username") or ("" if number else person.username)
    return {
        heading: text and "#" + text.removeprefix("#")
        for heading, text in [("OrgDefinedId", number), ("Username", username)]
    }


def _plain_cells(person: Person) -> dict[str, str]:
    return {
        "Username": person.username,
        "Last name": person.user.last_name,
        "First name": person.user.first_name,
        "Email": person.email,
        "Section": person.section,
    }


@dataclass(frozen=True)
class System:
    key: str
    name: object
    cells: Callable[[Person], dict[str, str]]
    """What says who a student is, under the system's own headings."""
    known_by: tuple[str, ...] = ()
    """The letters of the headings in its class list by which it would match a student, besides `matched_by`."""
    matched_by: Column = Column.USERNAME
    is_strict: bool = False
    """Whether a row for someone whom it does not know spoils the import."""
    start: str = ""

    def listed(self, person: Person) -> bool:
        return self.key in person.gradebooks


CANVAS = System("canvas", "Canvas", _canvas_cells, ("id", "sisuserid"))
MOODLE = System("moodle", "Moodle", _moodle_cells, matched_by=Column.EMAIL, is_strict=True, start=BYTE_ORDER_MARK)
BLACKBOARD = System("blackboard", "Blackboard", _blackboard_cells, start=BYTE_ORDER_MARK)
BRIGHTSPACE = System("brightspace", "Brightspace", _brightspace_cells, ("orgdefinedid",), is_strict=True)
PLAIN = System("plain", gettext_lazy("Any spreadsheet"), _plain_cells, start=BYTE_ORDER_MARK)
SYSTEMS = {system.key: system for system in (CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE)}
FORMATS = {**SYSTEMS, PLAIN.key: PLAIN}


@dataclass(frozen=True)
class Doubts:
    """Students whom the gradebook may fail to match, because its own roster did not list them."""

    guessed: list[Person]
    """They are in the file under the username or address that they have here."""
    left_out: list[Person]
    """The gradebook is unlikely to know them, and one such row can make it refuse the whole file."""


def people_of(course: Course, students: Iterable[tuple[User, CourseSection]]) -> list[Person]:
    """Without an LMS's test student, whom its gradebook does not have."""
    entries = {entry.user_id: entry for entry in RosterEntry.objects.filter(course=course).order_by("pk")}
    campus = dict(CampusIdentity.objects.filter(user__groups=course.group_id).values_list("user", "name"))
    members = LmsMember.objects.filter(lms_course__course=course).exclude(role=LmsMember.Role.NONE)
    from_lms = {member.identity.user_id: member for member in members.select_related("identity")}
    people, unlisted = [], RosterEntry()
    for user, section in students:
        if (member := from_lms.get(user.pk)) and member.is_test_user:
            continue
        # With a password, they could have changed the address that the LMS gave.
        is_vouched_for = user.pk in campus or (
            member and member.identity.made_account and not user.has_usable_password()
        )
        entry = entries.get(user.pk, unlisted)
        usernames = [text for heading, text in entry.identifiers if text and column_of(heading) is Column.USERNAME]
        # Where a roster has no usernames, the address stands in for one, but no gradebook has said that it is one.
        username = entry.username if entry.username != entry.email else as_username(next(iter(usernames), ""))
        people.append(
            Person(
                user,
                section.name,
                entry is not unlisted,
                gradebooks_of(entry.identifiers),
                by_heading(entry.identifiers),
                username or campus.get(user.pk, ""),
                entry.email or (user.email if is_vouched_for else ""),
                member is not None,
            )
        )
    return people


def source_of(person: Person) -> System | None:
    return next((system for system in SYSTEMS.values() if system.listed(person)), None)


def likeliest_format(people: list[Person]) -> str:
    counts = {key: sum(map(system.listed, people)) for key, system in SYSTEMS.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else PLAIN.key


def doubts_about(system: System, people: list[Person], includes_unlisted: bool = False) -> Doubts:
    """`includes_unlisted` is the instructor's word that the gradebook knows everyone by what they have here."""
    doubts = Doubts([], [])
    if system is PLAIN:
        return doubts
    has_own_roster = any(map(system.listed, people))
    by_address = system.matched_by is Column.EMAIL
    for person in people:
        official, any_at_all = (
            (person.official_email, person.email) if by_address else (person.official_username, person.username)
        )
        if system.listed(person) and (official or person.identifier(system.key, *system.known_by)):
            continue
        # Someone missing from the gradebook's own class list is probably not in that gradebook, unless it sent them.
        is_safe = not system.is_strict or (official and (person.is_from_lms or not has_own_roster))
        (doubts.guessed if any_at_all and (is_safe or includes_unlisted) else doubts.left_out).append(person)
    return doubts


def title_fault(system: System, title: str) -> str:
    """Why the system would not take a column of this title for grades."""
    if column_of(title):
        return _("That heading says who a student is. Choose another.")
    if system is CANVAS and (ignored := _IGNORED_BY_CANVAS.search(title)):
        return _("Canvas ignores a column with “%s” in its title. Choose another.") % ignored[0]
    pattern = {BLACKBOARD: _BLACKBOARD_TITLE, BRIGHTSPACE: _BRIGHTSPACE_TITLE}.get(system)
    if pattern and not _parts(pattern, title)[0]:
        return _("Begin with the name of the grade item.")
    return ""


def maximum_in(title: str) -> float | None:
    """A heading that was copied from Blackboard or Brightspace says what its column is out of."""
    found = _MAXIMUM_IN_TITLE.search(title)
    return float(re.sub(r",(?=\d{3}\b)", "", found[1]).replace(",", ".", 1).replace(",", "")) if found else None


def heading_for(system: System, title: str, out_of: float, column_id: int | None = None) -> str:
    """The heading of the grades. `title` may be a name alone, or a whole heading from the gradebook's own file."""
    if system is BRIGHTSPACE:
        name, details = _parts(_BRIGHTSPACE_TITLE, title)
        return f"{name} Points Grade {details}".strip()
    if system is BLACKBOARD:
        name, points, number = _parts(_BLACKBOARD_TITLE, title)
        if column_id or number:
            return f"{name} {points or f'[Total Pts: {_plain_number(out_of)} Score]'} |{column_id or number}"
    return title


def _parts(pattern: re.Pattern[str], title: str) -> tuple[str, ...]:
    found = pattern.fullmatch(title)
    assert found, "Every part but the name is optional."
    return found.groups("")


def scaled(grades: Grades, out_of: float, full_marks: float | None) -> dict[int, float | None]:
    """In proportion, from 0 up to `out_of` for reaching `full_marks`: by default, the highest of these grades."""
    full = full_marks or max([0, *(grade for grade in grades.values() if grade is not None)])
    return {
        student: None if grade is None else out_of * min(1, grade / full) if grade > 0 else 0
        for student, grade in grades.items()
    }


def grade_file(system: System, title: str, people: list[Person], grades: Grades) -> str:
    """A row for each of `people`, under the `title` that `heading_for` gave. No grade is an empty cell."""
    rows = [system.cells(person) for person in people]
    headings = list(system.cells(Person(User(), "", False, set(), {}, "", "")))
    last_heading, last_cell = [], []
    if system is BRIGHTSPACE:
        headings = [heading for heading in headings if any(row[heading] for row in rows)] or headings
        last_heading, last_cell = ["End-of-Line Indicator"], ["#"]
    table: list[list[object]] = [[*headings, title, *last_heading]]
    for person, row in zip(people, rows, strict=True):
        table.append([*(row[heading] for heading in headings), _plain_number(grades.get(person.user.pk)), *last_cell])
    return system.start + "".join(csv_pieces(table))


def _plain_number(grade: float | None) -> Decimal | None:
    """To two decimals, with no exponent and no grouping: Canvas reads 1,234 as 1.234."""
    return None if grade is None else Decimal(f"{round(grade, 2) + 0:.2f}".rstrip("0").removesuffix("."))
