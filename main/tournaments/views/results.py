"""The results of a tournament or a trial: its ranking, one entry's matches, and a replay."""

from collections.abc import Sequence
from functools import partial
from typing import Any, TypeVar

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from main.access import user_of
from main.models import Job, Tournament
from main.tournaments.access import TRIAL, visible_run
from main.tournaments.changes import changes_since, left_to_chance
from main.tournaments.entrants import genome_named
from main.tournaments.forms import written_genes
from main.tournaments.replays import in_words, replay
from main.tournaments.standings import Standings
from main.web import lanes

Item = TypeVar("Item")


@lanes.in_lane(lanes.PROGRESS)
@require_safe
def results(request: HttpRequest, course_id: int, job_id: int) -> HttpResponse:
    """`?rows=` and `?columns=` open one block of a large heat map."""
    context = _context(request, course_id, job_id)
    if standings := context["standings"]:
        bands, block = range(len(standings.bands())), None
        if "rows" in request.GET:
            block = _numbered(bands, request.GET["rows"]), _numbered(bands, request.GET.get("columns"))
        context |= {"heat": standings.heat_map(block), "is_zoomed": block is not None}
        tournament = context["tournament"]
        if context["teaches"] and tournament.job_id == job_id:
            context["changes"] = changes_since(tournament, standings.job)
        context["left_to_chance"] = left_to_chance(tournament)
    return render(request, "tournaments/results.html", context)


@require_safe
def player(request: HttpRequest, course_id: int, job_id: int, place: int) -> HttpResponse:
    context, standings = _finished(request, course_id, job_id)
    row, genes = _numbered(standings.rows, place), []
    if row.student and (row.is_mine or context["teaches"]):
        genes = written_genes(genome_named(standings.schedule.engine, row.entrant["genome"]), row.entrant["genes"])
    rivals = [rival for rival in standings.rows if standings.against(row, rival) is not None]
    return render(request, "tournaments/player.html", context | {"row": row, "genes": genes, "rivals": rivals})


@require_safe
def match(request: HttpRequest, course_id: int, job_id: int, place: int, rival: int) -> HttpResponse:
    """`?game=` picks one of the pair's games."""
    context, standings = _finished(request, course_id, job_id)
    if place == rival:
        raise Http404
    pair, engine = [_numbered(standings.rows, number) for number in (place, rival)], standings.schedule.engine
    games = list(enumerate(standings.schedule.meetings(pair[0].player, pair[1].player), start=1))
    number, game = _numbered(games, request.GET.get("game", "1"))
    context |= {"pair": pair, "number": number, "games": len(games), "engine": engine}
    context |= {"replay": replay(standings, *game), "in_words": partial(in_words, engine)}
    return render(request, "tournaments/match.html", context)


def _context(request: HttpRequest, course_id: int, job_id: int) -> dict[str, Any]:
    (tournament, job), user = visible_run(request, course_id, job_id), user_of(request)
    teaches = tournament.course.is_true_faculty(user)
    names_students = teaches or tournament.shown == Tournament.Shown.REAL_NAMES
    return {
        "course": tournament.course,
        "teaches": teaches,
        "tournament": tournament,
        "job": job,
        "is_trial": job.kind == TRIAL,
        "standings": Standings(job, user, names_students) if job.status == Job.Status.DONE else None,
    }


def _finished(request: HttpRequest, course_id: int, job_id: int) -> tuple[dict[str, Any], Standings]:
    context = _context(request, course_id, job_id)
    if not context["standings"]:
        raise Http404
    return context, context["standings"]


def _numbered(items: Sequence[Item], number: object) -> Item:
    """Counting from 1."""
    try:
        return {str(at): item for at, item in enumerate(items, start=1)}[str(number)]
    except KeyError:
        raise Http404 from None
