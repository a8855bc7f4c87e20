"""A course's list of assignments, and the switches on it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from main import access
from main.access import with_terms
from main.assignments.listing import rows_of
from main.configurations.event_failures import standing_failures
from main.models import Assignment
from main.models.assignments import is_free_play
from main.models.courses import students_of
from main.people.invitations import invitations_for
from main.presentation.grouping import by_game
from main.web.joined_offerings import back_to_terms, why_too_wide


@require_safe
def overview(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    sections = list(course.sections.all())
    assigned, free = rows_of(course, sections)
    context = {
        "course": course,
        "sections": sections,
        "assigned": assigned,
        "free": free,
        "free_by_game": by_game(free, lambda row: row.assignment.state),
        "invitations": invitations_for(access.user_of(request)),
        "students": students_of(course).count(),
        "own_state": access.course_states(course).filter(course=course).order_by("pk").last(),
        "first_shipped": access.course_states(course).first(),
        "failures": standing_failures(course),
        "several_courses": access.my_courses(request).count() > 1,
    }
    return render(request, "assignments/overview.html", context)


@require_POST
def set_visibility(request: HttpRequest, course_id: int, offering_id: int) -> HttpResponse:
    course, assignment = access.taught_assignment(request, course_id, offering_id)
    if reason := why_too_wide(request, assignment, offering_id):
        return back_to_terms(request, assignment, reason)
    Assignment.objects.filter(pk=assignment.pk).update(is_visible=request.POST.get("visible") == "yes")
    # The query unfolds the group that holds the row.
    place = {"query": {"at": assignment.pk}, "fragment": f"offering-{assignment.pk}"}
    return redirect(reverse("teach", args=[course.pk], **place))  # type: ignore[arg-type]


@require_POST
def set_others_visibility(request: HttpRequest, course_id: int) -> HttpResponse:
    """Of all the free play, or of all but the one to `keep`. What the course has set is never touched."""
    course, shows = access.taught_course(request, course_id), request.POST.get("visible") == "yes"
    assignments = list(with_terms(course))
    free = [one for one in assignments if is_free_play(one)]
    if shows:
        # The arms of a trial stay hidden while students are playing it.
        trials = [one for one in assignments if one.has_arms and not one.has_closed_for_all]
        free = [one for one in free if all(one.state not in trial.arms for trial in trials)]
    kept = [one.pk for one in free if str(one.pk) == request.POST.get("keep")]
    others = [one.pk for one in free if one.pk not in kept]
    Assignment.objects.filter(pk__in=kept).update(is_visible=True)
    Assignment.objects.filter(pk__in=others).update(is_visible=shows)
    if not others:
        done = _("There is no other free play.")
    elif shows:
        done = ngettext(
            "%d starting state is open to students.", "%d starting states are open to students.", len(others)
        )
    else:
        done = ngettext(
            "%d starting state is hidden from students.", "%d starting states are hidden from students.", len(others)
        )
    messages.success(request, done % len(others) if others else done)
    return redirect("teach", course.pk)
