"""Test-plays, sweeps and champions, and their bots' games. All are for faculty."""

import json
from collections.abc import Callable
from http import HTTPStatus

from courseaffils.models import Course
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from engine import events
from engine.lab.difficulty import LEVELS
from main import access
from main.charts.images import chart_image
from main.configurations.offered import offered_decisions
from main.configurations.rules import rules_of
from main.configurations.schemas import InvalidData
from main.debrief.decisions import Describer
from main.debrief.paths import with_unit
from main.jobs.queue import Refused
from main.models import Job
from main.playing import digest_of
from main.playtests import starting
from main.playtests.charts import charts_of, levels_of
from main.playtests.forms import SweepForm, exact, sweepable
from main.playtests.games import step_of
from main.playtests.verdict import Verdict, bot_name, champion_verdict, hoped_for, percent, verdict_on
from main.presentation import advice_for, presenter_for
from main.presentation.notices import grouped
from main.web import lanes, throttles
from main.web.downloads import download

IN_A_PAGE = 25
_WORDING = {"percent": percent, "bot_name": bot_name, "hoped_for": hoped_for, "exact": exact}


@require_POST
def start_playtest(request: HttpRequest, course_id: int, state_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    state = get_object_or_404(access.course_states(course), pk=state_id)
    chosen: list[str] | None = None
    deciders: dict[str, str] = {}
    if "as_ticked" in request.POST:
        chosen = request.POST.getlist("decisions")
        if delegation := advice_for(state.configuration.engine).delegation:
            deciders = delegation.read(request.POST, state.data)
            chosen = list(set(chosen) - delegation.kept_at_default(deciders))
        if not state.configuration.variables.filter(name__in=chosen[:500]):
            messages.error(request, _("Nothing was started. %s") % _("Leave students at least one decision."))
            return redirect("playtests", course.pk)
    elif offered := offered_decisions(course, state):
        chosen, deciders = offered[0].names, offered[0].deciders
    owner = access.user_of(request)
    return _start(request, course, lambda: starting.start_playtest(course, owner, state, chosen, deciders))


@require_http_methods(["GET", "HEAD", "POST"])
def start_sweep(request: HttpRequest, course_id: int, job_id: int) -> HttpResponse:
    if request.method != "POST":  # The page of a refused sweep refreshes its job's progress from here.
        return playtest(request, course_id, job_id)
    job = _taught_playtest(request, course_id, job_id)
    form = SweepForm(request.POST, rules_of(job.parameters["rulebook"]), job.parameters["start"])
    if not form.is_valid():
        return _page(request, job, form)
    owner = access.user_of(request)
    try:
        return redirect("playtest", course_id, starting.start_sweep(job, owner, form.swept, form.values).pk)
    except Refused as reason:
        form.add_error(None, str(reason))
        return _page(request, job, form)


@require_POST
def start_champion(request: HttpRequest, course_id: int, job_id: int) -> HttpResponse:
    job = _taught_playtest(request, course_id, job_id)
    if not rules_of(job.parameters["rulebook"]).engine.genomes:
        raise Http404
    return _start(request, job.course, lambda: starting.start_champion(job, access.user_of(request)))


@require_safe
def playtests(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    page = Paginator(starting.playtests_of(course), IN_A_PAGE).get_page(request.GET.get("page"))
    states = access.course_states(course).filter(pk__in={job.parameters["state"] for job in page})
    digests = {state.pk: digest_of(state) for state in states}
    rows = [(job, _verdict(job), digests.get(job.parameters["state"])) for job in page]
    return render(request, "playtests/list.html", {"course": course, "page": page, "rows": rows})


@lanes.in_lane(lanes.PROGRESS)
@require_safe
def playtest(request: HttpRequest, course_id: int, job_id: int) -> HttpResponse:
    job = _taught_playtest(request, course_id, job_id)
    return _page(request, job, SweepForm(None, rules_of(job.parameters["rulebook"]), job.parameters["start"]))


@lanes.in_lane(lanes.PICTURES)
@require_safe
def chart(request: HttpRequest, course_id: int, job_id: int, key: str) -> HttpResponse:
    job, is_narrow = _taught_playtest(request, course_id, job_id), "narrow" in request.GET
    if not (draw := charts_of(job).get(key)):
        raise Http404
    identity = ("playtest", job.pk, job.created, job.result, key, is_narrow)
    return chart_image(request, identity, lambda: draw(job, is_narrow), job.title, "svg")


@require_safe
def champion_file(request: HttpRequest, course_id: int, job_id: int) -> HttpResponse:
    job = _taught_playtest(request, course_id, job_id)
    if "champion" not in job.result:
        raise Http404
    return download(json.dumps(job.result["champion"], indent=2) + "\n", job.title, "json", "application/json")


@lanes.in_lane(lanes.ANALYSIS)
@throttles.limited_to(throttles.NEW_GAMES)
@require_safe
def bot_game(request: HttpRequest, course_id: int, job_id: int) -> HttpResponse:
    job, level = _taught_playtest(request, course_id, job_id), request.GET.get("bot", "strong")
    if level not in levels_of(job):
        raise Http404
    figures, rules = job.result["bots"][level], rules_of(job.parameters["rulebook"])
    number = min(max(1, _asked(request, "game", figures["examples"]["typical"])), figures["games"])
    moments, turn, before, after = step_of(job, level, number, _asked(request, "turn", 0))
    presenter, describe = presenter_for(rules.engine), Describer(rules)
    earlier = moments[turn - 1].moves[0]["decisions"] if turn > 1 else {}
    context = {
        "course": job.course,
        "job": job,
        "engine": rules.engine,
        "presenter": presenter,
        "levels": levels_of(job),
        "level": level,
        "number": number,
        "games": figures["games"],
        "moments": moments,
        "turn": turn,
        "result": moments[turn].result,
        "decided": [line for move in moments[turn].moves for line in describe(move["decisions"], earlier)],
        "notices": grouped(events.report(rules.events_for(after), before, after, None, rules.decides(after))["notices"])
        if turn
        else [],
        "board": presenter.board(rules, after),
        "report": presenter.report(rules, before, after) if turn else None,
    }
    return render(request, "playtests/game.html", context | _WORDING)


def _taught_playtest(request: HttpRequest, course_id: int, job_id: int) -> Job:
    return get_object_or_404(starting.playtests_of(access.taught_course(request, course_id)), pk=job_id)


def _asked(request: HttpRequest, name: str, default: int) -> int:
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else default


def _start(request: HttpRequest, course: Course, start: Callable[[], Job]) -> HttpResponse:
    try:
        return redirect("playtest", course.pk, start().pk)
    except (Refused, InvalidData) as reason:
        messages.error(request, _("Nothing was started. %s") % reason)
        return redirect("playtests", course.pk)


def _verdict(job: Job) -> Verdict | None:
    return verdict_on(rules_of(job.parameters["rulebook"]).engine, job.result)


def _page(request: HttpRequest, job: Job, form: SweepForm) -> HttpResponse:
    given, rules = job.parameters, rules_of(job.parameters["rulebook"])
    state = access.course_states(job.course).filter(pk=given["state"]).first()
    bots = {level: job.result["bots"][level] for level in levels_of(job)}
    setbacks = {
        name: sum(one["setbacks"].get(name, 0) for one in bots.values())
        for one in bots.values()
        for name in one["setbacks"]
    }
    tested = rules.engine.decisions if given["decisions"] is None else given["decisions"]
    withheld = [one for one in rules.engine.decisions_shape.attributes if one.name not in tested]
    offered = offered_decisions(job.course, state) if state else []
    deciders, delegation = given.get("deciders", {}), advice_for(rules.engine).delegation
    alike = [
        one
        for one in offered
        if one.deciders == deciders and not (set(one.names) ^ set(tested)) & set(rules.engine.decisions)
    ]
    context = {
        "course": job.course,
        "job": job,
        "engine": rules.engine,
        "state": state,
        "is_edited": state and digest_of(state) != given["digest"],
        "tested": tested,
        "withheld": withheld,
        "deciders": deciders,
        "delegated": delegation.summary(given["start"]) if delegation else [],
        "as_offered_to": [title for one in alike for title in one.titles],
        "other_offers": [one for one in offered if one not in alike],
        "bots": bots,
        "ladder": dict(zip(LEVELS, rules.engine.ladder, strict=True)),
        "setbacks": sorted(setbacks, key=lambda name: -setbacks[name]),
        "verdict": _verdict(job),
        "comparison": champion_verdict(rules.engine, job.result) if "champion" in bots and not job.is_active else "",
        "swept": sweepable(rules)[given["coefficient"]] if job.kind == starting.SWEEP else None,
        "with_unit": with_unit,
        "form": form,
    }
    status = HTTPStatus.UNPROCESSABLE_ENTITY if form.errors else HTTPStatus.OK
    return render(request, "playtests/playtest.html", context | _WORDING, status=status)
