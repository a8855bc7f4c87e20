"""A room's debrief and its file, for faculty."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from main import access
from main.live.afterwards.debrief import RoomDebrief
from main.live.afterwards.room_file import RoomFile
from main.web import lanes, throttles
from main.web.downloads import stream_csv


@lanes.in_lane(lanes.ANALYSIS)
@require_safe
@cache_control(private=True, no_cache=True)
def room_debrief(request: HttpRequest, course_id: int, room_id: int) -> HttpResponse:
    """It is made to be projected, so names are shown only while the address asks for them."""
    room, asked = access.staff_room(request, course_id, room_id), request.GET
    debrief = RoomDebrief(room, asked.get("figure", ""), asked.get("private") == "shown", asked.get("names") == "shown")
    return render(request, "live/debrief.html", {"course": room.course, "room": room, "debrief": debrief})


@lanes.in_lane(lanes.EXPORTS)
@throttles.limited_to(throttles.EXPORTS)
@require_safe
def export_room(request: HttpRequest, course_id: int, room_id: int) -> StreamingHttpResponse:
    room = access.staff_room(request, course_id, room_id)
    return stream_csv(RoomFile(room), f"moves {room.name}")
