"""Choosing a course, and archiving one."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from main import access
from main.models.courses import courses_taught_by
from main.operations import archiving
from main.people.invitations import invitations_for


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    """Someone with one open course goes straight to it, unless they ask for `?all`."""
    courses = list(access.my_courses(request))
    taught = set(courses_taught_by(access.user_of(request)))
    entrances = {
        course: reverse(
            "teach" if course in taught else "assist" if course.user_assists else "my_games", args=[course.pk]
        )
        for course in courses
    }
    archived = {course: entrances.pop(course) for course in courses if course.archived}
    invitations = invitations_for(access.user_of(request))
    if len(entrances) == 1 and not invitations and not (archived and "all" in request.GET):
        return redirect(next(iter(entrances.values())))
    context = {"courses": entrances, "archived": archived, "invitations": invitations}
    return render(request, "courses/choose.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def archive(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    match request.POST.get("archived"):
        case "yes":
            archiving.archive(course)
        case "no":
            archiving.reopen(course)
            messages.success(request, _("The course is open again."))
        case _:
            return render(request, "courses/archive.html", {"course": course})
    return redirect("teach", course.pk)
