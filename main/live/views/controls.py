"""The instructor's buttons. Each says what it did, which may be nothing when it comes twice or late."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta

from django import forms
from django.contrib import messages
from django.db import Error as DatabaseFault
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST

from engine.registry import UnknownEngine
from main import access
from main.live.durations import extra_time, in_words
from main.live.views.hosting import too_many_rooms
from main.live.views.returning import back_to, unless_deleted
from main.matches import attendance, clock, opening, seating
from main.models import Room

logger = logging.getLogger(__name__)

Action = Callable[[HttpRequest, Room], HttpResponse | None]
"""Without a response of its own, it leads back to the page that its button was on."""


@require_POST
@unless_deleted
def control(request: HttpRequest, course_id: int, room_id: int) -> HttpResponse:
    room = access.staff_room(request, course_id, room_id)
    return _perform(request, room, ACTIONS.get(request.POST.get("action", ""), _unknown))


def _perform(request: HttpRequest, room: Room, action: Action) -> HttpResponse:
    try:
        return action(request, room) or _back(request, room)
    except opening.TooManyRooms:
        messages.error(request, too_many_rooms())
    except (DatabaseFault, Room.DoesNotExist, UnknownEngine):
        raise
    except Exception:
        logger.exception("The engine failed in room %d.", room.pk)
        messages.error(request, _("The simulation failed, so that was not done. The site’s log has the cause."))
    return _back(request, room)


def _back(request: HttpRequest, room: Room) -> HttpResponse:
    """Names that were asked for in the lobby, or in the last game, do not follow the class into a new one."""
    return redirect(back_to(request, room, request.POST.get("action") in ("begin", "again_same", "again_new")))


def _seen_at(request: HttpRequest) -> datetime | None:
    """When the page with the button was drawn."""
    try:
        seen_at: datetime = forms.DateTimeField().clean(request.POST.get("seen_at"))
    except forms.ValidationError:
        return None
    return seen_at if abs(timezone.now() - seen_at) < timedelta(days=365) else None


def _tell_status(request: HttpRequest, room: Room) -> None:
    room.refresh_from_db(fields=["status"])
    standing: dict[str, str] = {
        Room.Status.LOBBY: _("The game has not begun."),
        Room.Status.PLAYING: _("The game is under way already."),
        Room.Status.PAUSED: _("The game is paused already."),
        Room.Status.ENDED: _("The game has ended."),
    }
    messages.info(request, f"{_('Nothing was changed.')} {standing[room.status]}")


def _unknown(request: HttpRequest, room: Room) -> None:
    messages.error(request, _("That button was not understood, so nothing was changed. Please press it again."))


def _begin(request: HttpRequest, room: Room) -> None:
    if seating.begin(room):
        return
    if Room.objects.filter(pk=room.pk, status=Room.Status.LOBBY).exists():
        messages.error(request, _("Nobody has arrived yet, so the game has not begun."))
    else:
        _tell_status(request, room)


def _pause(request: HttpRequest, room: Room) -> None:
    if not clock.pause(room):
        _tell_status(request, room)


def _resume(request: HttpRequest, room: Room) -> None:
    if not clock.resume(room):
        _tell_status(request, room)


def _add_time(request: HttpRequest, room: Room) -> None:
    if not (seen_at := _seen_at(request)):
        _unknown(request, room)
    elif not room.is_under_way:
        _tell_status(request, room)
    elif not room.seconds:
        messages.info(request, _("No time was added, because the room has no timer."))
    elif clock.add_time(room, timedelta(seconds=(more := extra_time(room.seconds))), seen_at):
        messages.success(request, _("The timer has another %s.") % in_words(more))
    else:
        messages.info(request, _("No more time was added: some had just been, or that round had closed."))


def _advance(request: HttpRequest, room: Room) -> None:
    if not (seen_at := _seen_at(request)):
        return _unknown(request, room)
    if not room.is_under_way:
        return _tell_status(request, room)
    count = clock.advance(room, seen_at)
    failed = room.matches.filter(has_failed=True, is_finished=False).count()
    if count and room.table_size == 1:
        messages.success(request, ngettext("%d player has moved on.", "%d players have moved on.", count) % count)
    elif count:
        messages.success(request, ngettext("%d table has moved on.", "%d tables have moved on.", count) % count)
    elif not failed:
        messages.info(request, _("That round had already closed, so nothing more was played."))
    if failed:
        words = ngettext("The simulation failed at %d table.", "The simulation failed at %d tables.", failed)
        messages.error(request, words % failed)
    return None


def _play_again(request: HttpRequest, room: Room) -> HttpResponse | None:
    if room.status != Room.Status.ENDED:
        messages.error(request, _("End this game before playing again."))
        return None
    successor, is_new = opening.play_again(room, access.user_of(request), request.POST["action"] == "again_same")
    if not is_new:
        messages.info(request, _("The next game had been opened already. This is it."))
    return _back(request, successor)


def _rehearse(request: HttpRequest, room: Room) -> HttpResponse:
    return redirect("room", room.course_id, opening.rehearse(room, access.user_of(request)).pk)


def _add_course(request: HttpRequest, room: Room) -> None:
    if room.is_rehearsal:
        messages.error(request, _("Students cannot be put in a rehearsal."))
    elif count := attendance.add_course(room):
        messages.success(
            request, ngettext("%d student has been put in.", "%d students have been put in.", count) % count
        )
    elif Room.objects.filter(pk=room.pk, status=Room.Status.LOBBY).exists():
        messages.info(request, _("There are no other students to put in."))
    else:
        _tell_status(request, room)


ACTIONS: dict[str, Action] = {
    "begin": _begin,
    "pause": _pause,
    "resume": _resume,
    "add_time": _add_time,
    "advance": _advance,
    "again_same": _play_again,
    "again_new": _play_again,
    "rehearse": _rehearse,
    "add_course": _add_course,
}


@require_http_methods(["GET", "HEAD", "POST"])
@unless_deleted
def end(request: HttpRequest, course_id: int, room_id: int) -> HttpResponse:
    room = access.staff_room(request, course_id, room_id)
    if request.method != "POST":
        if not room.is_under_way:
            return _back(request, room)
        return render(request, "live/end.html", {"room": room, "back": back_to(request, room)})
    return _perform(request, room, _end)


def _end(request: HttpRequest, room: Room) -> None:
    if room.status == Room.Status.LOBBY or not clock.end(room):
        _tell_status(request, room)
