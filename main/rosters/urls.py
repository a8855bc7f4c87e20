"""Uploading, previewing and applying a roster."""

from django.urls import path

from main.rosters import views

urlpatterns = [
    path("courses/<int:course_id>/people/roster/", views.roster, name="roster"),
    path("courses/<int:course_id>/people/roster/apply/", views.apply_roster, name="apply_roster"),
]
