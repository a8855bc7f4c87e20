"""Where a room's views lead: back to the page that a button was on, or nowhere if the room has gone."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import urlencode

from main.models import Room


def back_to(request: HttpRequest, room: Room, is_afresh: bool = False) -> str:
    """The instructor's view or, with `?page=projector`, the projector as it was unless `is_afresh`."""
    if request.GET.get("page") != "projector":
        return reverse("room", args=[room.course_id, room.pk])
    kept = {name: request.GET[name][:100] for name in ("names", "figure") if name in request.GET and not is_afresh}
    return reverse("projector", args=[room.course_id, room.pk]) + (f"?{urlencode(kept)}" if kept else "")


def unless_deleted(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Another teacher may delete the room between its loading and its locking."""

    @wraps(view)
    def guarded(*args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return view(*args, **kwargs)
        except Room.DoesNotExist:
            raise Http404 from None

    return guarded
