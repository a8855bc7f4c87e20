"""A game's debrief, and its what-ifs."""

from django.urls import path

from main.views import debrief, games

urlpatterns = [
    path("games/<int:game_id>/debrief/", debrief.debrief, name="debrief"),
    path("games/<int:game_id>/reflection/", debrief.reflect, name="reflect"),
    path("games/<int:game_id>/what-if/", debrief.what_if, name="what_if"),
    path("games/<int:game_id>/compare/", debrief.compare, name="compare"),
    path("games/<int:game_id>/yardstick.svg", debrief.yardstick_chart, name="yardstick_chart"),
    path("games/<int:game_id>/restore/", games.restore, name="restore_game"),
]
