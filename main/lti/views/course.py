"""A course's page about its LMS: who is in step, updating them now, and unlinking."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from main import access
from main.lti import syncing
from main.models import LmsAssignment, LmsCourse
from main.models.courses import students_of
from main.web.lanes import PROGRESS, in_lane


def _linked(course_id: int) -> LmsCourse | None:
    return LmsCourse.objects.select_related("platform").filter(course=course_id).first()


@in_lane(PROGRESS)
@require_safe
def lms(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    if (linked := _linked(course.pk)) is None:
        return render(request, "lti/unlinked.html", {"course": course})
    counts = linked.members.filter(is_test_user=False).values_list("role").annotate(Count("pk"))
    is_due = linked.sync_due is not None and linked.sync_due <= timezone.now()
    context = {
        "course": course,
        "linked": linked,
        "counts": dict(counts),
        "others": students_of(course).exclude(lms_identity__memberships__lms_course=linked).count(),
        "graded": linked.assignments.select_related("assignment__state").order_by("assignment_id"),
        "failing": {one.pk for one in LmsAssignment.objects.failing().filter(lms_course=linked)},
        "is_syncing": is_due and linked.platform.is_active and not course.archived,
    }
    return render(request, "lti/course.html", context)


@require_POST
def sync(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    if linked := _linked(course.pk):
        syncing.ask_for_sync(linked)
    return redirect("lms", course.pk)


@require_POST
def set_sections(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    if linked := _linked(course.pk):
        LmsCourse.objects.filter(pk=linked.pk).update(makes_sections="makes_sections" in request.POST)
        syncing.ask_for_sync(linked)
        messages.success(request, _("Saved."))
    return redirect("lms", course.pk)


@require_http_methods(["GET", "HEAD", "POST"])
def unlink(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    if (linked := _linked(course.pk)) is None:
        return redirect("lms", course.pk)
    # An old form must not undo a link that was made after it.
    if request.POST.get("link") != str(linked.pk):
        return render(request, "lti/unlink.html", {"course": course, "linked": linked})
    linked.delete()
    messages.success(request, _("The course is no longer linked. Its people and their games are still here."))
    return redirect("lms", course.pk)
