"""Background jobs."""

from django.urls import path

from main.jobs import views

urlpatterns = [
    path("courses/<int:course_id>/jobs/<int:job_id>/cancel/", views.cancel, name="cancel_job"),
    path("courses/<int:course_id>/jobs/<int:job_id>/delete/", views.delete, name="delete_job"),
    path("courses/<int:course_id>/jobs/<int:job_id>/files/<str:name>", views.file, name="job_file"),
]
