"""Experiments."""

from django.urls import include, path

from main.experiments import views

lab_patterns = [
    path("", views.experiments, name="experiments"),
    path("new/", views.new, name="new_experiment"),
    path("<int:job_id>/", views.experiment, name="experiment"),
    path("<int:job_id>/rename/", views.rename, name="rename_experiment"),
    path("<int:job_id>/share/", views.share, name="share_experiment"),
    path("<int:job_id>/rerun/", views.rerun, name="rerun_experiment"),
    path("<int:job_id>/state/", views.state_file, name="experiment_state"),
    path("<int:job_id>/champions/<slug:name>/", views.champion_file, name="experiment_champion"),
]

urlpatterns = [path("courses/<int:course_id>/lab/", include(lab_patterns))]
