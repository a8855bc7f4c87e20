"""Which columns of the LMS's gradebook (its line items) belong to which assignment."""

import json
import logging
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from main.lti import links
from main.lti.addresses import origin_of, origins_of
from main.lti.claims import GRADES_CLAIM, MANAGE_SCOPE, READ_SCOPE, Json, Message, identifier, object_or_empty
from main.lti.client import PlatformFault, Unreadable
from main.lti.services import connected, next_page
from main.models import Assignment, LmsAssignment, LmsColumn, LmsCourse
from main.models.lti import LONGEST_URL
from main.models.lti_grades import Timing

ITEM_TYPE = "application/vnd.ims.lis.v2.lineitem+json"
LIST_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"
MOST_PAGES = 50
MOST_COLUMNS = 20
"""For one assignment."""
LIVELY_FOR = timedelta(minutes=5)

logger = logging.getLogger(__name__)


def line_item_for(assignment: Assignment) -> Json:
    resource_id = links.target_for(assignment).resource_id
    return {"label": assignment.name, "scoreMaximum": assignment.out_of, "resourceId": resource_id}


def note_launch(lms_course: LmsCourse, message: Message) -> None:
    """A launch tells its link's own column. That stands over anything known before, as links can be edited."""
    if not (url := message.url(GRADES_CLAIM, "lineitem")):
        return
    named, now = links.named_by(message), timezone.now()
    target = named and links.own_target(lms_course, named)
    assignment = links.assignment_at(target) if target else None
    same = Q(url=url) | Q(link_id=message.link_id) if message.link_id else Q(url=url)
    known = list(LmsColumn.objects.filter(same, lms_assignment__lms_course=lms_course).select_related("lms_assignment"))
    for column in known:
        if assignment is None or column.lms_assignment.assignment_id != assignment.pk:
            column.delete()
    if assignment is None:
        return
    if not any(column.pk and column.url == url and not column.is_gone for column in known):
        sent, _is_new = lms_course.assignments.get_or_create(
            assignment=assignment, defaults={"timing": _last_timing(lms_course, assignment)}
        )
        try:
            _keep(sent, url, message.link_id)
        except PlatformFault as fault:
            logger.warning("A column of course %d was not accepted: %s", lms_course.course_id, fault)
            LmsAssignment.objects.filter(pk=sent.pk).update(fault=str(fault))
    # Someone is about to play, so the grades are looked at often again.
    lms_course.assignments.filter(assignment=assignment, changed__lt=now - LIVELY_FOR).update(
        changed=now, check_due=now
    )


def _last_timing(lms_course: LmsCourse, assignment: Assignment) -> str:
    """A copied assignment's grades go when those of the latest one that it was copied from did."""
    earlier = LmsAssignment.objects.filter(lms_course__platform=lms_course.platform_id)
    last = earlier.filter(assignment__in=assignment.former_ids).order_by("assignment_id").last()
    return last.timing if last else Timing.RELEASED


@transaction.atomic
def _keep(sent: LmsAssignment, url: str, link_id: str) -> None:
    """Raises PlatformFault for a column to which these grades must not go."""
    lms_course = sent.lms_course
    if (origin := origin_of(url)) not in origins_of(lms_course.platform.addresses):
        text = _("Its column is at %s, which is not among this LMS’s addresses. The site’s admin can add it.")
        raise PlatformFault(text % str(origin or _("an insecure or malformed address")))
    taken = LmsColumn.objects.filter(url=url, lms_assignment__lms_course__platform=lms_course.platform_id)
    if taken.exclude(lms_assignment=sent).exists():
        raise PlatformFault(_("Its link names a column that has other grades. Add the link to this course again."))
    column = sent.columns.filter(url=url).first() or (sent.columns.filter(link_id=link_id).first() if link_id else None)
    if column and _path(column.url) != _path(url):
        # The link has a new column, which lacks what the old one got.
        column.delete()
        column = None
    if column is None and sent.columns.filter(is_gone=False).count() >= MOST_COLUMNS:
        raise PlatformFault(_("Grades go to at most %d columns for one assignment.") % MOST_COLUMNS)
    column = column or LmsColumn(lms_assignment=sent)
    column.url, column.link_id, column.is_gone = url, link_id or column.link_id, False
    column.save()
    now = timezone.now()
    LmsAssignment.objects.filter(pk=sent.pk).update(wants_column=False, fault="", check_due=now, paused_until=now)


def _path(url: str) -> str:
    """Canvas gives the same column under each of its host names."""
    return url.split("/", 3)[-1]


def find(sent: LmsAssignment) -> None:
    """Ask the LMS for the columns of links that nobody has opened yet, or make one. Raises PlatformFault."""
    lms_course, wanted = sent.lms_course, links.target_for(sent.assignment)
    if not (lms_course.line_items_url and {MANAGE_SCOPE, READ_SCOPE} & set(lms_course.grade_scopes)):
        raise PlatformFault(
            _(
                "The LMS has not told MVSim of a column. Open the link there once. "
                "If that does not help, its admin must allow MVSim the Assignment and Grade Services."
            )
        )
    others = LmsColumn.objects.filter(lms_assignment__lms_course=lms_course).exclude(lms_assignment=sent)
    # A link that was edited may have left its old resource ID on the column.
    taken = {_path(url) for url in others.values_list("url", flat=True)}
    found = [
        item
        for item in _listed(lms_course)
        if (named := links.parse_target(identifier(item.get("resourceId"))))
        and _path(_url_of(item)) not in taken
        and links.own_target(lms_course, named) == wanted
    ]
    if not found and not sent.wants_column:
        raise PlatformFault(_("The LMS’s gradebook has no column for it. The link may be unsaved, or deleted."))
    for item in found or [_make(sent)]:
        _keep(sent, _url_of(item), identifier(item.get("resourceLinkId")))


def _url_of(item: Json) -> str:
    return identifier(item.get("id"), LONGEST_URL)


def _listed(lms_course: LmsCourse) -> list[Json]:
    """The library's own paging never ends if the pages form a loop."""
    scope = MANAGE_SCOPE if MANAGE_SCOPE in lms_course.grade_scopes else READ_SCOPE
    items: list[Json] = []
    address = lms_course.line_items_url
    with connected(lms_course.platform) as connector:
        for _page in range(MOST_PAGES):
            answer = connector.make_service_request([scope], address, accept=LIST_TYPE)
            if not isinstance(answer["body"], list):
                raise Unreadable
            items += map(object_or_empty, answer["body"])
            if not (address := next_page(answer) or ""):
                return items
    raise PlatformFault(_("The LMS’s list of columns did not come to an end."))


def _make(sent: LmsAssignment) -> Json:
    """If the answer is lost, the next try finds the column in the list, and so makes no second one."""
    lms_course, item = sent.lms_course, json.dumps(line_item_for(sent.assignment))
    if MANAGE_SCOPE not in lms_course.grade_scopes:
        raise PlatformFault(_("The LMS does not let MVSim make columns. Add a link to it there instead."))
    with connected(lms_course.platform) as connector:
        answer = connector.make_service_request(
            [MANAGE_SCOPE], lms_course.line_items_url, is_post=True, data=item, content_type=ITEM_TYPE, accept=ITEM_TYPE
        )
    if not _url_of(made := object_or_empty(answer["body"])):
        raise Unreadable
    return made
