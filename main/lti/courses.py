"""Linking a course of the LMS to one of ours."""

from datetime import timedelta

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from main.lti import columns, links, members
from main.lti.claims import GRADES_CLAIM, MEMBERS_CLAIM, Message, Role
from main.models import LmsCourse, LmsIdentity, LmsPlatform
from main.models.courses import courses_taught_by

FRESH_ENOUGH_FOR_A_TEACHER = timedelta(minutes=10)


def linked_course(platform: LmsPlatform, message: Message, locked: bool = False) -> LmsCourse | None:
    """Whoever changes a course's members locks it first."""
    found = platform.courses.filter(deployment_id=message.deployment_id, context_id=message.context_id)
    found = found.select_related("course__group", "course__faculty_group")
    return (found.select_for_update(of=["self"]) if locked else found).first()


def linkable_courses(user: User, platform: LmsPlatform, message: Message) -> QuerySet[Course]:
    """Those that they teach and that no other course of an LMS has, so that last term's is never offered.

    Installing the tool again gives the same course a new deployment, and that course may be linked again.
    """
    taught = courses_taught_by(user).filter(archive=None)
    is_free = Q(lms=None) | Q(lms__platform=platform, lms__context_id=message.context_id)
    # Another platform could sign in as any member who came from it.
    strangers = LmsIdentity.objects.exclude(platform=platform).values("user")
    return taught.filter(is_free).exclude(group__user__in=strangers).order_by("title", "pk")


@transaction.atomic
def link(identity: LmsIdentity, message: Message, course: Course, makes_sections: bool) -> LmsCourse:
    """Raises IntegrityError if either side has been linked since."""
    lms_course, _is_new = identity.platform.courses.update_or_create(
        course=course,
        context_id=message.context_id,
        defaults={"deployment_id": message.deployment_id, "makes_sections": makes_sections},
    )
    note_launch(lms_course, message)
    members.keep_in_step(lms_course, identity, message.person, last_launch=timezone.now())
    return lms_course


def note_launch(lms_course: LmsCourse, message: Message) -> None:
    """Keep what the launch says of the course and its services. What it leaves out stays as it was."""
    now, person = timezone.now(), message.person
    said = {
        "last_launch": now,
        "title": message.title,
        "members_url": message.url(MEMBERS_CLAIM, "context_memberships_url"),
        "line_items_url": message.url(GRADES_CLAIM, "lineitems"),
        "grade_scopes": message.grade_scopes,
    }
    is_teacher = person.role == Role.TEACHER
    # A link to one assignment or room may be hidden from some of the class.
    if person.sections is not None and not (lms_course.sections_link_id and links.named_by(message)):
        said["sections_link_id"] = message.link_id
    is_stale = not lms_course.synced or now - lms_course.synced > FRESH_ENOUGH_FOR_A_TEACHER
    if (said["members_url"] or lms_course.members_url) and (not lms_course.sync_due or (is_teacher and is_stale)):
        said["sync_due"] = now
    changed = [name for name, value in said.items() if value]
    for name in changed:
        setattr(lms_course, name, said[name])
    lms_course.save(update_fields=changed)
    columns.note_launch(lms_course, message)
