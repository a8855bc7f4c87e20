"""Brings a whole course into step with the platform's list of members (Names and Roles)."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from time import monotonic, sleep

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from pylti1p3.names_roles import NamesRolesProvisioningService
from pylti1p3.utils import add_param_to_url

from main.lti import identities, members
from main.lti.claims import Person, Role, identifier, member_in, object_or_empty
from main.lti.client import PlatformFault, Unreadable
from main.lti.services import connected, next_page
from main.models import LmsCourse, LmsMember, LmsPlatform
from main.models.lti import LONGEST_URL

EVERY = timedelta(hours=1)
IDLE_AFTER = timedelta(days=30)
FIRST_RETRY = timedelta(seconds=30)
VISITORS_STAY = timedelta(hours=8)
MOST_MEMBERS = 5000
MOST_PAGES = 500
MOST_SECONDS = 600
MOST_WAITS = 5
LONGEST_WAIT_SECONDS = 10
SECONDS_BETWEEN_PEOPLE = 0.01
RANKS = [Role.NONE, Role.STUDENT, Role.ASSISTANT, Role.TEACHER]

logger = logging.getLogger(__name__)


def _due() -> QuerySet[LmsCourse]:
    return LmsCourse.objects.filter(sync_due__lte=timezone.now(), course__archive=None)


def platforms_due() -> Iterable[int]:
    return _due().values_list("platform", flat=True)


def sync_next(platform: LmsPlatform) -> None:
    if lms_course := _due().filter(platform=platform).order_by("sync_due").first():
        sync(lms_course)


def ask_for_sync(lms_course: LmsCourse) -> None:
    LmsCourse.objects.filter(pk=lms_course.pk).exclude(members_url="").update(sync_due=timezone.now())


def sync(lms_course: LmsCourse) -> None:
    """Nobody is changed until the whole list has arrived."""
    began, stored = timezone.now(), LmsCourse.objects.filter(pk=lms_course.pk)
    rest = EVERY
    try:
        _apply(lms_course, _fetch(lms_course), began)
    except PlatformFault as fault:
        logger.warning("The members of course %d could not be listed: %s", lms_course.course_id, fault)
        stored.update(sync_fault=str(fault), sync_failures=lms_course.sync_failures + 1)
        rest = min(FIRST_RETRY * 2 ** min(lms_course.sync_failures, 10), EVERY) if fault.may_pass else EVERY
        rest = max(rest, timedelta(seconds=fault.wait))
    else:
        stored.update(synced=began, sync_fault="", sync_failures=0)
    finally:  # Even after a fault of our own, which must not hold up the platform's other courses.
        is_idle = began - lms_course.last_launch > IDLE_AFTER
        # If someone asked again meanwhile, that stands.
        stored.filter(sync_due=lms_course.sync_due).update(sync_due=None if is_idle else timezone.now() + rest)


def _fetch(lms_course: LmsCourse) -> dict[str, Person]:
    people = _listed(lms_course, lms_course.members_url)
    if all(person.role == Role.NONE for person in people.values()):
        raise PlatformFault(_("The LMS listed nobody, so nobody was removed."))
    if not lms_course.sections_link_id:
        return people
    # This list has only those who can see the link, so it tells sections and never who has left.
    try:
        detailed = _listed(lms_course, add_param_to_url(lms_course.members_url, "rlid", lms_course.sections_link_id))
    except PlatformFault as fault:
        logger.warning("The sections of course %d could not be listed: %s", lms_course.course_id, fault)
        if not fault.may_pass:
            LmsCourse.objects.filter(pk=lms_course.pk).update(sections_link_id="")
        return people
    return {subject: replace(one, sections=detailed.get(subject, one).sections) for subject, one in people.items()}


def _listed(lms_course: LmsCourse, address: str | None) -> dict[str, Person]:
    people: dict[str, Person] = {}
    asked: set[str] = set()
    deadline = monotonic() + MOST_SECONDS
    while address:
        if address in asked or len(asked) >= MOST_PAGES or monotonic() > deadline:
            raise PlatformFault(_("The LMS’s list of members did not come to an end."))
        asked.add(address)
        page, address = _page_with_patience(lms_course, address)
        for person in page:
            # Someone with two enrolments may be listed twice.
            people[person.subject] = max(
                people.get(person.subject, person), person, key=lambda one: RANKS.index(one.role)
            )
        if len(people) > MOST_MEMBERS:
            raise PlatformFault(_("The LMS lists more than %d members.") % MOST_MEMBERS)
    return people


def _page_with_patience(lms_course: LmsCourse, address: str) -> tuple[list[Person], str | None]:
    """Starting again from the first page, a large class might be throttled at the same one for ever."""
    for attempt in range(MOST_WAITS):
        try:
            return _page(lms_course, address)
        except PlatformFault as fault:
            if not fault.is_throttling or fault.wait > LONGEST_WAIT_SECONDS:
                raise
            sleep(fault.wait or 2**attempt / 2)
    return _page(lms_course, address)


def _page(lms_course: LmsCourse, address: str) -> tuple[list[Person], str | None]:
    """The library's `get_members` would take an answer without members for an empty class."""
    with connected(lms_course.platform) as connector:
        answer = NamesRolesProvisioningService(connector, {"context_memberships_url": address}).get_nrps_data()
    body = object_or_empty(answer["body"])
    if not isinstance(body.get("members"), list):
        raise Unreadable
    if identifier(object_or_empty(body.get("context")).get("id")) not in ("", lms_course.context_id):
        raise PlatformFault(_("The LMS listed the members of another course."))
    people = [member_in(object_or_empty(entry)) for entry in body["members"]]
    if not all(person.subject for person in people):
        raise Unreadable
    return people, next_page(answer) or identifier(body.get("next"), LONGEST_URL) or None


def _apply(lms_course: LmsCourse, people: dict[str, Person], began: datetime) -> None:
    """A short transaction for each person, with a gap in which SQLite can let a turn in."""
    present = lms_course.members.exclude(role=Role.NONE).values_list("identity__subject", flat=True)
    listed = [subject for subject, person in people.items() if person.role != Role.NONE]
    in_step = members.already_in_step(lms_course, people)
    for subject in dict.fromkeys(subject for subject in (*listed, *present) if subject not in in_step):
        sleep(SECONDS_BETWEEN_PEOPLE)
        with transaction.atomic():
            if (current := _locked(lms_course)) is None:
                return
            member = current.members.filter(identity__subject=subject).first()
            if member and member.last_launch and member.last_launch > began:
                continue  # Their launch is newer than this list.
            person = people.get(subject)
            if member and _stands_by_launch(current, member, person):
                continue
            if person:
                members.keep_in_step(current, identities.identity_of(current.platform, person), person, was_listed=True)
            elif member:
                members.change_role(current.course, member.identity.user, Role.NONE)
                current.members.filter(pk=member.pk).update(role=Role.NONE)


def _locked(lms_course: LmsCourse) -> LmsCourse | None:
    """Locked, or None if faculty have unlinked it meanwhile."""
    locked = LmsCourse.objects.select_for_update(of=["self"]).select_related("course", "platform")
    return locked.filter(pk=lms_course.pk).first()


def _stands_by_launch(lms_course: LmsCourse, member: LmsMember, listed: Person | None) -> bool:
    """Whether a role that no list has confirmed stands for a while after its launch.

    No list has Canvas's Student View, or a Moodle admin who sets up a course without being enrolled.
    """
    if listed and not (listed.role == Role.STUDENT and lms_course.lists_some_teachers_as_students):
        return False
    return (
        not member.was_listed
        and (member.is_test_user or member.role == Role.TEACHER)
        and member.last_launch is not None
        and timezone.now() - member.last_launch < VISITORS_STAY
    )
