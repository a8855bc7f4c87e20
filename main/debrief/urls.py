"""A game's debrief, and its what-ifs."""

from django.urls import path

from main.debrief import views

urlpatterns = [
    path("games/<int:game_id>/debrief/", views.debrief, name="debrief"),
    path("games/<int:game_id>/reflection/", views.reflect, name="reflect"),
    path("games/<int:game_id>/what-if/", views.what_if, name="what_if"),
    path("games/<int:game_id>/compare/", views.compare, name="compare"),
    path("games/<int:game_id>/yardstick.svg", views.yardstick_chart, name="yardstick_chart"),
]
