"""Test-play by bots."""

from django.urls import path

from main.playtests import views

_ONE = "courses/<int:course_id>/test-plays/<int:job_id>/"

urlpatterns = [
    path("courses/<int:course_id>/states/<int:state_id>/test-play/", views.start_playtest, name="start_playtest"),
    path("courses/<int:course_id>/test-plays/", views.playtests, name="playtests"),
    path(_ONE, views.playtest, name="playtest"),
    path(_ONE + "sweep/", views.start_sweep, name="start_sweep"),
    path(_ONE + "evolve/", views.start_champion, name="start_champion"),
    path(_ONE + "champion.json", views.champion_file, name="playtest_champion"),
    path(_ONE + "game/", views.bot_game, name="playtest_game"),
    path(_ONE + "<slug:key>.svg", views.chart, name="playtest_chart"),
]
