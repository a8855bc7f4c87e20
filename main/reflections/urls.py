"""Asking for reflections, reading them and marking them. All are under the course's own address."""

from django.urls import path

from main.reflections.views import asking, marking, reading

urlpatterns = [
    path("reflections/", reading.reflections, name="reflections"),
    path("assignments/<int:assignment_id>/questions/", asking.edit, name="assignment_questions"),
    path("assignments/<int:assignment_id>/reflections/", marking.overview, name="mark_reflections"),
    path("assignments/<int:assignment_id>/reflections/<int:user_id>/", marking.mark, name="mark_reflection"),
    path("assignments/<int:assignment_id>/reflections.csv", marking.export, name="export_reflections"),
]
