"""Background jobs."""

from django.urls import include, path, re_path

from main.jobs import views

file_patterns = [
    re_path(r"^(?P<name>[^/]+\.png)\Z", views.png, name="job_file"),
    path("<str:name>", views.file, name="job_file"),
]

urlpatterns = [
    path("courses/<int:course_id>/jobs/<int:job_id>/cancel/", views.cancel, name="cancel_job"),
    path("courses/<int:course_id>/jobs/<int:job_id>/delete/", views.delete, name="delete_job"),
    path("courses/<int:course_id>/jobs/<int:job_id>/files/", include(file_patterns)),
]
