"""Placing people in courses from their affiliations.

An affiliation leads only to a course, and through it to that course's two groups. It is never taken for a group's name.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from courseaffils.models import Course
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from main.campus.accounts import was_removed
from main.models import CampusIdentity, CampusPlacement, CourseAffiliation
from main.people.enrolment import default_section
from main.people.faculty import add_teacher
from main.people.students import admit

# How courseaffils' mappers name the two roles.
STUDENT, FACULTY = "st", "fc"


class Membership(NamedTuple):
    # The affiliation that the class's students have, which stands for the class.
    name: str
    as_faculty: bool


def has_mapper() -> bool:
    return hasattr(settings, "COURSEAFFILS_COURSESTRING_MAPPER")


def membership_in(affiliation: str) -> Membership | None:
    """None for whatever is not a student's or teacher's place in a class."""
    mapper: Any = getattr(settings, "COURSEAFFILS_COURSESTRING_MAPPER", None)
    parts = mapper and mapper.to_dict(affiliation)
    if not parts or (role := parts.get("member", STUDENT)) not in (STUDENT, FACULTY):
        return None
    # Columbia's mapper matches only the start, so "…:columbia.edu.elsewhere" would pass without this.
    if mapper.to_string(dict(parts)).lower() != affiliation.lower():
        return None
    return Membership(mapper.to_string({**parts, "member": STUDENT}), role == FACULTY)


@transaction.atomic
def place(identity: CampusIdentity, affiliations: Iterable[str]) -> None:
    user, memberships = identity.user, set(filter(None, map(membership_in, affiliations)))
    links = CourseAffiliation.objects.filter(name__in=[membership.name for membership in memberships])
    for link in links.filter(course__archive=None).select_related("course", "section").order_by("pk"):
        course = link.course
        as_faculty = Membership(link.name, True) in memberships
        if not CampusPlacement.objects.get_or_create(identity=identity, course=course, as_faculty=as_faculty)[1]:
            continue
        if as_faculty:
            add_teacher(course, user)
        elif not any(was_removed(account, course) for account in _accounts_of(identity, course)):
            invitation = user.invitations.filter(course=course).first()
            admit(user, (invitation and invitation.section) or link.section or default_section(course))


def _accounts_of(identity: CampusIdentity, course: Course) -> list[User]:
    """Their own, and any other that the course's roster has under their name."""
    names = [identity.name, identity.user.email]
    return [identity.user, *User.objects.filter(roster_entries__course=course, roster_entries__username__in=names)]
