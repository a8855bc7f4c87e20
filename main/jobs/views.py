"""What every kind of job has: cancelling, deleting, and its files."""

import zlib
from functools import partial
from pathlib import PurePath

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from engine.charts.style import IMAGE_TYPES
from main.access import user_of, visible_job
from main.charts.images import chart_image
from main.jobs import charts, queue
from main.jobs.discarding import DISCARDED, discard
from main.models import Job, Tournament
from main.models.job_kinds import KINDS
from main.web.downloads import attachment, private_file
from main.web.lanes import PICTURES, in_lane

CONTENT_TYPES = {**IMAGE_TYPES, "csv": "text/csv; charset=utf-8", "json": "application/json"}


@require_POST
def cancel(request: HttpRequest, course_id: int, job_id: int) -> HttpResponse:
    job = _managed(request, course_id, job_id)
    queue.cancel(job)
    if job.status != job.Status.CANCELLED:
        messages.info(request, _("It had already ended."))
    return redirect(job)


@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, course_id: int, job_id: int) -> HttpResponse:
    job = _managed(request, course_id, job_id)
    if Tournament.objects.filter(job=job).exists():
        messages.error(request, _("Grades come from these results, so they go only when the tournament is deleted."))
        return redirect(job)
    if request.method != "POST":
        return render(request, "jobs/delete.html", {"job": job})
    title, listing = job.title, KINDS[job.kind].listing
    discard(job)
    messages.success(request, _("“%s” is deleted.") % title)
    return redirect(listing, course_id)


@require_safe
def file(request: HttpRequest, course_id: int, job_id: int, name: str) -> HttpResponse:
    job = visible_job(request, course_id, job_id)
    content = bytes(get_object_or_404(job.files, name=name).content)
    path = PurePath(name)
    # Only a figure is kept under a name with no extension.
    extension = path.suffix.removeprefix(".") or "svg"
    content_type = CONTENT_TYPES.get(extension, "application/octet-stream")
    response = private_file(request, str(zlib.crc32(content)), lambda: content, content_type)
    if "download" in request.GET or not content_type.startswith("image/"):
        response["Content-Disposition"] = attachment(f"{job.title[:50]} {path.stem}", extension)
    return response


@in_lane(PICTURES)
@require_safe
def png(request: HttpRequest, course_id: int, job_id: int, name: str) -> HttpResponse:
    """Draws it, if the job kept the chart's data in its place."""
    job, stem = visible_job(request, course_id, job_id), PurePath(name).stem
    data = job.files.filter(name=charts.data_file(stem)).first()
    if data is None:
        return file(request, course_id, job_id, name)
    content = bytes(data.content)
    return chart_image(request, content, partial(charts.figure_from, content), f"{job.title[:50]} {stem}", "png")


def _managed(request: HttpRequest, course_id: int, job_id: int) -> Job:
    job = visible_job(request, course_id, job_id)
    if job.kind == DISCARDED or not job.may_be_cancelled_by(user_of(request)):
        raise Http404
    return job
