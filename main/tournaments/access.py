"""Loaders for tournaments. As in main/access.py, each answers 404 to anyone else."""

from courseaffils.models import Course
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from main.access import course_staff, my_course, my_sections, taught_course
from main.models import Job, Tournament

EVENT, TRIAL = "class_tournament", "tournament_trial"
"""The kinds of job."""


def my_tournaments(request: HttpRequest, course: Course) -> QuerySet[Tournament]:
    """Those of the user's sections. Faculty have them all."""
    tournaments: QuerySet[Tournament] = course.tournaments.all()
    if course.is_true_faculty(request.user):
        return tournaments
    mine = course_staff(request, course.pk).sections() if course.user_assists else my_sections(request, course)
    return tournaments.filter(Q(is_for_everyone=True) | Q(pk__in=tournaments.filter(sections__in=mine)))


def my_tournament(request: HttpRequest, course_id: int, tournament_id: int) -> Tournament:
    tournaments = my_tournaments(request, my_course(request, course_id))
    return get_object_or_404(tournaments, pk=tournament_id)


def taught_tournament(request: HttpRequest, course_id: int, tournament_id: int) -> Tournament:
    tournaments: QuerySet[Tournament] = taught_course(request, course_id).tournaments.all()
    return get_object_or_404(tournaments, pk=tournament_id)


def visible_run(request: HttpRequest, course_id: int, job_id: int) -> tuple[Tournament, Job]:
    """The user's own trial, or a tournament's published run. Faculty see every run and trial."""
    course = my_course(request, course_id)
    job = get_object_or_404(Job, course=course, pk=job_id, kind__in=(EVENT, TRIAL))
    tournament = my_tournament(request, course_id, job.parameters["tournament"])
    is_own_trial = job.kind == TRIAL and job.owner_id == request.user.pk
    is_published = tournament.is_published and tournament.job_id == job.pk
    if not (is_own_trial or is_published or course.is_true_faculty(request.user)):
        raise Http404
    return tournament, job
