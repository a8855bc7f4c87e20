"""A class's progress, statistics and high scores."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from engine.contract import Engine
from main import access
from main.models import Assignment
from main.models.assignments import HighScores
from main.presentation import presenter_for
from main.results.anonymity import cohort_of_page, records_shown
from main.results.cohort import Cohort
from main.results.high_scores import PLACES_FOR_STUDENTS, boards_of
from main.results.high_scores_form import HighScoresForm
from main.results.live import ORDERS, progress_of
from main.results.statistics import statistics_of
from main.results.turns_file import version_name
from main.web import lanes
from main.web.edit_conflicts import one_save_at_a_time


@lanes.in_lane(lanes.PROGRESS)
@require_safe
def live(request: HttpRequest, course_id: int) -> HttpResponse:
    cohort, order = cohort_of_page(request, course_id), request.GET.get("order", "name")
    if order not in ORDERS:
        raise Http404
    records, zone = records_shown(cohort), timezone.get_current_timezone()
    context = {
        "progress": progress_of(records.students, order),
        "former": progress_of(records.former_students, order).standings,
        "order": order,
        "orders": ORDERS,
        "now": timezone.now(),
        "local": lambda moment: moment.astimezone(zone),
        "debrief_url": _game_route("debrief"),
        "graphs_url": _game_route("graphs"),
    }
    return _render(request, "results/live.html", cohort, context)


@lanes.in_lane(lanes.ANALYSIS)
@require_safe
def statistics(request: HttpRequest, course_id: int) -> HttpResponse:
    cohort = cohort_of_page(request, course_id)
    records = records_shown(cohort)
    context = {
        "records": records,
        "rows": [(record, statistics_of(record.attempts)) for record in records.students],
        "whole_class": statistics_of([one for record in records.students for one in record.attempts]),
    }
    return _render(request, "results/statistics.html", cohort, context)


@require_safe
def class_high_scores(request: HttpRequest, course_id: int) -> HttpResponse:
    cohort = cohort_of_page(request, course_id)
    boards = boards_of(cohort.games(), cohort.subject) if cohort.subject else {}
    offered = Assignment.objects.filter(section__course=cohort.course, state=cohort.state)
    offerings = {offering.section_id: offering for offering in offered}
    sections = [
        (section, offerings.get(section.pk), boards.get(section.pk, []))
        for section in cohort.sections
        if cohort.section in (None, section) and (section.pk in offerings or section.pk in boards)
    ]
    context = {"sections": sections, "form_for": HighScoresForm, "version_name": version_name}
    return _render(request, "results/high_scores.html", cohort, context)


@require_POST
@one_save_at_a_time
def set_high_scores(request: HttpRequest, course_id: int, offering_id: int) -> HttpResponse:
    course, offering = access.taught_assignment(request, course_id, offering_id)
    query = {"state": offering.state_id, "section": offering.section_id if request.POST.get("section") else ""}
    form, back = HighScoresForm(offering, request.POST), reverse("class_high_scores", args=[course.pk], query=query)
    if form.is_valid():
        chosen = form.cleaned_data["high_scores"]
        Assignment.objects.filter(pk=offering.pk).update(high_scores=chosen)
        names = {"section": offering.section.name, "setting": HighScores(chosen).label}
        messages.success(request, _("High scores for %(section)s: %(setting)s.") % names)
    elif form.has_conflict:
        context = {"offering": offering, "form": form, "back": back}
        return render(request, "results/high_scores_conflict.html", context, status=form.status())
    else:
        messages.error(request, _("Choose names, aliases or none. Nothing has changed."))
    return redirect(back)


@require_safe
def high_scores(request: HttpRequest, course_id: int, offering_id: int) -> HttpResponse:
    course = access.my_course(request, course_id)
    offering, _terms = access.my_assignment(request, course, offering_id)
    if offering.high_scores == HighScores.OFF:
        raise Http404
    games = Cohort(course, offering.state, offering.section, [], []).games()
    context = {
        "course": course,
        "offering": offering,
        "boards": boards_of(games, offering.state).get(offering.section_id, []),
        "by_name": offering.high_scores == HighScores.NAMES,
        "places": PLACES_FOR_STUDENTS,
        "note_for_ranks": _note_for_ranks(offering.state.configuration.engine),
    }
    return render(request, "results/high_scores_student.html", context)


def _render(request: HttpRequest, template: str, cohort: Cohort, context: dict[str, Any]) -> HttpResponse:
    shared = {"course": cohort.course, "cohort": cohort, "game_url": _game_route("game")}
    return render(request, template, shared | {"note_for_ranks": _note_for_ranks(cohort.engine)} | context)


def _note_for_ranks(engine: Engine | None) -> str:
    return presenter_for(engine).scoring.note_for_ranks if engine else ""


def _game_route(name: str) -> Callable[[int], str]:
    """Reverses the route once, where a page would do so for each of hundreds of games."""
    before, _zero, after = reverse(name, args=[0]).rpartition("/0/")
    return lambda game_id: f"{before}/{game_id}/{after}"
