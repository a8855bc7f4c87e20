"""One student's grades and the reasons for them, as staff and as the student see them."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from main import access
from main.grading.findings import Budget
from main.grading.forms import OverrideForm
from main.grading.grades import Grade, grades_of
from main.models import Assignment
from main.models.locks import lock_course
from main.naming import display_name
from main.web import lanes


@lanes.in_lane(lanes.ANALYSIS)
@require_safe
def my_grades(request: HttpRequest, course_id: int) -> HttpResponse:
    """A released grade stays here after its assignment has been hidden."""
    course, user = access.my_course(request, course_id), access.user_of(request)
    if access.is_on_staff(request, course):
        return redirect("gradebook", course.pk)
    visible, budget = access.my_assignments(request, course), Budget()
    graded = [one for one in access.course_assignments(course).order_by("-pk") if one.rule]
    released = {one: grades_of(one, user.pk, budget=budget).get(user.pk) for one in graded if one.grades_released}
    context = {
        "course": course,
        "released": {assignment: grade for assignment, grade in released.items() if grade},
        "to_come": [one for one in graded if not one.grades_released and one in visible],
    }
    return render(request, "grading/my_grades.html", context)


def _grade(staff: access.Staff, assignment: Assignment, user_id: int) -> tuple[User, Grade]:
    student = get_object_or_404(User, pk=user_id)
    grade = grades_of(assignment, student.pk).get(student.pk)
    if not grade or not staff.covers(grade.section_id):
        raise Http404
    return student, grade


def _page(
    request: HttpRequest, staff: access.Staff, assignment: Assignment, student: User, grade: Grade, form: OverrideForm
) -> HttpResponse:
    context = {"course": staff.course, "staff": staff, "assignment": assignment, "student": student, "grade": grade}
    return render(request, "grading/grade.html", context | {"form": form}, status=form.status())


@lanes.in_lane(lanes.ANALYSIS)
@require_safe
def student_grade(request: HttpRequest, course_id: int, assignment_id: int, user_id: int) -> HttpResponse:
    staff, assignment = access.staff_assignment(request, course_id, assignment_id)
    student, grade = _grade(staff, assignment, user_id)
    return _page(request, staff, assignment, student, grade, OverrideForm(None, grade))


@lanes.in_lane(lanes.ANALYSIS)
@require_POST
def override(request: HttpRequest, course_id: int, assignment_id: int, user_id: int) -> HttpResponse:
    course, assignment = access.taught_assignment(request, course_id, assignment_id)
    staff = access.Staff(course, is_faculty=True)
    student, grade = _grade(staff, assignment, user_id)
    with transaction.atomic():
        lock_course(course_id)
        grade.override = assignment.overrides.filter(student=student).first()
        if "undo" in request.POST:
            _undo(request, student, grade)
        elif (form := OverrideForm(request.POST, grade)).is_valid():
            points, note = form.cleaned_data["points"], form.cleaned_data["note"]
            made = {"share": points / grade.out_of, "note": note, "made_by": request.user}
            assignment.overrides.update_or_create(student=student, defaults=made)
            figures = {"name": display_name(student), "points": f"{points:g}", "most": f"{grade.out_of:g}"}
            messages.success(request, _("%(name)s now has %(points)s out of %(most)s.") % figures)
        else:
            return _page(request, staff, assignment, student, grade, form)
    return redirect("student_grade", course.pk, assignment.pk, student.pk)


def _undo(request: HttpRequest, student: User, grade: Grade) -> None:
    """The button names the override that its page showed."""
    if grade.override and grade.override.made.isoformat() != request.POST["undo"]:
        messages.error(request, _("Nothing was undone, because the override has changed since you opened the page."))
        return
    if grade.override:
        grade.override.delete()
    messages.success(request, _("The grade of %s follows the rule again.") % display_name(student))
