"""How far each student's grade has got, in words for faculty."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from main.grading.grades import Grade, grades_of
from main.lti import outbox
from main.models import Assignment, LmsAssignment, LmsCourse, LmsScore
from main.people.students import students_by_section

FAILED, DIFFERS, WAITING, HELD, DELIVERED = "failed", "differs", "waiting", "held", "delivered"
MOST_URGENT_FIRST = [FAILED, DIFFERS, WAITING, DELIVERED, HELD]


class Line(NamedTuple):
    student: User
    points: float | None
    state: str
    note: str = ""
    score: LmsScore | None = None
    """Its row in the outbox, if something was delivered."""
    retry: datetime | None = None


def lines_of(lms_course: LmsCourse, assignment: Assignment, sent: LmsAssignment | None) -> list[Line]:
    """From the grades as they are now, which the outbox may be some seconds behind."""
    roll = students_by_section(lms_course.course)
    grades = grades_of(assignment, roll=roll)
    members = set(outbox.gradable(lms_course).values_list("identity__user", flat=True))
    is_sending = LmsAssignment.objects.sending().filter(assignment=assignment).exists()
    scores: dict[int, list[LmsScore]] = defaultdict(list)
    rows = LmsScore.objects.filter(column__lms_assignment__assignment=assignment, column__is_gone=False)
    for row in rows.select_related("member__identity").order_by("pk"):
        scores[row.member.identity.user_id].append(row)

    def line(student: User) -> Line:
        grade, theirs = grades.get(student.pk), scores[student.pk]
        shown = grade.points if grade else None
        last = next((score for score in theirs if score.delivered), None)
        if student.pk not in members:
            return Line(student, shown, HELD, _("Not a student in the LMS’s course."), last)
        points = outbox.points_to_send(assignment, grade)
        if points is None and last and (grade is None or (shown is None and not grade.is_pending)):
            advice = _("MVSim never clears a grade, so change it in the LMS.")
            return Line(student, shown, DIFFERS, f"{_why_none(grade)} {advice}", last)
        if points is None:
            return Line(student, shown, HELD, _why_none(grade), last)
        if theirs and all(score.has_delivered(points, assignment.out_of) and not score.due for score in theirs):
            return Line(student, shown, DELIVERED, "", last)
        if not (sent and is_sending):
            return Line(student, shown, HELD, "", last)
        if failed := next((score for score in theirs if score.fault and score.points == points), None):
            return Line(student, shown, FAILED, failed.fault, last, failed.due)
        return Line(student, shown, WAITING, "", last)

    students = [
        student for theirs in roll.values() for student in theirs if student.pk in grades or student.pk in scores
    ]
    return sorted(map(line, students), key=lambda one: MOST_URGENT_FIRST.index(one.state))


def _why_none(grade: Grade | None) -> str:
    if grade is None:
        return _("They have no grade for this any more.")
    if grade.is_pending:
        return _("The grade is being worked out.")
    if grade.waits_for_mark:
        return _("The reflection waits for its mark.")
    if grade.points is None:
        return _("Excused.") if grade.is_excused else _("Has not played.")
    return _("The game is unfinished and still open.")
