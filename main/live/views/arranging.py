"""A room's settings, its tables, and who is in it."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from main import access
from main.live.forms import LobbyForm, RulesForm, TablesForm, audiences
from main.live.overview import Overview
from main.live.views.returning import back_to, unless_deleted
from main.matches import attendance, clock, seating
from main.models import Room
from main.naming import display_name


@require_http_methods(["GET", "HEAD", "POST"])
@unless_deleted
def settings(request: HttpRequest, course_id: int, room_id: int) -> HttpResponse:
    room = access.staff_room(request, course_id, room_id)
    if request.method == "POST":
        form, changed = _save(request, room)
    else:
        form, changed = _form_for(request, None, room), None
    if form.room.status == Room.Status.ENDED:
        messages.info(request, _("The game has ended, so its settings stay as they were."))
    elif changed is None:
        context = {"course": room.course, "room": form.room, "form": form, "back": back_to(request, room)}
        return render(request, "live/settings.html", context, status=form.status())
    else:
        if form.room.is_under_way and "switches" in changed:
            clock.set_switches(form.room, form.room.switches)
        messages.success(request, _saved(form.room, changed))
    return redirect(back_to(request, room))


def _form_for(request: HttpRequest, data: QueryDict | None, room: Room) -> RulesForm:
    if room.status != Room.Status.LOBBY:
        return RulesForm(data, room)
    return LobbyForm(data, room, audiences(access.course_staff(request, room.course_id)))


@transaction.atomic
def _save(request: HttpRequest, room: Room) -> tuple[RulesForm, list[str] | None]:
    """Also gives the Room's fields that changed, or None if the form was refused."""
    room = seating.locked(room)
    form = _form_for(request, request.POST, room)
    if form.is_valid() and room.is_under_way and "name" in request.POST:
        form.refuse(_("Nothing has been saved, because the game began after you opened this. These can still change."))
    if form.errors or room.status == Room.Status.ENDED:
        return form, None
    changes = {name: value for name, value in form.terms().items() if value != getattr(room, name)}
    for name, value in changes.items():
        setattr(room, name, value)
    room.save(update_fields=changes)
    if "seconds" in changes:
        clock.restart_timers(room)
    return form, list(changes)


def _saved(room: Room, changed: list[str]) -> str:
    sentences = [_("The settings have been saved.")]
    if room.is_under_way and "seconds" in changed and room.seconds:
        sentences.append(_("The new timer starts now."))
    if room.is_under_way and "switches" in changed:
        sentences.append(
            _("A table that has begun to decide meets the new rules next round; the others have them now.")
        )
    return " ".join(sentences)


@require_http_methods(["GET", "HEAD", "POST"])
@unless_deleted
def tables(request: HttpRequest, course_id: int, room_id: int) -> HttpResponse:
    room = access.staff_room(request, course_id, room_id)
    overview = Overview(room)
    form = TablesForm(request.POST if request.method == "POST" else None, overview.attendees, overview.places)
    is_random = "at_random" in request.POST
    if room.status == Room.Status.LOBBY and not (is_random or form.is_valid()):
        return render(request, "live/tables.html", {"course": room.course, "room": room, "form": form})
    if room.status != Room.Status.LOBBY or not attendance.arrange(
        room, dict.fromkeys(one.pk for one in overview.attendees) if is_random else form.tables()
    ):
        messages.error(request, _("The tables have been dealt, and can no longer be changed."))
    elif is_random:
        messages.success(request, _("The tables will be drawn at random."))
    else:
        messages.success(request, _("The tables have been saved."))
    return redirect("room", course_id, room_id)


@require_POST
@unless_deleted
def remove(request: HttpRequest, course_id: int, room_id: int, user_id: int) -> HttpResponse:
    """With `back`, it lets them in again."""
    room = access.staff_room(request, course_id, room_id)
    name = display_name(get_object_or_404(room.attendees.select_related("user"), user=user_id).user)
    is_removed = "back" not in request.POST
    attendance.set_removed(room, user_id, is_removed)
    messages.success(request, (_("%s is out of this room.") if is_removed else _("%s is back in this room.")) % name)
    return redirect("room", course_id, room_id)
