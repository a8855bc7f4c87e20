"""Uploading, previewing and applying a roster."""

from django.urls import path

from main.views import rosters

urlpatterns = [
    path("courses/<int:course_id>/people/roster/", rosters.roster, name="roster"),
    path("courses/<int:course_id>/people/roster/apply/", rosters.apply_roster, name="apply_roster"),
]
