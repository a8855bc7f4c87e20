"""A class's turns and grades as files."""

from django.urls import path

from main.views import exports

urlpatterns = [
    path("courses/<int:course_id>/results/exports/", exports.exports, name="exports"),
    path("courses/<int:course_id>/results/exports/turns/", exports.export_turns, name="export_turns"),
    path("courses/<int:course_id>/results/exports/grades/", exports.export_grades, name="export_grades"),
]
