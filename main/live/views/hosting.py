"""The instructor's pages of a room."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from main import access
from main.live.opening import open_room
from main.matches import seating


@require_POST
def play_live(request: HttpRequest, course_id: int, state_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    state = get_object_or_404(access.course_states(course), pk=state_id)
    return redirect("projector", course.pk, open_room(access.user_of(request), course, state).pk)


@require_safe
def room(request: HttpRequest, course_id: int, room_id: int) -> HttpResponse:
    room = access.taught_room(request, course_id, room_id)
    return render(request, "live/room.html", {"course": room.course, "room": room})


@require_POST
def begin(request: HttpRequest, course_id: int, room_id: int) -> HttpResponse:
    seating.begin(access.taught_room(request, course_id, room_id))
    return redirect("room", course_id, room_id)
