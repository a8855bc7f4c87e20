"""Uploading, previewing and applying a roster."""

from django.urls import path

from main.views import courses

urlpatterns = [path("courses/<int:course_id>/people/roster/", courses.class_games, name="roster")]
