"""Test-play by bots."""

from django.urls import path

from main.views import playtests

_ONE = "courses/<int:course_id>/test-plays/<int:job_id>/"

urlpatterns = [
    path("courses/<int:course_id>/states/<int:state_id>/test-play/", playtests.start_playtest, name="start_playtest"),
    path("courses/<int:course_id>/test-plays/", playtests.playtests, name="playtests"),
    path(_ONE, playtests.playtest, name="playtest"),
    path(_ONE + "sweep/", playtests.start_sweep, name="start_sweep"),
    path(_ONE + "evolve/", playtests.start_champion, name="start_champion"),
    path(_ONE + "champion.json", playtests.champion_file, name="playtest_champion"),
    path(_ONE + "game/", playtests.bot_game, name="playtest_game"),
    path(_ONE + "<slug:key>.svg", playtests.chart, name="playtest_chart"),
]
