"""Choosing a course, and what its faculty see of it."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from main import access
from main.models import Game
from main.people.invitations import invitations_for

GAMES_ON_A_PAGE = 50


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    courses = list(access.my_courses(request))
    taught = set(access.my_courses(request).filter(faculty_group__user=request.user))
    entrances = {course: reverse("teach" if course in taught else "my_games", args=[course.pk]) for course in courses}
    invitations = invitations_for(access.user_of(request))
    if len(courses) == 1 and not invitations:
        return redirect(entrances[courses[0]])
    return render(request, "courses/choose.html", {"courses": entrances, "invitations": invitations})


@require_safe
def class_games(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    games = (
        Game.objects.filter(course=course, is_practice=False)
        .select_related("player", "section", "configuration")
        .order_by("-last_played", "-pk")
    )
    page = Paginator(games, GAMES_ON_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "courses/class_games.html", {"course": course, "page": page})
