"""Rooms: the instructor's pages, and the way in for students."""

from django.urls import include, path

from main.live import polling
from main.live.afterwards import views as afterwards
from main.live.views import arranging, controls, entering, hosting, talking

room_patterns = [
    path("", hosting.room, name="room"),
    path("projector/", hosting.projector, name="projector"),
    path("qr.svg", hosting.qr_code, name="room_qr"),
    path("debrief/", afterwards.room_debrief, name="room_debrief"),
    path("moves.csv", afterwards.export_room, name="export_room"),
    path("delete/", hosting.delete, name="delete_room"),
    path("control/", controls.control, name="control_room"),
    path("end/", controls.end, name="end_room"),
    path("chat/", talking.room_chat, name="room_chat"),
    path("settings/", arranging.settings, name="room_settings"),
    path("tables/", arranging.tables, name="room_tables"),
    path("students/<int:user_id>/remove/", arranging.remove, name="remove_from_room"),
]

urlpatterns = [
    path(f"{polling.PATH}<str:token>", polling.poll, name="live_poll"),
    path("live/<str:code>/", entering.enter, name="enter_room"),
    path("rooms/<int:room_id>/", entering.lobby, name="room_lobby"),
    path("courses/<int:course_id>/states/<int:state_id>/live/", hosting.play_live, name="play_live"),
    path("courses/<int:course_id>/rooms/", hosting.rooms, name="rooms"),
    path("courses/<int:course_id>/rooms/<int:room_id>/", include(room_patterns)),
]
