"""The instructor's pages: the course's rooms, one room, and its projector."""

import logging
import zlib
from typing import Any

from courseaffils.models import Course
from django.contrib import messages
from django.db import Error as DatabaseFault
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from engine.registry import UnknownEngine
from main import access
from main.charts.drawing import draw
from main.configurations.schemas import InvalidData
from main.live.forms import audiences, section_id_of
from main.live.overview import Overview
from main.live.room_chart import room_chart
from main.live.views.returning import unless_deleted
from main.matches import opening, sweeper
from main.matches.tokens import token_for
from main.models import Assignment, Game, Room, State
from main.people.enrolment import default_section
from main.people.join_codes import is_only_this_computer, qr_image, spaced_code
from main.presentation.grouping import by_game
from main.web import lanes, throttles

logger = logging.getLogger(__name__)


@require_safe
def rooms(request: HttpRequest, course_id: int) -> HttpResponse:
    staff = access.course_staff(request, course_id)
    course, choices = staff.course, audiences(staff)
    entered = Count("attendees", filter=Q(attendees__is_removed=False))
    listed = staff.rooms().select_related("section").defer("start", "briefing").annotate(entered=entered)
    listed = listed.order_by("-created", "-pk")
    states = [state for state in access.course_states(course) if _is_current(state)]
    states.sort(key=lambda state: not is_for_several(state))
    context = {
        "course": course,
        "open_rooms": [room for room in listed if room.status != Room.Status.ENDED],
        "ended_rooms": [room for room in listed if room.status == Room.Status.ENDED],
        "states": by_game(states, lambda state: state),
        "is_for_several": is_for_several,
        "audiences": choices,
    }
    return render(request, "live/rooms.html", context)


def _is_current(state: State) -> bool:
    """Shipped states of earlier rules are left to the library."""
    return state.configuration.is_installed and bool(state.course_id or state.configuration.is_default)


def is_for_several(state: State) -> bool:
    engine = state.configuration.engine
    try:
        return bool(engine.together(state.data)) or engine.seats(state.data) > 1
    except Exception:  # One engine's fault must not take the list with it. Opening a room reports it.
        return False


@throttles.limited_to(throttles.NEW_GAMES)
@require_POST
def play_live(request: HttpRequest, course_id: int, state_id: int) -> HttpResponse:
    staff, host = access.course_staff(request, course_id), access.user_of(request)
    course, choices = staff.course, audiences(staff)
    state = get_object_or_404(access.course_states(course), pk=state_id)
    if (audience := request.POST.get("for") or next(iter(choices), "")) not in choices:
        messages.error(request, _("No room was opened, because that section is gone or is not one of yours."))
        return redirect("rooms", course.pk)
    terms: dict[str, Any] = _terms(request, course, state) | {"section_id": section_id_of(audience)}
    try:
        room = opening.open_lobby(host, opening.usual_room(host, course, state, **terms))
    except opening.TooManyRooms:
        messages.error(request, too_many_rooms())
    except InvalidData as error:
        messages.error(request, _("No room was opened, because this starting state has a fault. %s") % error)
    except (DatabaseFault, UnknownEngine):
        raise
    except Exception:
        logger.exception("The engine failed to open a room for %r.", state.name)
        messages.error(request, _("The simulation failed, so no room was opened."))
    else:
        return redirect("projector", course.pk, room.pk)
    return redirect("rooms", course.pk)


def _terms(request: HttpRequest, course: Course, state: State) -> dict[str, Any]:
    """A room that is opened from an assignment has its briefing and its decisions."""
    assignments = Assignment.objects.of(course).filter(state=state)
    if not (assignment := next((one for one in assignments if str(one.pk) == request.POST.get("offering")), None)):
        return {}
    terms = {"user_input": assignment.user_input, "deciders": assignment.deciders}
    return terms | {"name": assignment.name, "briefing": assignment.briefing_shown}


def too_many_rooms() -> str:
    return _("A course keeps at most %d rooms. Delete one to open another.") % opening.MOST_ROOMS


@lanes.in_lane(lanes.PROGRESS)
@never_cache
@require_safe
def room(request: HttpRequest, course_id: int, room_id: int) -> HttpResponse:
    context = _context(request, course_id, room_id, "room")
    own = Game.objects.filter(match__room=room_id, player=access.user_of(request))
    return _render(request, "room", context | {"own_game_id": own.values_list("pk", flat=True).first()})


@lanes.in_lane(lanes.PROGRESS)
@never_cache
@require_safe
def projector(request: HttpRequest, course_id: int, room_id: int) -> HttpResponse:
    """`?names=yes` or `no` overrules the usual: who has arrived is shown, and nobody is named once play begins."""
    context = _context(request, course_id, room_id, "projector")
    is_lobby = context["room"].status == Room.Status.LOBBY
    with_names = request.GET.get("names", "yes" if is_lobby else "no") == "yes"
    figure = request.GET.get("figure", "")
    chart = None if is_lobby else room_chart(context["overview"], figure)
    context |= {"with_names": with_names, "figure": figure, "drawing": chart and draw(chart)}
    return _render(request, "projector", context | {"chart_key": zlib.crc32(repr(chart).encode())})


def _context(request: HttpRequest, course_id: int, room_id: int, page: str) -> dict[str, Any]:
    room = access.staff_room(request, course_id, room_id)
    if sweeper.notice_deadlines(room):
        room.refresh_from_db(fields=["status", "paused_at"])
    return {
        "course": room.course,
        "room": room,
        "overview": Overview(room),
        "page_name": page,
        "poll_address": reverse("live_poll", args=[token_for(room, is_host=True)]),
        "next_room_id": Room.objects.filter(previous=room).values_list("pk", flat=True).first(),
        "code": spaced_code(room.code),
        "link": _link(request, room),
        "join_page": request.get_host() + reverse("join").rstrip("/"),
        "is_loopback": is_only_this_computer(request),
        "admits_newcomers": (room.section or default_section(room.course)).is_open_to_join,
    }


def _render(request: HttpRequest, page: str, context: dict[str, Any]) -> HttpResponse:
    """The page's script asks for the changing part alone, which leaves messages for the tab that they are meant for."""
    return render(request, f"live/{page}_now.html" if "part" in request.GET else f"live/{page}.html", context)


@never_cache
@require_safe
def qr_code(request: HttpRequest, course_id: int, room_id: int) -> HttpResponse:
    return qr_image(_link(request, access.staff_room(request, course_id, room_id)))


def _link(request: HttpRequest, room: Room) -> str:
    return request.build_absolute_uri(reverse("enter_room", args=[room.code]))


@require_http_methods(["GET", "HEAD", "POST"])
@unless_deleted
def delete(request: HttpRequest, course_id: int, room_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    if not (room := course.rooms.filter(pk=room_id).first()):
        messages.info(request, _("That room is no longer there."))
        return redirect("rooms", course.pk)
    games = Game.objects.filter(match__room=room, is_practice=False).count()
    # The page says how many games would go, so a form from before the room began deletes nothing.
    is_graded = hasattr(room, "assignment")
    is_as_shown = request.POST.get("games") == str(games) and ("graded" in request.POST or not is_graded)
    if is_as_shown and opening.delete_room(room):
        messages.success(request, _("“%s” has been deleted.") % room.name)
        return redirect("rooms", course.pk)
    context = {"course": course, "room": room, "games": games, "is_graded": is_graded}
    return render(request, "live/delete.html", context | {"was_refused": request.method == "POST"})
