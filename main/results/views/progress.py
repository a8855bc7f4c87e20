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
from main.models import Assignment, CourseSection, Room
from main.models.assignments import HighScores
from main.models.courses import section_of, students_of
from main.presentation import presenter_for
from main.results.anonymity import cohort_of_page, records_shown
from main.results.cohort import Cohort, key_of
from main.results.high_scores import PLACES_FOR_STUDENTS, boards_of
from main.results.high_scores_form import HighScoresForm
from main.results.live import ORDERS, played_elsewhere, progress_of
from main.results.statistics import statistics_of
from main.results.turns_file import version_name
from main.web import lanes
from main.web.edit_conflicts import one_save_at_a_time
from main.web.joined_offerings import back_to_terms, why_too_wide

MOST_ELSEWHERE = 5


@lanes.in_lane(lanes.PROGRESS)
@require_safe
def live(request: HttpRequest, course_id: int) -> HttpResponse:
    cohort, order = cohort_of_page(request, course_id), request.GET.get("order", "name")
    if order not in ORDERS:
        raise Http404
    records, zone = records_shown(cohort), timezone.get_current_timezone()
    has_ended = bool(cohort.course.archived or (cohort.room and cohort.room.status == Room.Status.ENDED))
    progress = progress_of(records.students, order, has_ended)
    context = {
        "progress": progress,
        "former": progress_of(records.former_students, order, has_ended).standings,
        "elsewhere": played_elsewhere(cohort, only_recently=bool(progress.standings))[:MOST_ELSEWHERE],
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
    attempts = [one for record in records.students for one in record.attempts]
    by_arm = {arm: [one for one in attempts if one.starting_state_id == pk] for pk, arm in cohort.arms.items()}
    context = {
        "records": records,
        "rows": [
            (one, statistics_of(one.attempts)) for one in records.students if one.attempts or not one.terms.is_left_out
        ],
        "whole_class": statistics_of(attempts),
        "arms": {arm: statistics_of(own) for arm, own in by_arm.items() if not cohort.arm},
    }
    return _render(request, "results/statistics.html", cohort, context)


@require_safe
def class_high_scores(request: HttpRequest, course_id: int) -> HttpResponse:
    cohort = cohort_of_page(request, course_id)
    boards = boards_of(cohort.games(), cohort.subject) if cohort.subject else {}
    context = {
        "sections": [(section, boards[section.pk]) for section in cohort.sections if section.pk in boards],
        "form": cohort.assignment and HighScoresForm(cohort.assignment),
        "version_name": version_name,
    }
    return _render(request, "results/high_scores.html", cohort, context)


@require_POST
@one_save_at_a_time
def set_high_scores(request: HttpRequest, course_id: int, offering_id: int) -> HttpResponse:
    course, assignment = access.taught_assignment(request, course_id, offering_id)
    if reason := why_too_wide(request, assignment, offering_id):
        return back_to_terms(request, assignment, reason)
    shown = [pk for pk in course.sections.values_list("pk", flat=True) if str(pk) == request.POST.get("section")]
    query = {"state": key_of(assignment), "section": shown}
    form, back = HighScoresForm(assignment, request.POST), reverse("class_high_scores", args=[course.pk], query=query)
    if form.is_valid():
        chosen = form.cleaned_data["high_scores"]
        Assignment.objects.filter(pk=assignment.pk).update(high_scores=chosen)
        names = {"title": assignment, "setting": HighScores(chosen).label}
        messages.success(request, _("High scores for “%(title)s”: %(setting)s.") % names)
    elif form.has_conflict:
        context = {"assignment": assignment, "form": form, "back": back}
        return render(request, "results/high_scores_conflict.html", context, status=form.status())
    else:
        messages.error(request, _("Choose names, aliases or none. Nothing has changed."))
    return redirect(back)


@require_safe
def high_scores(request: HttpRequest, course_id: int, offering_id: int) -> HttpResponse:
    course, user = access.my_course(request, course_id), access.user_of(request)
    assignment, _terms = access.my_assignment(request, course, offering_id)
    if assignment.high_scores == HighScores.OFF:
        raise Http404
    games = assignment.counted_games().filter(player__in=students_of(course))
    if access.is_on_staff(request, course):
        section = _section_to_project(request, assignment)
    else:
        section = section_of(user.pk, course.pk)
        if assignment.has_arms:
            games = games.filter(starting_state__in=games.filter(player=user).values("starting_state"))
    context = {
        "course": course,
        "assignment": assignment,
        "section": section,
        "boards": boards_of(games.filter(section=section), assignment.room or assignment).get(section.pk, []),
        "by_name": assignment.high_scores == HighScores.NAMES,
        "places": PLACES_FOR_STUDENTS,
        "note_for_ranks": _note_for_ranks(assignment.configuration.engine),
    }
    return render(request, "results/high_scores_student.html", context)


def _section_to_project(request: HttpRequest, assignment: Assignment) -> CourseSection:
    """By `?section=`, and otherwise the assignment's own or an assistant's first."""
    staff = access.course_staff(request, assignment.course_id)
    theirs: dict[str, CourseSection] = {str(one.pk): one for one in staff.course.sections.all() if staff.covers(one.pk)}
    usual = (
        assignment.section if staff.covers(assignment.section_id) else next(iter(theirs.values()), assignment.section)
    )
    if "section" in request.GET and request.GET["section"] not in theirs:
        raise Http404
    return theirs.get(request.GET.get("section", ""), usual)


def _render(request: HttpRequest, template: str, cohort: Cohort, context: dict[str, Any]) -> HttpResponse:
    shared = {"course": cohort.course, "cohort": cohort, "game_url": _game_route("game")}
    return render(request, template, shared | {"note_for_ranks": _note_for_ranks(cohort.engine)} | context)


def _note_for_ranks(engine: Engine | None) -> str:
    return presenter_for(engine).scoring.note_for_ranks if engine else ""


def _game_route(name: str) -> Callable[[int], str]:
    """Reverses the route once, where a page would do so for each of hundreds of games."""
    before, _zero, after = reverse(name, args=[0]).rpartition("/0/")
    return lambda game_id: f"{before}/{game_id}/{after}"
