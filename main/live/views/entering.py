"""From a room's code to a seat."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from main import access
from main.live.views.returning import unless_deleted
from main.matches import seating
from main.matches.audience import is_outsider
from main.matches.tokens import token_for
from main.models import CourseSection, Game, Room
from main.people.forms import QuickNewcomerForm
from main.people.join_codes import CodeRefused, open_section, room_with_code
from main.people.views import joining


@login_not_required
@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
@unless_deleted
def enter(request: HttpRequest, code: str) -> HttpResponse:
    try:
        section = open_section(request, code)
    except CodeRefused as refusal:
        return joining.refused(request, code, refusal)
    if (room := room_with_code(code)) is None:
        return redirect("join_section", section.join_code)

    def welcome(request: HttpRequest, section: CourseSection) -> HttpResponse:
        seating.enter(room, access.user_of(request))
        return redirect("room_lobby", room.pk)

    if not request.user.is_authenticated:
        return joining.join_as_newcomer(request, section, welcome, QuickNewcomerForm)
    user = access.user_of(request)
    if not section.course.is_true_member(user):
        return joining.join_with_account(request, user, section, welcome)
    access.my_room(request, room.pk)  # It refuses a change in an archived course.
    if request.method == "POST":
        return welcome(request, section)
    return redirect("room_lobby", room.pk)


@never_cache
@require_safe
def lobby(request: HttpRequest, room_id: int) -> HttpResponse:
    """Where a student waits. It sends them on to their game, or to the room that has taken this one's place."""
    room, user = access.my_room(request, room_id), access.user_of(request)
    if successor := Room.objects.filter(previous=room).values_list("pk", flat=True).first():
        return redirect("room_lobby", successor)
    attendee = room.attendees.filter(user=user).first()
    is_removed = bool(attendee and attendee.is_removed)
    game = Game.objects.filter(match__room=room, player=user, place__isnull=False).first()
    if game and not is_removed:
        return redirect(game)
    context = {
        "room": room,
        "is_removed": is_removed,
        "is_outsider": is_outsider(room, user),
        "is_in": bool(attendee) and room.status == Room.Status.LOBBY,
        "poll_address": reverse("live_poll", args=[token_for(room)]),
    }
    return render(request, "live/lobby.html", context)
