"""Background jobs."""

from django.urls import include, path, register_converter
from django.urls.converters import StringConverter

from main.jobs import views


class PngName(StringConverter):
    regex = r"[^/]+\.png"


register_converter(PngName, "png_name")

file_patterns = [
    path("<png_name:name>", views.png, name="job_file"),
    path("<str:name>", views.file, name="job_file"),
]

urlpatterns = [
    path("courses/<int:course_id>/jobs/<int:job_id>/cancel/", views.cancel, name="cancel_job"),
    path("courses/<int:course_id>/jobs/<int:job_id>/delete/", views.delete, name="delete_job"),
    path("courses/<int:course_id>/jobs/<int:job_id>/files/", include(file_patterns)),
]
