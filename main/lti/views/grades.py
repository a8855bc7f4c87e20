"""What has become of an assignment's grades on their way to the LMS, for faculty."""

from collections import Counter

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST

from main import access
from main.lti import delivery, outbox
from main.lti.claims import MANAGE_SCOPE
from main.models import LmsAssignment, LmsCourse
from main.models.lti_grades import Timing
from main.web import lanes
from main.web.edit_conflicts import ConflictCheck, one_save_at_a_time


class TimingForm(ConflictCheck):
    timing = forms.ChoiceField(label=gettext_lazy("Send the grades"), choices=Timing.choices, widget=forms.RadioSelect)


@lanes.in_lane(lanes.ANALYSIS)
@require_http_methods(["GET", "HEAD", "POST"])
def lms_grades(request: HttpRequest, course_id: int, assignment_id: int) -> HttpResponse:
    course, assignment = access.taught_assignment(request, course_id, assignment_id)
    if (linked := LmsCourse.objects.select_related("platform", "course").filter(course=course).first()) is None:
        return redirect("lms", course.pk)
    sent = linked.assignments.filter(assignment=assignment).first()
    initial = {"timing": sent.timing if sent else Timing.NEVER}
    form = TimingForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        outbox.set_timing(linked, assignment, form.cleaned_data["timing"])
        messages.success(request, _("Saved."))
        return redirect("lms_grades", course.pk, assignment.pk)
    lines = delivery.lines_of(linked, assignment, sent)
    context = {
        "course": course,
        "assignment": assignment,
        "linked": linked,
        "sent": sent,
        "form": form,
        "lines": lines,
        "counts": Counter(line.state for line in lines),
        "is_sending": LmsAssignment.objects.sending().filter(assignment=assignment).exists(),
        "is_paused": sent is not None and sent.paused_until > timezone.now(),
        "column_count": sent.columns.filter(is_gone=False).count() if sent else 0,
        "can_make_column": bool(linked.line_items_url) and MANAGE_SCOPE in linked.grade_scopes,
    }
    return render(request, "lti/grades.html", context, status=form.status(400))


@require_POST
@one_save_at_a_time
def send_again(request: HttpRequest, course_id: int, assignment_id: int) -> HttpResponse:
    course, assignment = access.taught_assignment(request, course_id, assignment_id)
    sending = LmsAssignment.objects.sending().filter(assignment=assignment, lms_course__platform__is_active=True)
    student = request.POST.get("student", "")
    if (sent := sending.first()) is None:
        messages.error(request, _("Nothing was sent, because these grades are not being sent now."))
    elif student and not (student.isascii() and student.isdigit() and len(student) <= 18):
        messages.error(request, _("Nothing was sent, because there is no such student."))
    else:
        if "make_column" in request.POST and not sent.columns.filter(is_gone=False).exists():
            LmsAssignment.objects.filter(pk=sent.pk).update(wants_column=True)
        outbox.send_again(sent, "all" in request.POST, int(student) if student else None)
        messages.success(request, _("MVSim is trying now. This page shows how it goes."))
    return redirect("lms_grades", course.pk, assignment.pk)
