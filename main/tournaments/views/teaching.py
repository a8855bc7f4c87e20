"""Faculty set a tournament up, run it, publish it and export its grades."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from engine.registry import name_of
from main.access import course_states, taught_course, user_of
from main.jobs.queue import Refused
from main.models import Tournament
from main.models.retired import engine_or_retired
from main.tournaments import running
from main.tournaments.access import taught_tournament
from main.tournaments.changes import changes_since, left_to_chance
from main.tournaments.entrants import audience, counted_entries
from main.tournaments.forms import TournamentForm, title_of
from main.tournaments.grading import GradesForm
from main.tournaments.standings import Standings
from main.web import lanes, throttles
from main.web.edit_conflicts import one_save_at_a_time

require_form = require_http_methods(["GET", "HEAD", "POST"])


@require_form
def add(request: HttpRequest, course_id: int) -> HttpResponse:
    """The game comes first, as `?game=`, because the rest of the form depends on it."""
    course = taught_course(request, course_id)
    states = [state for state in course_states(course).defer("data") if state.configuration.engine.genomes]
    engines = {name_of(state.configuration.engine): state.configuration.engine for state in states}
    engine = engine_or_retired(request.GET.get("game", ""), None)
    if engine not in engines.values():
        return render(request, "tournaments/choose_game.html", {"course": course, "engines": engines})
    tournament = Tournament(
        course=course,
        engine_key=engine.key,
        engine_version=engine.version,
        state=next(state for state in states if state.configuration.engine is engine),
        genomes=[genome.name for genome in engine.genomes],
        house_bots=list(engine.ladder),
    )
    return _settings(request, tournament)


@require_form
@one_save_at_a_time
def edit(request: HttpRequest, course_id: int, tournament_id: int) -> HttpResponse:
    tournament = taught_tournament(request, course_id, tournament_id)
    if request.method == "POST":  # A run that begins or ends meanwhile writes to it too.
        tournament.refresh_from_db(from_queryset=Tournament.objects.select_for_update())
    return _settings(request, tournament)


def _settings(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    was_published = tournament.is_published
    form = TournamentForm(request.POST if request.method == "POST" else None, tournament)
    if form.is_valid():
        form.save()
        messages.success(request, _("The tournament is saved."))
        if was_published and not tournament.is_published:
            messages.warning(request, _("Students no longer see the results, because the entries are open again."))
        return redirect("tournament", tournament.course_id, tournament.pk)
    context = {"course": tournament.course, "tournament": tournament, "form": form}
    return render(request, "tournaments/settings.html", context, status=form.status(400))


@require_safe
def overview(request: HttpRequest, course_id: int, tournament_id: int) -> HttpResponse:
    tournament = taught_tournament(request, course_id, tournament_id)
    entries = {entry.student_id: entry for entry in tournament.entries.defer("genes")}
    students = [(student, section, entries.get(student.pk)) for student, section in audience(tournament)]
    finished = running.finished_run(tournament)
    context = {
        "course": tournament.course,
        "tournament": tournament,
        "students": students,
        "entered": sum(entry is not None for _student, _section, entry in students),
        "title_of": title_of,
        "latest": running.latest_run(tournament),
        "finished": finished,
        "changes": changes_since(tournament, finished) if finished else [],
        "left_to_chance": left_to_chance(tournament),
    }
    return render(request, "tournaments/overview.html", context)


@require_form
def run(request: HttpRequest, course_id: int, tournament_id: int) -> HttpResponse:
    tournament = taught_tournament(request, course_id, tournament_id)
    if request.method != "POST":
        context = {
            "course": tournament.course,
            "tournament": tournament,
            "students": len(audience(tournament)),
            "entered": len(counted_entries(tournament)),
            "has_run": running.finished_run(tournament) is not None,
        }
        return render(request, "tournaments/run.html", context)
    try:
        return redirect(running.run(tournament, user_of(request)))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("tournament", course_id, tournament_id)


@require_POST
def publish(request: HttpRequest, course_id: int, tournament_id: int) -> HttpResponse:
    """`run` names the one that faculty were reading. One that is out of date needs `anyway`."""
    tournament, shown = taught_tournament(request, course_id, tournament_id), request.POST.get("shown")
    job, is_hiding = running.finished_run(tournament), shown == Tournament.Shown.OFF
    if shown not in Tournament.Shown.values:
        messages.error(request, _("Choose what students see."))
        return redirect("tournament", course_id, tournament_id)
    if not (job and (tournament.has_closed or is_hiding)):
        messages.error(request, _("Results can be published once entries have closed and the tournament has run."))
        return redirect("tournament", course_id, tournament_id)
    if not is_hiding and request.POST.get("run", str(job.pk)) != str(job.pk):
        messages.error(request, _("Nothing was published: a later run has finished. These are its results."))
    elif not is_hiding and "anyway" not in request.POST and changes_since(tournament, job):
        messages.error(request, _("Nothing was published: this run is out of date. Run it again, or tick the box."))
    else:
        Tournament.objects.filter(pk=tournament.pk, job=job).update(shown=shown)
        messages.success(request, f"{Tournament.Shown(shown).label}.")
    return redirect(job)


@lanes.in_lane(lanes.EXPORTS)
@throttles.limited_to(throttles.EXPORTS)
@require_safe
def grades(request: HttpRequest, course_id: int, tournament_id: int) -> HttpResponse:
    """The form, or with `?download` the file."""
    tournament = taught_tournament(request, course_id, tournament_id)
    job = running.finished_run(tournament)
    changes = changes_since(tournament, job) if job else []
    form = GradesForm(request.GET.dict(), tournament, bool(changes))
    if "download" in request.GET and form.is_valid():
        if not job:
            raise Http404
        return form.file(Standings(job, user_of(request), names_students=False).rows)
    context = {"course": tournament.course, "tournament": tournament, "form": form, "has_run": job is not None}
    context["changes"] = changes
    return render(request, "tournaments/grades.html", context, status=400 if form.errors else 200)


@require_form
def delete(request: HttpRequest, course_id: int, tournament_id: int) -> HttpResponse:
    tournament = taught_tournament(request, course_id, tournament_id)
    if request.method != "POST":
        return render(request, "tournaments/delete.html", {"course": tournament.course, "tournament": tournament})
    running.delete(tournament)
    messages.success(request, _("“%s” is deleted.") % tournament.name)
    return redirect("tournaments", course_id)
