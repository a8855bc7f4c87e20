"""Empties the outbox, as a chore of `background`: one request at a time for each platform."""

import json
import logging
from collections.abc import Iterable
from datetime import datetime, timedelta
from http import HTTPStatus

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from main.lti import columns, outbox
from main.lti.claims import SCORE_SCOPE, object_or_empty, text
from main.lti.client import PlatformFault
from main.lti.services import connected
from main.models import LmsAssignment, LmsColumn, LmsPlatform, LmsScore

SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"
FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(hours=1)
LONGEST_PAUSE = timedelta(minutes=5)
FRESH_FOR = timedelta(seconds=5)
"""No grade leaves unless it was found to be right this recently."""
LONGEST_REASON = 200

logger = logging.getLogger(__name__)


def _checks_due() -> QuerySet[LmsAssignment]:
    return LmsAssignment.objects.sending().filter(check_due__lte=timezone.now())


def _unpaused() -> QuerySet[LmsAssignment]:
    return LmsAssignment.objects.sending().filter(paused_until__lte=timezone.now())


def _without_column() -> QuerySet[LmsAssignment]:
    return _unpaused().exclude(Exists(LmsColumn.objects.filter(lms_assignment=OuterRef("pk"), is_gone=False)))


def _scores_due() -> QuerySet[LmsScore]:
    scores = LmsScore.objects.filter(due__lte=timezone.now(), column__is_gone=False)
    return scores.filter(column__lms_assignment__in=_unpaused())


def platforms_due() -> Iterable[int]:
    assignments = (_checks_due() | _without_column()).values_list("lms_course__platform", flat=True)
    return {*assignments, *_scores_due().values_list("member__lms_course__platform", flat=True).distinct()}


def do_next(platform: LmsPlatform) -> None:
    def theirs(assignments: QuerySet[LmsAssignment]) -> QuerySet[LmsAssignment]:
        return assignments.filter(lms_course__platform=platform).select_related("lms_course", "assignment__section")

    scores = _scores_due().filter(member__lms_course__platform=platform).select_related("column", "member__identity")
    if sent := theirs(_without_column()).order_by("paused_until").first():
        _find_columns(sent)
    if sent := theirs(_checks_due()).order_by("check_due").first():
        _collect(sent)
    if (score := scores.order_by("due", "pk").first()) is None:
        return
    if sent := theirs(_unpaused()).filter(pk=score.column.lms_assignment_id).first():
        if sent.checked and sent.checked > timezone.now() - FRESH_FOR:
            _deliver(sent, score)
        else:
            _collect(sent)


def _collect(sent: LmsAssignment) -> None:
    """One assignment's trouble must not hold up the platform's others."""
    own_fault = _("MVSim could not work out these grades. The site’s admin will find the cause in its log.")
    stored = LmsAssignment.objects.filter(pk=sent.pk)
    try:
        outbox.collect(sent)
    except Exception:
        logger.exception("The grades of assignment %d could not be collected for its LMS.", sent.assignment_id)
        later = timezone.now() + LONGEST_PAUSE
        stored.update(fault=own_fault, check_due=later, paused_until=later)
    else:
        if sent.fault == own_fault:
            stored.filter(fault=own_fault).update(fault="")


def _find_columns(sent: LmsAssignment) -> None:
    try:
        columns.find(sent)
    except PlatformFault as fault:
        logger.warning("No column was found for assignment %d: %s", sent.assignment_id, fault)
        _pause(sent, fault, longest=LONGEST_PAUSE if fault.may_pass else LONGEST_RETRY)


def _deliver(sent: LmsAssignment, score: LmsScore) -> None:
    """The timestamp is stored with the grade that it is for, so a later grade always has a later one."""
    now = timezone.now()
    # Moodle compares whole seconds.
    stamp = max(now, score.tried + timedelta(seconds=1)) if score.tried else now
    row = LmsScore.objects.filter(pk=score.pk)
    same_grade = row.filter(points=score.points, out_of=score.out_of)
    # If this process dies before the answer, the score is sent again then.
    again = now + _wait_after(score.failures, LONGEST_RETRY)
    if not same_grade.filter(tried=score.tried, due=score.due).update(tried=stamp, due=again):
        return
    untouched = same_grade.filter(tried=stamp, due=again)
    try:
        _post(sent, score, stamp)
    except PlatformFault as fault:
        logger.warning("A grade of assignment %d was not delivered: %s", sent.assignment_id, fault)
        _note_fault(sent, score, untouched, fault)
    else:
        with transaction.atomic():
            if sent.fault or sent.failures:
                LmsAssignment.objects.filter(pk=sent.pk).update(fault="", failures=0)
            untouched.update(due=None, fault="", failures=0)
            row.filter(tried=stamp).update(
                delivered=stamp, delivered_points=score.points, delivered_out_of=score.out_of
            )
    # If this process was overtaken by another, its older grade may have arrived last.
    row.filter(tried__gt=stamp, due=None).exclude(points=None).update(due=timezone.now())


def _post(sent: LmsAssignment, score: LmsScore, stamp: datetime) -> None:
    if SCORE_SCOPE not in sent.lms_course.grade_scopes:
        raise PlatformFault(_("The LMS does not accept grades from MVSim. Its admin can allow that."))
    body = {
        "userId": score.member.identity.subject,
        # The LMS scales these to its column's own points.
        "scoreGiven": score.points,
        "scoreMaximum": score.out_of,
        "activityProgress": "Completed",
        # With anything else, Moodle empties the grade.
        "gradingProgress": "FullyGraded",
        "timestamp": stamp.isoformat(timespec="milliseconds"),
        # Otherwise Canvas counts each score as an attempt, and as late if it comes after the due date.
        CANVAS_SUBMISSION: {"new_submission": False},
    }
    path, mark, query = score.column.url.partition("?")
    address = f"{path.rstrip('/')}/scores{mark}{query}"
    with connected(sent.lms_course.platform) as connector:
        # A redirected post becomes a GET, whose success would pass for a delivery.
        connector.session.max_redirects = 0
        connector.make_service_request(
            [SCORE_SCOPE], address, is_post=True, data=json.dumps(body), content_type=SCORE_TYPE
        )


def _note_fault(sent: LmsAssignment, score: LmsScore, row: QuerySet[LmsScore], fault: PlatformFault) -> None:
    """A fault concerns the one grade, or all that follow it too."""
    now, status, said = timezone.now(), fault.status, fault.body.lower()
    later = {"due": now + _wait_after(score.failures, LONGEST_RETRY), "failures": score.failures + 1}
    is_refusal = status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)
    if status == HTTPStatus.CONFLICT or (is_refusal and "before last updated" in said):
        reason = _("The LMS has a grade with a later time, so it was changed there, or the LMS’s clock is ahead.")
        row.update(fault=reason, **later)
    elif is_refusal and "unpublished" in said:
        reason = _("The assignment is not published in the LMS. Publish it there.")
        if sent.columns.filter(is_gone=False).count() > 1:
            # Its other columns need not wait.
            score.column.scores.exclude(due=None).update(fault=reason, due=now + LONGEST_PAUSE)
        else:
            row.update(due=now)
            _pause(sent, PlatformFault(reason, status=status))
    elif is_refusal:
        row.update(fault=_why_refused(fault), due=None)
    elif status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        LmsColumn.objects.filter(pk=score.column_id).update(is_gone=True)
        if not sent.columns.filter(is_gone=False).exists():
            _pause(sent, PlatformFault(_("Its column has been deleted in the LMS."), status=status))
    else:
        # It goes to the back of the queue, in case the fault is this grade's own.
        row.update(**({"due": now} if fault.is_throttling else later))
        _pause(sent, fault)


def _why_refused(fault: PlatformFault) -> str:
    said = fault.body.lower()
    if "not a student" in said or "not found in course" in said:
        return _("The LMS does not have them as a student of this course.")
    if "attempts" in said:
        return _("The LMS says that they have used up their attempts. Allow more there.")
    if "concluded" in said:
        return _("The course has ended in the LMS, and takes no more grades.")
    reason = _("The LMS refused this grade (HTTP %d). Check that they are an active student there.") % fault.status
    if words := _message_in(fault.body):
        return _("%(reason)s It said: “%(words)s”") % {"reason": reason, "words": words}
    return reason


def _message_in(body: str) -> str:
    """Canvas has it under "errors", and Moodle as "reason"."""
    try:
        answer = object_or_empty(json.loads(body))
    except (ValueError, RecursionError):
        return ""
    return text(object_or_empty(answer.get("errors")).get("message") or answer.get("reason"), LONGEST_REASON)


def _pause(sent: LmsAssignment, fault: PlatformFault, longest: timedelta = LONGEST_PAUSE) -> None:
    """A platform that is silent, or asks for a rest, gets no other assignment's grades meanwhile either."""
    until = timezone.now() + max(_wait_after(sent.failures, longest), timedelta(seconds=fault.wait))
    reason = "" if fault.is_throttling else str(fault)
    LmsAssignment.objects.filter(pk=sent.pk).update(fault=reason, failures=sent.failures + 1, paused_until=until)
    if fault.is_throttling or fault.wait or (fault.may_pass and not fault.status):
        others = LmsAssignment.objects.filter(lms_course__platform=sent.lms_course.platform_id)
        others.filter(paused_until__lt=until).update(paused_until=until)


def _wait_after(failures: int, longest: timedelta) -> timedelta:
    wait: timedelta = FIRST_RETRY * 2 ** min(failures, 20)
    return min(wait, longest)
