"""The class's grades, for staff. An assistant sees only their own sections."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from main import access
from main.access import with_terms
from main.grading.findings import Budget
from main.grading.grades import Grade, grades_of
from main.grading.rule import Rule
from main.models import Assignment, CourseSection
from main.models.assignments import is_free_play
from main.people.students import matches, students_by_section
from main.results.gradebook_form import GradebookForm
from main.results.grades import people_of
from main.web import lanes, throttles

LONGEST_SEARCH = 100


class Listing:
    """The students whom a page shows."""

    def __init__(self, request: HttpRequest, staff: access.Staff) -> None:
        self.roll = students_by_section(staff.course)
        self.sections = [section for section in self.roll if staff.covers(section.pk)]
        asked = request.GET.get("section", "")
        self.section = next((section for section in self.sections if str(section.pk) == asked), None)
        if asked and not self.section:
            raise Http404
        self.search = request.GET.get("q", "").strip()[:LONGEST_SEARCH]
        self.students: list[tuple[User, CourseSection]] = [
            (student, section)
            for section in ([self.section] if self.section else self.sections)
            for student in self.roll[section]
            if matches(student, self.search)
        ]

    def grades(self, assignment: Assignment, budget: Budget | None = None) -> dict[int, Grade]:
        grades = grades_of(assignment, roll=self.roll, budget=budget)
        return {student.pk: grades[student.pk] for student, _section in self.students if student.pk in grades}


@lanes.in_lane(lanes.ANALYSIS)
@require_safe
def gradebook(request: HttpRequest, course_id: int) -> HttpResponse:
    staff = access.course_staff(request, course_id)
    listing, budget = Listing(request, staff), Budget()
    assignments = list(with_terms(staff.course).select_related("section__course").order_by("pk"))
    columns = {assignment: listing.grades(assignment, budget) for assignment in assignments if assignment.rule}
    context = {
        "course": staff.course,
        "staff": staff,
        "listing": listing,
        "columns": columns,
        "pending": sum(grade.is_pending for grades in columns.values() for grade in grades.values()),
        "ungraded": [one for one in assignments if one.is_visible and not one.rule and not is_free_play(one)],
    }
    return _render(request, "grading/gradebook.html", context)


def _render(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """The page asks for itself again until every grade is worked out."""
    response = render(request, template, context)
    if context["pending"]:
        response["Refresh"] = "2"
    return response


def _grades_page(request: HttpRequest, staff: access.Staff, assignment: Assignment) -> dict[str, Any]:
    listing = Listing(request, staff)
    grades = listing.grades(assignment)
    return {
        "course": staff.course,
        "staff": staff,
        "assignment": assignment,
        "listing": listing,
        "grades": grades,
        "parts": Rule.stored(assignment.rule).parts if assignment.rule else (),
        "arms": {arm.pk: arm.name for arm in assignment.arms},
        "pending": sum(grade.is_pending for grade in grades.values()),
        "waiting": sum(grade.waits_for_mark for grade in grades.values()),
        "to_come": sum(grade.is_to_come for grade in grades.values()),
        "under_way": sum(grade.is_under_way for grade in grades.values()),
    }


@lanes.in_lane(lanes.ANALYSIS)
@require_safe
def assignment_grades(request: HttpRequest, course_id: int, assignment_id: int) -> HttpResponse:
    staff, assignment = access.staff_assignment(request, course_id, assignment_id)
    return _render(request, "grading/grades.html", _grades_page(request, staff, assignment))


@lanes.in_lane(lanes.EXPORTS)
@throttles.limited_to(throttles.EXPORTS)
@require_safe
def download(request: HttpRequest, course_id: int, assignment_id: int) -> HttpResponse:
    staff, assignment = access.staff_assignment(request, course_id, assignment_id)
    if not assignment.rule:
        return redirect("assignment_grades", course_id, assignment.pk)
    context = _grades_page(request, staff, assignment)
    listing = context["listing"]
    # Neither a 0 nor an empty cell may reach those who are excused, or whose grade is still to come.
    points = {
        student: grade.points
        for student, grade in context["grades"].items()
        if grade.is_complete or not (grade.is_excused or grade.waits_for_mark or grade.is_to_come)
    }
    people = people_of(staff.course, [place for place in listing.students if place[0].pk in points])
    form = GradebookForm(request.GET.dict(), people, str(assignment), assignment.out_of)
    is_asked = "download" in request.GET
    if is_asked and form.is_valid() and not context["pending"]:
        return form.download(points, assignment.out_of, f"grades {assignment} {listing.section or ''}")
    context |= {"form": form, "is_refused": is_asked}
    return render(request, "grading/download.html", context, status=400 if is_asked else 200)


@require_POST
def release(request: HttpRequest, course_id: int, assignment_id: int) -> HttpResponse:
    """The form says which way, so one that comes twice does no harm."""
    course, assignment = access.taught_assignment(request, course_id, assignment_id)
    stored = Assignment.objects.filter(pk=assignment.pk)
    if "take_back" in request.POST:
        stored.update(grades_released=None)
        messages.success(request, _("Students no longer see their grades for “%s”.") % assignment)
    elif assignment.rule:
        stored.filter(grades_released=None).update(grades_released=timezone.now())
        messages.success(request, _("Students now see their grades for “%s”, and why.") % assignment)
    else:
        messages.error(request, _("Nothing was released, because “%s” has no rule.") % assignment)
    return redirect("assignment_grades", course.pk, assignment.pk)
