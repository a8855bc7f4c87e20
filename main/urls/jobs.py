"""Background jobs."""

from django.urls import path

from main.views import jobs

urlpatterns = [
    path("courses/<int:course_id>/jobs/<int:job_id>/cancel/", jobs.cancel, name="cancel_job"),
    path("courses/<int:course_id>/jobs/<int:job_id>/delete/", jobs.delete, name="delete_job"),
    path("courses/<int:course_id>/jobs/<int:job_id>/files/<str:name>", jobs.file, name="job_file"),
]
