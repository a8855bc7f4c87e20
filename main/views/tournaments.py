"""A course's tournaments, and a student's entry."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from main.access import my_course, user_of
from main.models import TournamentEntry
from main.tournaments.access import my_tournaments


@require_safe
def tournaments(request: HttpRequest, course_id: int) -> HttpResponse:
    course = my_course(request, course_id)
    entries = TournamentEntry.objects.filter(tournament__course=course, student=user_of(request))
    context = {
        "course": course,
        "teaches": course.is_true_faculty(request.user),
        "tournaments": my_tournaments(request, course).defer("start"),
        "entry_names": dict(entries.values_list("tournament", "name")),
    }
    return render(request, "tournaments/list.html", context)
