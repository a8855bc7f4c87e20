"""A class's debrief and reflections, for its faculty."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from main.results.cohort import taught_cohort


@require_safe
def debrief(request: HttpRequest, course_id: int) -> HttpResponse:
    cohort = taught_cohort(request, course_id)
    return render(request, "results/debrief.html", {"cohort": cohort, "course": cohort.course})


@require_safe
def reflections(request: HttpRequest, course_id: int) -> HttpResponse:
    cohort = taught_cohort(request, course_id)
    return render(request, "results/reflections.html", {"cohort": cohort, "course": cohort.course})
