"""Choosing a course."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from main import access
from main.people.invitations import invitations_for


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    courses = list(access.my_courses(request))
    taught = set(access.my_courses(request).filter(faculty_group__user=request.user))
    entrances = {course: reverse("teach" if course in taught else "my_games", args=[course.pk]) for course in courses}
    invitations = invitations_for(access.user_of(request))
    if len(courses) == 1 and not invitations:
        return redirect(entrances[courses[0]])
    return render(request, "courses/choose.html", {"courses": entrances, "invitations": invitations})
