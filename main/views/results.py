"""A class's progress, statistics and high scores."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from main.results.cohort import taught_cohort


@require_safe
def page(request: HttpRequest, course_id: int, **ids: int) -> HttpResponse:
    cohort = taught_cohort(request, course_id)
    return render(request, "results/base.html", {"cohort": cohort, "course": cohort.course, "view": ""})
