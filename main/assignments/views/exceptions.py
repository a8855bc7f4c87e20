"""The page on which staff give more time or another attempt, excuse, or leave out."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from main import access
from main.assignments.exceptions import ExceptionForm, Recipient
from main.models import Assignment
from main.people.students import students_by_section
from main.playing import attempts_used
from main.web.edit_conflicts import one_save_at_a_time
from main.web.moments import when


@require_http_methods(["GET", "HEAD", "POST"])
@one_save_at_a_time
def exceptions(request: HttpRequest, course_id: int, assignment_id: int) -> HttpResponse:
    """The list; or with `?for=student-7` or `?for=section-3`, the form for one."""
    staff, assignment = access.staff_assignment(request, course_id, assignment_id)
    by_section = {
        Recipient(section): [Recipient(section, student) for student in students]
        for section, students in students_by_section(staff.course).items()
        if staff.covers(section.pk)
    }
    recipients = {one.key: one for section, students in by_section.items() for one in (section, *students)}
    context = {"course": staff.course, "assignment": assignment, "is_faculty": staff.is_faculty}
    if key := request.GET.get("for"):
        if key not in recipients:
            raise Http404
        return _edit(request, assignment, recipients[key], context)
    table = assignment.terms_table()
    stored = {
        f"student-{one.student_id}" if one.student_id else f"section-{one.section_id}": one
        for one in assignment.exceptions.select_related("made_by")
    }
    context["by_section"] = by_section
    context["rows"] = [
        (one, stored[key], table.of(one.section.pk, one.student.pk if one.student else None))
        for key, one in recipients.items()
        if key in stored
    ]
    return render(request, "assignments/exceptions.html", context)


def _edit(request: HttpRequest, assignment: Assignment, recipient: Recipient, context: dict[str, Any]) -> HttpResponse:
    data: Any = request.POST if request.method == "POST" else None
    if data and "remove" in data:
        # An empty form removes it, and so is refused like any other that has not seen a newer save.
        data = {"opened_with": data.get("opened_with", "")}
    form = ExceptionForm(data, assignment, recipient)
    if not form.is_valid():
        student = recipient.student
        used = attempts_used(student, assignment.course_id).get(assignment.pk, 0) if student else None
        context |= {"form": form, "recipient": recipient, "attempts_used": used}
        return render(request, "assignments/exception_form.html", context, status=form.status())
    form.save_by(access.user_of(request))
    messages.success(request, _outcome(assignment, recipient))
    for note in form.notes:
        messages.warning(request, note)
    return redirect("assignment_exceptions", assignment.course_id, assignment.pk)


def _outcome(assignment: Assignment, recipient: Recipient) -> str:
    if not assignment.exceptions.filter(**recipient.lookup).exists():
        return _("%s has no exception, and so has the usual terms.") % recipient.name
    terms = assignment.terms_table().of(recipient.section.pk, recipient.student.pk if recipient.student else None)
    saved = _("The exception for %s has been saved.") % recipient.name
    if terms.is_left_out:
        return f"{saved} {_('They are left out, and do not see this assignment.')}"
    if terms.closes and terms.has_closed and not terms.is_excused:
        return f"{saved} {_('They cannot play, as it closed for them on %s.') % when(terms.closes)}"
    if not assignment.is_visible:
        return f"{saved} {_('The assignment is hidden, so they cannot start a game.')}"
    return saved
