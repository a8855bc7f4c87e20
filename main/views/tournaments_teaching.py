"""Faculty set a tournament up, run it, publish it and export its grades."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from main.access import course_states, taught_course, user_of
from main.jobs.queue import Refused
from main.models import Job, Tournament
from main.tournaments import running
from main.tournaments.access import taught_tournament
from main.tournaments.entrants import audience
from main.tournaments.forms import TournamentForm, title_of
from main.tournaments.grading import GradesForm
from main.tournaments.standings import Standings
from main.views.downloads import download

require_form = require_http_methods(["GET", "HEAD", "POST"])


@require_form
def add(request: HttpRequest, course_id: int) -> HttpResponse:
    """The game comes first, as `?game=`, because the rest of the form depends on it."""
    course = taught_course(request, course_id)
    states = [state for state in course_states(course).defer("data") if state.configuration.engine.genomes]
    engines = {state.configuration.engine_key: state.configuration.engine for state in states}
    if not (engine := engines.get(request.GET.get("game", ""))):
        return render(request, "tournaments/choose_game.html", {"course": course, "engines": engines.values()})
    tournament = Tournament(
        course=course,
        engine_key=engine.key,
        state=next(state for state in states if state.configuration.engine_key == engine.key),
        genomes=[genome.name for genome in engine.genomes],
        house_bots=list(engine.ladder),
    )
    return _settings(request, tournament)


@require_form
def edit(request: HttpRequest, course_id: int, tournament_id: int) -> HttpResponse:
    return _settings(request, taught_tournament(request, course_id, tournament_id))


def _settings(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    form = TournamentForm(request.POST if request.method == "POST" else None, tournament)
    if form.is_valid():
        form.save()
        messages.success(request, _("The tournament is saved."))
        return redirect("tournament", tournament.course_id, tournament.pk)
    context = {"course": tournament.course, "tournament": tournament, "form": form}
    return render(request, "tournaments/settings.html", context, status=400 if form.errors else 200)


@require_safe
def overview(request: HttpRequest, course_id: int, tournament_id: int) -> HttpResponse:
    tournament = taught_tournament(request, course_id, tournament_id)
    entries = {entry.student_id: entry for entry in tournament.entries.defer("genes")}
    students = [(student, section, entries.get(student.pk)) for student, section in audience(tournament)]
    context = {
        "course": tournament.course,
        "tournament": tournament,
        "students": students,
        "entered": sum(entry is not None for _student, _section, entry in students),
        "title_of": title_of,
    }
    return render(request, "tournaments/overview.html", context)


@require_POST
def run(request: HttpRequest, course_id: int, tournament_id: int) -> HttpResponse:
    tournament = taught_tournament(request, course_id, tournament_id)
    try:
        running.run(tournament, user_of(request))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("tournament", course_id, tournament_id)
    tournament.refresh_from_db()
    return redirect("tournament_results", course_id, tournament.job_id)


@require_POST
def publish(request: HttpRequest, course_id: int, tournament_id: int) -> HttpResponse:
    tournament, shown = taught_tournament(request, course_id, tournament_id), request.POST.get("shown")
    if shown not in Tournament.Shown.values:
        messages.error(request, _("Choose what students see."))
    elif not (_finished_run(tournament) and tournament.has_closed):
        messages.error(request, _("Results can be published once entries have closed and the tournament has run."))
    else:
        Tournament.objects.filter(pk=tournament.pk, job=tournament.job).update(shown=shown)
        messages.success(request, f"{Tournament.Shown(shown).label}.")
        return redirect("tournament_results", course_id, tournament.job_id)
    return redirect("tournament", course_id, tournament_id)


@require_safe
def grades(request: HttpRequest, course_id: int, tournament_id: int) -> HttpResponse:
    """The form, or with `?download` the file."""
    tournament = taught_tournament(request, course_id, tournament_id)
    form, job = GradesForm(request.GET.dict(), tournament), _finished_run(tournament)
    if "download" in request.GET and form.is_valid():
        if not job:
            raise Http404
        text = form.file(Standings(job, user_of(request), names_students=False).rows)
        return download(text, f"grades {tournament.name} {form.cleaned_data['system']}", "csv", "text/csv")
    context = {"course": tournament.course, "tournament": tournament, "form": form, "has_run": job is not None}
    return render(request, "tournaments/grades.html", context, status=400 if form.errors else 200)


@require_form
def delete(request: HttpRequest, course_id: int, tournament_id: int) -> HttpResponse:
    tournament = taught_tournament(request, course_id, tournament_id)
    if request.method != "POST":
        return render(request, "tournaments/delete.html", {"course": tournament.course, "tournament": tournament})
    running.delete(tournament)
    messages.success(request, _("“%s” is deleted.") % tournament.name)
    return redirect("tournaments", course_id)


def _finished_run(tournament: Tournament) -> Job | None:
    return tournament.job if tournament.job and tournament.job.status == Job.Status.DONE else None
