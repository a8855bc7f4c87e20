"""What applying a roster would do to a course, row by row. Nothing here writes."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum, auto

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from engine.files import UnreadableFile
from engine.text import quoted
from main.models import CampusIdentity, CourseSection, Invitation, RosterEntry
from main.people.sections import MOST_SECTIONS
from main.people.students import Placement, folded
from main.rosters.columns import Column, column_of
from main.rosters.students import Student


class Action(StrEnum):
    CREATE = auto()
    INVITE = auto()
    MOVE = auto()
    RESTORE = auto()
    STAY = auto()
    WAIT = auto()
    SKIP = auto()


@dataclass
class Step:
    student: Student
    action: Action
    user: User | None
    # Where the student will be. A section that the roster adds is not saved yet.
    section: CourseSection
    leaves: CourseSection | None = None
    # The username of a member of the course, where it is not the roster's. An outsider's is never shown.
    known_as: str = ""
    # The entry to store, if it is new or differs.
    entry: RosterEntry | None = None
    # The username of a member who has this new student's name, and whom no row accounts for.
    namesake: str = ""


@dataclass
class Plan:
    course: Course
    steps: list[Step]
    new_sections: list[CourseSection]

    def taking(self, *actions: Action) -> list[Step]:
        return [step for step in self.steps if step.action in actions]

    @property
    def changes_people(self) -> bool:
        return bool(self.taking(Action.CREATE, Action.INVITE, Action.MOVE, Action.RESTORE))

    @property
    def changes_anything(self) -> bool:
        return self.changes_people or any(step.entry for step in self.steps)

    @property
    def digest(self) -> str:
        """Equal for plans that do the same."""
        facts = [
            (step.action.value, step.section.name, [row and row.pk for row in (step.user, step.section, step.leaves)])
            for step in self.steps
        ]
        return hashlib.sha256(ascii(facts).encode()).hexdigest()


def is_unclaimed(user: User) -> bool:
    """Nobody has ever been able to act as this account."""
    return not (user.has_usable_password() or user.last_login or user.is_staff or user.is_superuser)


def plan_roster(course: Course, students: list[Student]) -> Plan:
    """Takes the same few queries however many students there are. Raises UnreadableFile if rows collide."""
    planner = _Planner(course)
    accounts = planner.accounts_of(students)
    steps = [planner.step(student, accounts.get(student.username)) for student in students]
    planner.note_namesakes(steps)
    new_sections = [section for section in planner.sections.values() if section.pk is None]
    if new_sections and len(planner.sections) > MOST_SECTIONS:
        raise UnreadableFile(_("It would give the course more than %d sections. Check that column.") % MOST_SECTIONS)
    return Plan(course, steps, new_sections)


class _Planner:
    def __init__(self, course: Course) -> None:
        self.course = course
        sections = {section.pk: section for section in course.sections.all()}
        self.sections = {section.name.casefold(): section for section in sections.values()}
        self.default = next(section for section in sections.values() if section.is_default)
        self.members: dict[int, User] = course.group.user_set.in_bulk()
        self.faculty = {user.pk for user in course.faculty}
        seats = Placement.objects.filter(coursesection__course=course)
        self.seats = {user: sections[section] for user, section in seats.values_list("user", "coursesection")}
        invitations = Invitation.objects.filter(course=course)
        self.invited = {row.user_id: sections.get(row.section_id, self.default) for row in invitations}
        self.faculty |= {row.user_id for row in invitations if row.as_faculty}
        self.entries = {row.user_id: row for row in RosterEntry.objects.filter(course=course).select_related("user")}

    def accounts_of(self, students: list[Student]) -> dict[str, User]:
        """By the roster's usernames. Where two ways of matching disagree, the later one below wins."""
        names = {student.username for student in students}
        identities = CampusIdentity.objects.filter(name__in=names).select_related("user")
        # A roster without usernames names people by their addresses, and the campus vouches for its own.
        by_address = list(User.objects.filter(email__in=names, campus_identity__isnull=False))
        holders = Counter(user.email for user in by_address)
        accounts = {
            **{user.email: user for user in by_address if holders[user.email] == 1},
            **self._by_username(names),
            **{identity.name: identity.user for identity in identities},
            **{entry.username: entry.user for entry in self.entries.values() if entry.username in names},
        }
        self._add_by_address(students, accounts)

        rows: dict[int, Student] = {}
        faults = []
        for student in students:
            user = accounts.get(student.username)
            if user and (first := rows.setdefault(user.pk, student)) is not student:
                message = _("Row %(row)d: %(name)s is the same person as %(other)s in row %(first)d. Keep one of them.")
                names_of_both = {"name": quoted(student.username), "other": quoted(first.username)}
                faults.append(message % {"row": student.row, "first": first.row, **names_of_both})
        if faults:
            raise UnreadableFile(*faults)
        return accounts

    def _by_username(self, names: set[str]) -> dict[str, User]:
        # SQLite lowers only ASCII.
        accented = Q() if all(name.isascii() for name in names) else Q(username__regex="[^ -~]")
        found = User.objects.alias(lowered=Lower("username")).filter(Q(lowered__in=names) | accented)
        # Where accounts differ only in case, a member is meant, or else the one that is spelled the same.
        ranked = sorted(found, key=lambda user: (user.pk in self.members, user.username in names, -user.pk))
        return {user.username.lower(): user for user in ranked if user.username.lower() in names}

    def _add_by_address(self, students: list[Student], accounts: dict[str, User]) -> None:
        """Find those who joined under a name of their own, if the address is one row's and one member's."""
        taken = {user.pk for user in accounts.values()}
        rows = Counter(student.email for student in students)
        owners: dict[str, list[User]] = {}
        for member in self.members.values():
            if member.email and member.pk not in taken:
                owners.setdefault(member.email.lower(), []).append(member)
        for student in students:
            if rows[student.email] == 1 and len(owners.get(student.email, [])) == 1:
                accounts.setdefault(student.username, owners[student.email][0])

    def step(self, student: Student, user: User | None) -> Step:
        if user is None:
            section = self._section(student, self.default)
            return Step(student, Action.CREATE, None, section, entry=self._entry(student, None))
        if user.pk in self.faculty:
            return Step(student, Action.SKIP, user, self.default)
        entry = self._entry(student, user)
        if user.pk in self.members:
            present = self.seats.get(user.pk, self.default)
            section = self._section(student, present)
            known_as = "" if user.username.lower() == student.username else user.username
            action = Action.STAY if section is present else Action.MOVE
            return Step(student, action, user, section, present, known_as, entry)
        section = self._section(student, self.invited.get(user.pk, self.default))
        if section is self.invited.get(user.pk):
            action = Action.WAIT
        elif user.pk in self.entries and self.entries[user.pk].made_account and is_unclaimed(user):
            # This course made it and removed it, and nobody can sign in to it to accept an invitation.
            action = Action.RESTORE
        else:
            action = Action.INVITE
        return Step(student, action, user, section, entry=entry)

    def note_namesakes(self, steps: list[Step]) -> None:
        """A name is too weak to match by, but strong enough to warn of a second account."""
        listed = {step.user.pk for step in steps if step.user} | self.faculty
        others = {
            _name_key(user.get_full_name()): user.username for pk, user in self.members.items() if pk not in listed
        }
        for step in steps:
            if step.action is Action.CREATE and step.student.name:
                step.namesake = others.get(_name_key(step.student.name), "")

    def _section(self, student: Student, otherwise: CourseSection) -> CourseSection:
        key = student.section.casefold()
        if key and key not in self.sections:
            self.sections[key] = CourseSection(course=self.course, name=student.section)
        return self.sections[key] if key else otherwise

    def _entry(self, student: Student, user: User | None) -> RosterEntry | None:
        """A roster that says less than an earlier one erases nothing that the grade file needs."""
        old = (user and self.entries.get(user.pk)) or RosterEntry()
        says_less = _detail(student.identifiers) < _detail(old.identifiers)
        values = {
            "username": student.username,
            "name": student.name or old.name,
            "email": student.email or old.email,
            "identifiers": old.identifiers if says_less else student.identifiers,
        }
        if all(getattr(old, name) == value for name, value in values.items()):
            return None
        return RosterEntry(pk=old.pk, course=self.course, made_account=old.made_account or not user, **values)


def _name_key(name: str) -> tuple[str, ...]:
    return tuple(sorted(folded(name).replace(",", " ").split()))


def _detail(identifiers: list[list[str]]) -> tuple[bool, bool]:
    return bool(identifiers), any(column_of(heading) is Column.IDENTIFIER for heading, _text in identifiers)
