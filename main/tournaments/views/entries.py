"""A course's tournaments, and a student's entry."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from main.access import my_course, user_of
from main.jobs.queue import Refused
from main.models import Tournament, TournamentEntry
from main.models.tournaments import LONGEST_ENTRY_NAME
from main.tournaments import running
from main.tournaments.access import my_tournament, my_tournaments
from main.tournaments.changes import left_to_chance
from main.tournaments.entrants import Entrant, genome_named
from main.tournaments.forms import EntryForm, title_of, written_genes, written_settings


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


@require_http_methods(["GET", "HEAD", "POST"])
def entry(request: HttpRequest, course_id: int, tournament_id: int) -> HttpResponse:
    """`?genome=` picks the kind of strategy; `?trial=` and `?name=` fill the form. Faculty can try, but not enter."""
    tournament, user = my_tournament(request, course_id, tournament_id), user_of(request)
    teaches = tournament.course.is_true_faculty(user)
    saved = tournament.entries.filter(student=user).first()
    trials = list(running.trials_of(tournament, user))
    tried = next((job for job in trials if str(job.pk) == request.GET.get("trial")), None)
    if kind := request.POST.get("switch"):
        kept = {"genome": kind, "name": request.POST.get("name", "")[:LONGEST_ENTRY_NAME]}
        return redirect(f"{request.path}?{urlencode(kept | ({'trial': str(tried.pk)} if tried else {}))}")
    form = _form(request, tournament, tried.parameters["entrants"][0] if tried else vars(saved) if saved else {})

    if form.is_valid():
        strategy = {"name": form.cleaned_data["name"], "genome": form.genome.name, "genes": form.genes()}
        draft = TournamentEntry(tournament=tournament, student=user, **strategy)
        try:
            if teaches or tournament.course.user_assists or "try" in request.POST:
                return redirect("tournament_results", course_id, running.try_out(draft).pk)
            running.enter(draft)
        except Refused as refusal:
            form.add_error("name" if isinstance(refusal, running.NameTaken) else None, str(refusal))
        else:
            messages.success(request, _("“%s” is entered. You can change it until the deadline.") % draft.name)
            return redirect("tournament_entry", course_id, tournament.pk)
    context = {
        "course": tournament.course,
        "teaches": teaches,
        "tournament": tournament,
        "form": form,
        "saved": saved,
        "saved_genes": saved and written_genes(genome_named(tournament.engine, saved.genome), saved.genes),
        "settings": written_settings(tournament),
        "left_to_chance": left_to_chance(tournament),
        "trials": trials,
        "tried": tried,
        "title_of": title_of,
    }
    return render(request, "tournaments/entry.html", context, status=400 if form.errors else 200)


def _form(request: HttpRequest, tournament: Tournament, earlier: Entrant) -> EntryForm:
    usual = earlier["genome"] if earlier.get("genome") in tournament.genomes else tournament.genomes[0]
    if (name := str(request.GET.get("genome", usual))) not in tournament.genomes:
        raise Http404
    genes = earlier["genes"] if earlier.get("genome") == name else {}
    data = request.POST if request.method == "POST" else None
    title = request.GET.get("name") or earlier.get("name", "")
    return EntryForm(genome_named(tournament.engine, name), data, title, genes)
