"""Moving an identity from the account that a launch made to one that the person already had."""

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import ManyToOneRel, Q
from django.utils.translation import gettext as _

from main.lti import members
from main.lti.claims import Role
from main.lti.identities import why_barred
from main.models import Assistant, CourseSection, DistinctPair, FixedZone, LmsIdentity
from main.people.students import move_students

# Rows that say only where an account belongs. Any other row that points to it is its owner's work.
_NOT_WORK = (Assistant, DistinctPair, FixedZone, LmsIdentity, User.groups.through, CourseSection.students.through)


class CannotLink(Exception):
    """Its text says why."""


def can_be_given_up(identity: LmsIdentity) -> bool:
    """Only before it has been used, or changing accounts would give a student fresh attempts."""
    user = identity.user
    if not identity.made_account or why_barred(user) or user.games.exists():
        return False
    if Course.objects.filter(group__user=user).exclude(lms__members__identity=identity).exists():
        return False
    return not any(
        relation.related_model._default_manager.filter(**{relation.field.name: user}).exists()
        for relation in User._meta.get_fields(include_hidden=True)
        if isinstance(relation, ManyToOneRel) and relation.related_model not in _NOT_WORK
    )


def has_lookalike(identity: LmsIdentity, course: Course) -> bool:
    """Whether the course has a member from elsewhere, with the same address or name, who is able to sign in."""
    user, alike = identity.user, Q(pk__in=[])
    if user.email:
        alike |= Q(email__iexact=user.email)
    if user.last_name:
        alike |= Q(first_name__iexact=user.first_name, last_name__iexact=user.last_name)
    others = User.objects.filter(alike, groups=course.group_id, lms_identity=None, is_active=True)
    return any(other.last_login or other.has_usable_password() for other in others)


def why_not(identity: LmsIdentity, account: User) -> str:
    if not can_be_given_up(identity):
        return _("Your account from the LMS has been used, so it cannot be swapped. Please ask your instructor.")
    return why_unfit(identity, account)


def why_unfit(identity: LmsIdentity, account: User) -> str:
    if reason := why_barred(account):
        return reason
    if LmsIdentity.objects.filter(user=account).exists():
        return _("This account is already linked to someone in an LMS.")
    if Course.objects.filter(group__user=account, lms__isnull=False).exclude(lms__platform=identity.platform).exists():
        return _("This account is in a course of another LMS, which this one must not reach.")
    return ""


@transaction.atomic
def link(identity_id: int, account: User) -> None:
    """The account takes the other's places in courses, and the other is deleted."""
    identity = LmsIdentity.objects.select_for_update().get(pk=identity_id)
    if reason := why_not(identity, account):
        raise CannotLink(reason)
    spare = identity.user
    move_identity(identity, account)
    spare.delete()


def move_identity(identity: LmsIdentity, account: User) -> None:
    for member in identity.memberships.exclude(role=Role.NONE).select_related("lms_course__course", "section"):
        course = member.lms_course.course
        if members.role_in(course, account) != member.role:
            members.change_role(course, account, member.role)
        if member.role == Role.STUDENT and member.section:
            move_students([account.pk], member.section)
    identity.user, identity.made_account = account, False
    identity.save(update_fields=["user", "made_account"])
