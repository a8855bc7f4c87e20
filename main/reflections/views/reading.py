"""A class's reflections on one page, to read or to project."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from main.models import Assignment, Reflection
from main.reflections.answers import lines_of
from main.reflections.questions import questions_of
from main.results.anonymity import cohort_of_page
from main.results.name_mask import mask_of

REFLECTIONS_ON_A_PAGE = 50


@require_safe
def reflections(request: HttpRequest, course_id: int) -> HttpResponse:
    cohort = cohort_of_page(request, course_id)
    hidden = cohort.hides_names
    assignment = Assignment.objects.filter(room=cohort.room).first() if cohort.room else cohort.assignment
    written = Reflection.objects.filter(game__in=cohort.games()).exclude(text="")
    # Alphabetical order would give hidden names away.
    order = ("written",) if hidden else ("game__player__last_name", "game__player__username", "game__attempt")
    listed = written.select_related("game__player", "game__configuration").order_by(*order, "pk")
    page = Paginator(listed, REFLECTIONS_ON_A_PAGE).get_page(request.GET.get("page"))
    authors, questions = set(written.values_list("game__player", flat=True)), questions_of(assignment)
    context = {
        "cohort": cohort,
        "course": cohort.course,
        "hide_names": hidden,
        "assignment": assignment,
        "page": page,
        "reflections": [(one, [line for line in lines_of(one, questions) if line.text]) for one in page],
        "shown": mask_of(cohort.course).apply if hidden else str,
        "authors": len(authors),
        "silent": [student for student, _section in cohort.students if student.pk not in authors],
    }
    return render(request, "reflections/class.html", context)
