"""Whether the site is well, and what it says when a request is not."""

import sys
from http import HTTPStatus

from django import db
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from main.web import outages

SECONDS_TO_RETRY = 5


@login_not_required
@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        outages.check_database()
    except db.Error:
        return HttpResponse("The database does not answer.\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "403_csrf.html", status=403)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return server_error(request) if outages.is_outage(exception) else defaults.bad_request(request, exception)


@never_cache
def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls it for a failure in any view or middleware. Drawn without the request, it needs no database."""
    context = {"fields": outages.fields_to_resend(request), "was_posted": request.method == "POST"}
    if not outages.is_outage(sys.exception()):
        return HttpResponse(render_to_string("500.html", context), status=HTTPStatus.INTERNAL_SERVER_ERROR)
    outages.note_outage()
    headers = {"Retry-After": SECONDS_TO_RETRY}
    return HttpResponse(render_to_string("503.html", context), status=HTTPStatus.SERVICE_UNAVAILABLE, headers=headers)
