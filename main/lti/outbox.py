"""Decides which grades the LMS should have, and stores them for `sending`.

Grades are derived and never stored, so nothing announces a change. They are compared with the outbox from time to
time instead, which costs a turn nothing and cannot miss a cause. MVSim never clears a grade in the LMS.
"""

import hashlib
import time
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from main.grading.findings import Budget
from main.grading.grades import Grade, grades_of, stamp_of
from main.models import Assignment, LmsAssignment, LmsCourse, LmsMember, LmsScore

SHORTEST_REST = timedelta(seconds=5)
USUAL_REST = timedelta(minutes=1)
IDLE_REST = timedelta(minutes=15)
IDLE_AFTER = timedelta(days=30)
QUIET_PER_REST = 120
"""After twenty minutes without a change, the grades are looked at every ten seconds."""
REST_PER_WORK = 20
"""Working out one assignment's grades takes at most a twentieth of the time, since turns share the process."""
SECONDS_OF_WORK = 1.0
ROWS_AT_ONCE = 200


def gradable(lms_course: LmsCourse) -> QuerySet[LmsMember]:
    return lms_course.members.filter(role=LmsMember.Role.STUDENT, is_test_user=False)


def points_to_send(assignment: Assignment, grade: Grade | None) -> float | None:
    """An unfinished game's points would look like a bad grade, so they wait for its end, deadline or release."""
    if grade is None or grade.is_pending or not grade.is_complete:
        return None
    return None if grade.is_under_way and not assignment.grades_released else grade.points


def collect(sent: LmsAssignment) -> None:
    """Bring the outbox up to date. `sent` must have been read just before."""
    now, began = timezone.now(), time.thread_time()
    members = dict(gradable(sent.lms_course).order_by("pk").values_list("pk", "identity__user"))
    columns = list(sent.columns.filter(is_gone=False).order_by("pk").values_list("pk", flat=True))
    stamp = _stamp(sent.assignment, members, columns)
    unchanged = LmsAssignment.objects.filter(pk=sent.pk, revision=sent.revision)
    if stamp == sent.stamp:
        unchanged.update(checked=now, check_due=now + _rest(sent, now))
        return
    grades = grades_of(sent.assignment, budget=Budget(SECONDS_OF_WORK))
    wanted = {member: points_to_send(sent.assignment, grades.get(user)) for member, user in members.items()}
    stamp = "" if any(grade.is_pending for grade in grades.values()) else stamp
    rest = max(SHORTEST_REST, timedelta(seconds=REST_PER_WORK * (time.thread_time() - began)))
    with transaction.atomic():
        done = timezone.now()
        if unchanged.update(stamp=stamp, changed=now, checked=done, check_due=done + rest, revision=F("revision") + 1):
            _store(sent, columns, wanted)


def _stamp(assignment: Assignment, members: dict[int, int], columns: list[int]) -> str:
    """A deadline that passes, or a room that is ended, changes no grade but makes some final."""
    closed = assignment.counted_games().filter(closes__lte=timezone.now()).count()
    facts = stamp_of(assignment), closed, assignment.room and assignment.room.status, members, columns
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def _rest(sent: LmsAssignment, now: datetime) -> timedelta:
    if now - max(sent.changed, sent.lms_course.last_launch) > IDLE_AFTER:
        return IDLE_REST
    return min(max((now - sent.changed) / QUIET_PER_REST, SHORTEST_REST), USUAL_REST)


def _store(sent: LmsAssignment, columns: list[int], wanted: dict[int, float | None]) -> None:
    """Only a grade that has changed is sent, so one that faculty corrected in the LMS otherwise stands."""
    now, out_of = timezone.now(), sent.assignment.out_of
    rows = list(LmsScore.objects.select_for_update().filter(column__in=columns))
    changed = [row for row in rows if (row.points, row.out_of) != (wanted.get(row.member_id), out_of)]
    for row in changed:
        row.points, row.out_of, row.fault, row.failures = wanted.get(row.member_id), out_of, "", 0
        row.due = None if row.points is None or row.has_delivered(row.points, out_of) else now
    LmsScore.objects.bulk_update(changed, ["points", "out_of", "fault", "failures", "due"], ROWS_AT_ONCE)
    known = {(row.column_id, row.member_id) for row in rows}
    new = [
        LmsScore(column_id=column, member_id=member, points=points, out_of=out_of, due=now)
        for column in columns
        for member, points in wanted.items()
        if points is not None and (column, member) not in known
    ]
    LmsScore.objects.bulk_create(new, ROWS_AT_ONCE)


def set_timing(lms_course: LmsCourse, assignment: Assignment, timing: str) -> LmsAssignment:
    sent, _is_new = lms_course.assignments.update_or_create(assignment=assignment, defaults={"timing": timing})
    wake(sent)
    return sent


def wake(sent: LmsAssignment) -> None:
    """Look at the grades afresh before anything more is sent, and end any pause."""
    now = timezone.now()
    LmsAssignment.objects.filter(pk=sent.pk).update(
        stamp="", checked=None, check_due=now, revision=F("revision") + 1, fault="", failures=0, paused_until=now
    )


@transaction.atomic
def send_again(sent: LmsAssignment, delivered_too: bool = False, student_id: int | None = None) -> None:
    wake(sent)
    rows = LmsScore.objects.filter(column__lms_assignment=sent).exclude(points=None)
    if student_id is not None:
        rows = rows.filter(member__identity__user=student_id)
    elif not delivered_too:
        rows = rows.exclude(fault="", due=None)
    rows.update(due=timezone.now(), fault="", failures=0)
