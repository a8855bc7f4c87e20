"""One-time links with which a student sets a password.

Whoever makes a link could use it, so it must open nothing that its maker cannot already reach. That is checked when
the link is made and again when it is used.

Nothing is stored. The signature covers the password, the last sign-in and the row that makes the student a member, so
a change to any of them ends the link for good.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from courseaffils.models import Course
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group, User
from django.core.signing import BadSignature, TimestampSigner
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from main.models import CampusIdentity, Invitation, LmsIdentity
from main.models.courses import courses_taught_by, students_of
from main.people.faculty import teachers_of
from main.people.students import Membership

LIFETIME = timedelta(days=7)

_TOKEN = re.compile(r"([0-9]{1,18})\.([0-9]{1,18})\.([0-9]{1,18})\.[\w.-]{1,100}", re.ASCII)


@dataclass(frozen=True)
class Link:
    """A student's token, or why they can have none."""

    student: User
    token: str = ""
    refusal: str = ""


def has_password(user: User) -> bool:
    return bool(user.password) and user.has_usable_password()


def links_for(students: QuerySet[User], course: Course, issuer: User) -> list[Link]:
    """For students of the course, in the same few queries however many there are."""
    taught = set(courses_taught_by(issuer).values_list("group", flat=True))
    memberships: dict[int, dict[int, int]] = defaultdict(dict)
    for row, member, group in Membership.objects.filter(user__in=students).values_list("pk", "user", "group"):
        memberships[member][group] = row
    user, groups = OuterRef("pk"), Group.objects.filter(user=OuterRef("pk"))
    facts: dict[str, Any] = {
        "is_campus": Exists(CampusIdentity.objects.filter(user=user)),
        "is_from_lms": Exists(LmsIdentity.objects.filter(user=user)),
        "is_faculty": Exists(groups.filter(faculty_of__isnull=False)),
        "is_invited_to_teach": Exists(Invitation.objects.of_staff().filter(user=user)),
        "has_permissions": Exists(User.user_permissions.through.objects.filter(user=user))
        | Exists(groups.filter(permissions__isnull=False)),
        "is_in_other_course": Exists(groups.filter(course__isnull=False).exclude(pk__in=taught)),
        "is_in_other_group": Exists(groups.exclude(pk__in=taught)),
    }
    links = []
    for student in students.annotate(**facts):
        membership = memberships[student.pk].get(course.group_id)
        if refusal := _refusal(student) if membership else _("They are no longer in this course."):
            links.append(Link(student, refusal=refusal))
        else:
            token = _signer(student, membership).sign(f"{course.pk}.{issuer.pk}.{student.pk}")
            links.append(Link(student, token))
    return links


def _refusal(student: User) -> str:
    facts = vars(student)
    reasons = [
        (not student.is_active, _("Their account has been switched off.")),
        (facts["is_campus"], _("They use campus sign-in, so they need no password here.")),
        (facts["is_from_lms"], _("They sign in from your LMS, so they need no password here.")),
        (student.is_staff or student.is_superuser, _("Their account is an administrator’s.")),
        (facts["is_faculty"], _("They teach a course.")),
        (facts["is_invited_to_teach"], _("They have been invited to teach a course.")),
        (facts["has_permissions"], _("Their account has special permissions on this site.")),
        (facts["is_in_other_course"], _("They are also in a course that you do not teach.")),
        (facts["is_in_other_group"], _("Their account belongs to a group outside your courses.")),
    ]
    return next((reason for applies, reason in reasons if applies), "")


def _signer(student: User, membership: int | None) -> TimestampSigner:
    signed_in = student.last_login and student.last_login.timestamp()
    return TimestampSigner(sep=".", salt=f"password-link:{membership}:{student.password}:{signed_in}")


def holder_of(token: str) -> tuple[User, Course] | None:
    """The student whom this link is for, if it still works."""
    if not (parts := _TOKEN.fullmatch(token)):
        return None
    course_id, issuer_id, student_id = map(int, parts.groups())
    course = Course.objects.filter(pk=course_id).first()
    issuer = course and teachers_of(course).filter(pk=issuer_id, is_active=True).first()
    links = links_for(students_of(course).filter(pk=student_id), course, issuer) if issuer else []
    if not links or links[0].refusal:
        return None
    student = links[0].student
    membership = Membership.objects.filter(user=student, group=course.group_id).values_list("pk", flat=True).first()
    try:
        _signer(student, membership).unsign(token, max_age=LIFETIME)
    except BadSignature:
        return None
    return student, course


def use(token: str, password: str) -> User | None:
    """Set the password, unless the link has stopped working. Of two simultaneous uses, one fails."""
    hashed = make_password(password)
    with transaction.atomic():
        if not (holder := holder_of(token)):
            return None
        student = holder[0]
        if not User.objects.filter(pk=student.pk, password=student.password).update(password=hashed):
            return None
    student.password = hashed
    return student
