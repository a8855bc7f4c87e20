"""Choosing a course, and what its faculty see of it."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from main import access
from main.models import Game

GAMES_ON_A_PAGE = 50


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    courses = list(access.my_courses(request))
    if len(courses) == 1:
        return redirect("my_games", courses[0].pk)
    return render(request, "courses/choose.html", {"courses": courses})


@require_safe
def class_games(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    games = (
        Game.objects.filter(course=course)
        .exclude(player__groups=course.faculty_group_id)
        .select_related("player", "section", "configuration")
        .order_by("-last_played", "-pk")
    )
    page = Paginator(games, GAMES_ON_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "courses/class_games.html", {"course": course, "page": page})
