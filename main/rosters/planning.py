"""What applying a roster would do to a course, row by row. Nothing here writes."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum, auto
from itertools import chain, count

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from engine.files import UnreadableFile
from engine.text import quoted
from main.models import CampusIdentity, CourseSection, Invitation, RosterEntry
from main.people.second_accounts import joined_names
from main.people.sections import MOST_SECTIONS
from main.people.students import Membership, Placement
from main.rosters.identifiers import merged
from main.rosters.recognising import earlier_entries
from main.rosters.students import Student, name_words

LONGEST_SECTION_NAME = 100
MOST_NAMES_REMEMBERED = 10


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
    # New values for fields of the account.
    corrections: dict[str, str] = field(default_factory=dict)


@dataclass
class Plan:
    course: Course
    steps: list[Step]
    new_sections: list[CourseSection]
    # Sections that gain a name among their `roster_names`.
    newly_named: list[CourseSection]
    # Rows that are left out.
    faults: list[str]

    def taking(self, *actions: Action) -> list[Step]:
        return [step for step in self.steps if step.action in actions]

    @property
    def changes_people(self) -> bool:
        return bool(self.taking(Action.CREATE, Action.INVITE, Action.MOVE, Action.RESTORE))

    @property
    def changes_anything(self) -> bool:
        return (
            self.changes_people or bool(self.newly_named) or any(step.entry or step.corrections for step in self.steps)
        )

    @property
    def digest(self) -> str:
        """Equal for plans that do the same."""
        facts = [
            (step.action.value, step.section.name, [row and row.pk for row in (step.user, step.section, step.leaves)])
            for step in self.steps
        ]
        corrections = [step.corrections for step in self.steps]
        return hashlib.sha256(ascii([facts, corrections]).encode()).hexdigest()


def is_unclaimed(user: User) -> bool:
    """Nobody has ever been able to act as this account."""
    return not (user.has_usable_password() or user.last_login or user.is_staff or user.is_superuser)


def plan_roster(course: Course, students: list[Student]) -> Plan:
    """Takes the same few queries however many students there are."""
    planner = _Planner(course)
    accounts = planner.accounts_of(students)
    steps, faults = [], []
    rows: dict[int, Student] = {}
    for student in students:
        user = accounts.get(student.username)
        if user and (first := rows.setdefault(user.pk, student)) is not student:
            message = _("Row %(row)d: %(name)s is the same person as %(other)s in row %(first)d, which was read.")
            names_of_both = {"name": quoted(student.username), "other": quoted(first.username)}
            faults.append(message % {"row": student.row, "first": first.row, **names_of_both})
        else:
            steps.append(planner.step(student, user))
    planner.note_namesakes(steps)
    new_sections = [section for section in planner.sections.values() if section.pk is None]
    return Plan(course, steps, new_sections, list(planner.newly_named.values()), faults)


class _Planner:
    def __init__(self, course: Course) -> None:
        self.course = course
        sections = {section.pk: section for section in course.sections.all()}
        self.sections: dict[str, CourseSection] = {section.name.casefold(): section for section in sections.values()}
        self.remembered = {name.casefold(): section for section in sections.values() for name in section.roster_names}
        self.newly_named: dict[int, CourseSection] = {}
        self.default = next(section for section in sections.values() if section.is_default)
        self.members: dict[int, User] = course.group.user_set.in_bulk()
        self.staff = {user.pk for user in course.faculty} | set(course.assistants.values_list("user", flat=True))
        seats = Placement.objects.filter(coursesection__course=course)
        self.seats = {user: sections[section] for user, section in seats.values_list("user", "coursesection")}
        invitations = Invitation.objects.filter(course=course)
        self.invited = {row.user_id: sections.get(row.section_id, self.default) for row in invitations}
        self.staff |= {row.user_id for row in invitations if row.is_for_staff}
        self.entries = {row.user_id: row for row in RosterEntry.objects.filter(course=course).select_related("user")}
        others = Membership.objects.filter(user__roster_entries__course=course).exclude(group=course.group_id)
        self.in_other_groups = set(others.values_list("user", flat=True))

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
        self._add_known(joined_names(self.course), students, accounts)
        taken = {user.pk for user in accounts.values()}
        earlier = earlier_entries(students, [entry for pk, entry in self.entries.items() if pk not in taken])
        self._add_known({username: entry.user for username, entry in earlier.items()}, students, accounts)
        self._add_by_address(students, accounts)
        return accounts

    def _add_known(self, known: dict[str, User], students: list[Student], accounts: dict[str, User]) -> None:
        """Someone whom the course knows already comes before an outsider who has the row's username."""
        for student in students:
            found = accounts.get(student.username)
            if student.username in known and not (found and (found.pk in self.members or found.pk in self.entries)):
                accounts[student.username] = known[student.username]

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
        if user.pk in self.staff:
            return Step(student, Action.SKIP, user, self.default)
        entry = self._entry(student, user)
        if user.pk in self.members:
            present = self.seats.get(user.pk, self.default)
            section = self._section(student, present)
            known_as = "" if user.username.lower() == student.username else user.username
            action = Action.STAY if section is present else Action.MOVE
            return Step(
                student, action, user, section, present, known_as, entry, corrections=self._corrections(student, user)
            )
        section = self._section(student, self.invited.get(user.pk, self.default))
        if section is self.invited.get(user.pk):
            action = Action.WAIT
        elif user.pk in self.entries and self.entries[user.pk].made_account and is_unclaimed(user):
            # This course made it and removed it, and nobody can sign in to it to accept an invitation.
            action = Action.RESTORE
        else:
            action = Action.INVITE
        corrections = self._corrections(student, user) if action is Action.RESTORE else {}
        return Step(student, action, user, section, entry=entry, corrections=corrections)

    def _corrections(self, student: Student, user: User) -> dict[str, str]:
        """A roster corrects what a roster of this course wrote, and never what the account's owner has chosen."""
        old, name = self.entries.get(user.pk, RosterEntry()), user.get_full_name()
        values = {}
        is_from_roster = old.made_account and (name == old.name or is_unclaimed(user))
        if student.name not in ("", name) and (is_from_roster or not name) and not _says_less(student.name, name):
            values = {"first_name": student.first_name, "last_name": student.last_name}
        # Whoever sets an account's address can reset its password.
        is_ours_alone = old.made_account and is_unclaimed(user) and user.pk not in self.in_other_groups
        if student.email not in ("", user.email) and is_ours_alone:
            values["email"] = student.email
        return values

    def note_namesakes(self, steps: list[Step]) -> None:
        """A name is too weak to match by, but strong enough to warn of a second account."""
        listed = {step.user.pk for step in steps if step.user} | self.staff
        others = {
            name_words(user.get_full_name()): user.username for pk, user in self.members.items() if pk not in listed
        }
        for step in steps:
            if step.action is Action.CREATE and step.student.name:
                step.namesake = others.get(name_words(step.student.name), "")

    def _section(self, student: Student, otherwise: CourseSection) -> CourseSection:
        """What a roster called a section before it was renamed comes before any section's present name."""
        key = student.section.casefold()
        if key and key not in self.remembered:
            section = self.remembered[key] = self.sections.get(key) or self._new_section(student.section)
            section.roster_names = [*section.roster_names, student.section][-MOST_NAMES_REMEMBERED:]
            if section.pk:
                self.newly_named[section.pk] = section
        return self.remembered[key] if key else otherwise

    def _new_section(self, listed_as: str) -> CourseSection:
        if len(self.sections) >= MOST_SECTIONS:
            raise UnreadableFile(
                _("It would give the course more than %d sections. Check that column.") % MOST_SECTIONS
            )
        # Canvas joins the names of a student's sections, so long names tend to differ at the end.
        short = listed_as if len(listed_as) <= LONGEST_SECTION_NAME else f"{listed_as[:45]}…{listed_as[-48:]}"
        names = chain([short], (f"{short[:94]} ({number})" for number in count(2)))
        name = next(name for name in names if name.casefold() not in self.sections)
        self.sections[name.casefold()] = CourseSection(course=self.course, name=name)
        return self.sections[name.casefold()]

    def _entry(self, student: Student, user: User | None) -> RosterEntry | None:
        """A roster that says less than an earlier one erases nothing that the grade file needs."""
        old = (user and self.entries.get(user.pk)) or RosterEntry()
        # An address that only stands in for a username does not replace a real one.
        keeps_username = student.username == student.email and old.username not in ("", old.email)
        values = {
            "username": old.username if keeps_username else student.username,
            "name": old.name if _says_less(student.name, old.name) else student.name,
            "email": student.email or old.email,
            "identifiers": merged(old.identifiers, student.identifiers),
        }
        if all(getattr(old, name) == value for name, value in values.items()):
            return None
        return RosterEntry(pk=old.pk, course=self.course, made_account=old.made_account or not user, **values)


def _says_less(name: str, earlier: str) -> bool:
    """A registrar's capitals are no correction."""
    return not name or (name.isupper() and earlier != earlier.upper() and name_words(name) >= name_words(earlier))
