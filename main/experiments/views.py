"""The lab in the site: starting experiments, and keeping their results."""

import json
from typing import Any

from courseaffils.models import Course
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from engine.files import UnreadableFile
from main import access
from main.experiments import records
from main.experiments.forms import CHANGES, EvolveForm, ExperimentForm, RenameForm, SimulateForm, TournamentForm
from main.experiments.sizes import Sizes
from main.experiments.starts import has_secrets, lab_start, other_starts, usable_states
from main.experiments.sweep_form import SweepForm
from main.jobs import limits, queue
from main.models import Job
from main.presentation.grouping import by_game
from main.web import lanes
from main.web.downloads import download
from main.web.edit_conflicts import one_save_at_a_time

ON_A_PAGE = 25
FORMS: dict[str, type[ExperimentForm]] = {
    form.key: form for form in (SimulateForm, SweepForm, TournamentForm, EvolveForm)
}


@require_safe
def experiments(request: HttpRequest, course_id: int) -> HttpResponse:
    course, user = access.my_course(request, course_id), access.user_of(request)
    teaches = course.is_true_faculty(user)
    jobs = records.experiments_of(course).select_related("owner").defer("parameters", "result")
    shelves = {"mine": Q(owner=user), "shared": Q(is_shared=True)} | ({"others": ~Q(owner=user)} if teaches else {})
    shelf = request.GET.get("show", "") if request.GET.get("show") in shelves else "mine"
    context = {
        "course": course,
        "teaches": teaches,
        "states": by_game(usable_states(request, course), lambda state: state),
        "commands": FORMS,
        "quota": limits.FACULTY if teaches else limits.STUDENT,
        "counts": {name: jobs.filter(which).count() for name, which in shelves.items()},
        "shelf": shelf,
        "jobs": Paginator(jobs.filter(shelves[shelf]), ON_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "experiments/list.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def new(request: HttpRequest, course_id: int) -> HttpResponse:
    """With `?public`, faculty get the state as students would."""
    course, user = access.my_course(request, course_id), access.user_of(request)
    teaches, wanted = course.is_true_faculty(user), request.GET.get("state")
    usable = usable_states(request, course)
    state = next((one for one in usable if wanted in (None, str(one.pk))), None)
    form_class = FORMS.get(request.GET.get("command", "simulate"))
    if state is None or form_class is None:
        raise Http404
    engine = state.configuration.engine
    if form_class.command == "evolve" and not engine.genomes:
        return _back(request, course, _("%s has no bot with genes, so there is nothing to evolve.") % _(engine.title))
    keeps_secrets = teaches and "public" not in request.GET
    try:
        sizes = Sizes(engine, lab_start(state, keeps_secrets), not teaches)
    except UnreadableFile as error:
        return _back(request, course, _("The lab cannot play this starting state. %s") % error.problems[0])

    posted = request.POST if request.method == "POST" else None
    others = {"others": other_starts(state, usable, keeps_secrets)} if form_class is SweepForm else {}
    form = form_class(posted, sizes, records.champions_of(user, course, engine), **others)
    if "bots" in form.fields and (champion := request.GET.get("champion")) in form.champions:
        form.initial["bots"] = [*form.fields["bots"].initial, champion]
    if form.is_valid():
        parameters = form.parameters() | {"state_id": state.pk, "state_name": state.name}
        starts = [sizes.start, *(one.start for one in form.chosen_states())]
        parameters |= {
            "has_secrets": any(has_secrets(engine, one) for one in starts),
            "left_to_chance": not keeps_secrets,
        }
        try:
            job = queue.submit(course, user, records.KIND, form.title(state.name), parameters, records.fresh_seed())
            return redirect(job)
        except queue.Refused as refusal:
            form.add_error(None, str(refusal))
    context = {"course": course, "teaches": teaches, "state": state, "form": form, "changes": CHANGES}
    context |= {"keeps_secrets": keeps_secrets, "has_secrets": has_secrets(engine, sizes.start)}
    return render(request, "experiments/new.html", context)


@lanes.in_lane(lanes.PROGRESS)
@require_safe
def experiment(request: HttpRequest, course_id: int, job_id: int) -> HttpResponse:
    return _show(request, _visible(request, course_id, job_id))


@require_POST
@one_save_at_a_time
def rename(request: HttpRequest, course_id: int, job_id: int) -> HttpResponse:
    job = _managed(request, course_id, job_id)
    form = RenameForm(request.POST, initial={"title": job.title})
    if not form.is_valid():
        return _show(request, job, form)
    Job.objects.filter(pk=job.pk).update(title=form.cleaned_data["title"])
    return redirect(job)


@require_POST
def share(request: HttpRequest, course_id: int, job_id: int) -> HttpResponse:
    """Only its owner may share it. Faculty may also withdraw it."""
    job, is_shared = _managed(request, course_id, job_id), "shared" in request.POST
    if is_shared and job.owner_id != request.user.pk:
        raise Http404
    if is_shared and job.parameters.get("has_secrets"):
        messages.error(request, _("It has not been shared: its results could reveal what is hidden from players."))
        return redirect(job)
    Job.objects.filter(pk=job.pk).update(is_shared=is_shared)
    messages.success(
        request, _("Everyone in the course can now see it.") if is_shared else _("It is no longer shared.")
    )
    return redirect(job)


@require_POST
def rerun(request: HttpRequest, course_id: int, job_id: int) -> HttpResponse:
    job, user = _managed(request, course_id, job_id), access.user_of(request)
    if not job.course.is_true_faculty(user):
        on_offer = {state.pk for state in usable_states(request, job.course)}
        if not job.parameters["for_student"] or not records.state_ids(job.parameters) <= on_offer:
            messages.error(request, _("Its starting state is no longer open to you."))
            return redirect(job)
    seed = job.seed if request.POST.get("luck") == "same" else records.fresh_seed()
    try:
        return redirect(queue.submit(job.course, user, records.KIND, job.title, job.parameters, seed))
    except queue.Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(job)


@require_safe
def state_file(request: HttpRequest, course_id: int, job_id: int) -> HttpResponse:
    """Not part of a shared experiment, because faculty's starting state may have hidden variables."""
    files = records.state_files(_managed(request, course_id, job_id).parameters)
    if (name := request.GET.get("file", next(iter(files)))) not in files:
        raise Http404
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return HttpResponse(json.dumps(files[name], indent=2) + "\n", "application/json", headers=headers)


@require_safe
def champion_file(request: HttpRequest, course_id: int, job_id: int, name: str) -> HttpResponse:
    job = _visible(request, course_id, job_id)
    champion = _champions(job).get(name)
    if champion is None:
        raise Http404
    return download(json.dumps(champion, indent=2) + "\n", name, "json", "application/json")


def _champions(job: Job) -> dict[str, Any]:
    """Those that played in it, and the one that it bred."""
    bred = {records.bot_name(job): job.result["champion"]} if "champion" in job.result else {}
    return dict(job.parameters["champions"]) | bred


def _show(request: HttpRequest, job: Job, rename_form: RenameForm | None = None) -> HttpResponse:
    context = {
        "course": job.course,
        "teaches": job.course.is_true_faculty(request.user),
        "job": job,
        "manages": job.may_be_cancelled_by(access.user_of(request)),
        "rename_form": rename_form or RenameForm(initial={"title": job.title}),
        "champion_name": records.bot_name(job),
        "command_line": records.command_line(job),
        "state_files": list(records.state_files(job.parameters)),
        "most_megabytes": records.MOST_ROUNDS_MEGABYTES,
    }
    return render(request, "experiments/experiment.html", context, status=rename_form.status() if rename_form else None)


def _back(request: HttpRequest, course: Course, reason: str) -> HttpResponse:
    messages.error(request, reason)
    return redirect("experiments", course.pk)


def _visible(request: HttpRequest, course_id: int, job_id: int) -> Job:
    job = access.visible_job(request, course_id, job_id)
    if job.kind != records.KIND:
        raise Http404
    return job


def _managed(request: HttpRequest, course_id: int, job_id: int) -> Job:
    job = _visible(request, course_id, job_id)
    if not job.may_be_cancelled_by(access.user_of(request)):
        raise Http404
    return job
