"""Rooms: the instructor's pages, and the way in for students."""

from django.urls import include, path

from main.live import polling
from main.live.views import entering, hosting

room_patterns = [
    path("", hosting.room, name="room"),
    path("projector/", hosting.room, name="projector"),
    path("begin/", hosting.begin, name="begin_room"),
]

urlpatterns = [
    path(f"{polling.PATH}<str:token>", polling.poll, name="live_poll"),
    path("live/<str:code>/", entering.enter, name="enter_room"),
    path("rooms/<int:room_id>/", entering.lobby, name="room_lobby"),
    path("courses/<int:course_id>/states/<int:state_id>/live/", hosting.play_live, name="play_live"),
    path("courses/<int:course_id>/rooms/<int:room_id>/", include(room_patterns)),
]
