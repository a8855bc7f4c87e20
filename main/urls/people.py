"""Sections, people, invitations, join codes and password links."""

from django.urls import path

from main.views import courses

urlpatterns = [path("courses/<int:course_id>/people/", courses.class_games, name="people")]
