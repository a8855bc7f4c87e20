"""Carrying out a roster's plan. Its queries are in bulk: a few for each section, and none for a student alone."""

from collections import defaultdict

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import transaction

from main.models import CourseSection, Invitation, RosterEntry
from main.people.sections import add_section
from main.people.students import Membership, Placement, move_students
from main.rosters.planning import Action, Plan, Step


@transaction.atomic
def apply_plan(plan: Plan) -> None:
    added = {section.name: add_section(plan.course, section.name) for section in plan.new_sections}
    for section in plan.new_sections:
        added[section.name].roster_names = section.roster_names
    CourseSection.objects.bulk_update([*added.values(), *plan.newly_named], ["roster_names"])
    for step in plan.steps:
        step.section = added.get(step.section.name, step.section)
    _create_accounts(plan.taking(Action.CREATE))
    Membership.objects.bulk_create(
        Membership(user_id=_user_id(step), group_id=plan.course.group_id)
        for step in plan.taking(Action.CREATE, Action.RESTORE)
    )
    _move(plan.taking(Action.MOVE, Action.RESTORE))
    Invitation.objects.bulk_create(
        [
            Invitation(course=plan.course, user_id=_user_id(step), section=step.section)
            for step in plan.taking(Action.INVITE)
        ],
        update_conflicts=True,
        unique_fields=["course", "user"],
        update_fields=["section"],
    )
    _store_entries(plan.steps)
    _correct_accounts(plan.steps)


def _create_accounts(steps: list[Step]) -> None:
    for step in steps:
        student = step.student
        step.user = User(
            username=student.username,
            first_name=student.first_name,
            last_name=student.last_name,
            # Canvas's lists have no addresses, but its logins often are, and "Forgot your password?" needs one.
            email=student.email or (student.username if "@" in student.username else ""),
            password=make_password(None),
        )
    User.objects.bulk_create(step.user for step in steps if step.user)
    Placement.objects.bulk_create(Placement(user_id=_user_id(step), coursesection=step.section) for step in steps)


def _correct_accounts(steps: list[Step]) -> None:
    for name in ("first_name", "last_name", "email"):
        users = [
            User(pk=_user_id(step), **{name: step.corrections[name]}) for step in steps if name in step.corrections
        ]
        User.objects.bulk_update(users, [name], batch_size=200)


def _move(steps: list[Step]) -> None:
    arrivals: dict[CourseSection, list[int]] = defaultdict(list)
    for step in steps:
        arrivals[step.section].append(_user_id(step))
    for section, students in arrivals.items():
        move_students(students, section)


def _store_entries(steps: list[Step]) -> None:
    entries = []
    for step in steps:
        if step.entry:
            step.entry.user_id = _user_id(step)
            entries.append(step.entry)
    # Replacing rows is many times faster than bulk_update, and nothing refers to them.
    RosterEntry.objects.filter(pk__in=[entry.pk for entry in entries if entry.pk]).delete()
    RosterEntry.objects.bulk_create(entries)


def _user_id(step: Step) -> int:
    assert step.user, "Accounts are created first."
    return step.user.pk
