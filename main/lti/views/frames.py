"""Handing a signed reply from a launch's window back to the platform's frame, whose dialog is waiting for it."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from main.lti.addresses import origins_of
from main.lti.claims import Message
from main.lti.refusals import stale
from main.lti.views.pages import framable, launch_step
from main.models import LmsLaunch
from main.web.lanes import LAUNCHES, in_lane


def reply_to_platform(request: HttpRequest, launch: LmsLaunch, signed: str, context: dict[str, Any]) -> HttpResponse:
    """The last page of a deep-linking launch."""
    if not launch.frame_secret:
        return _reply_page(launch, signed)
    LmsLaunch.objects.filter(pk=launch.pk).update(reply=signed)
    return render(request, "lti/replied.html", {"platform": launch.platform, **context})


def _reply_page(launch: LmsLaunch, signed: str) -> HttpResponse:
    address = Message(launch.claims).return_url
    # Chrome applies form-action to the redirects that follow a post too.
    allowed = " ".join(sorted(map(str, origins_of([address, *launch.platform.addresses]))))
    return framable("lti/reply.html", {"address": address, "signed": signed}, posts_to=allowed)


def _launches_from(secret: str) -> QuerySet[LmsLaunch]:
    return LmsLaunch.objects.filter(frame_secret=secret, expires__gt=timezone.now()).order_by("-pk")


@in_lane(LAUNCHES)
@login_not_required
@never_cache
@require_GET
def status(request: HttpRequest, secret: str) -> HttpResponse:
    """The frame asks until `reply` or `done`, and gives up after some minutes of `waiting`."""
    launches = list(_launches_from(secret)[:10])
    if any(launch.reply for launch in launches):
        return JsonResponse({"status": "reply"})
    if not (accepted := [Message(launch.claims) for launch in launches if launch.claims]):
        return JsonResponse({"status": "waiting"})
    return JsonResponse({"status": "choosing" if accepted[0].is_deep_linking else "done"})


@login_not_required
@require_GET
@launch_step
def reply(request: HttpRequest, secret: str) -> HttpResponse:
    """Once, or reloading the frame would add the link to the course twice."""
    launch = _launches_from(secret).exclude(reply="").first()
    if launch is None or not LmsLaunch.objects.filter(pk=launch.pk, reply=launch.reply).update(reply=""):
        raise stale("The frame's reply has been handed over already.")
    return _reply_page(launch, launch.reply)
