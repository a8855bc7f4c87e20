"""Experiments."""

from django.urls import include, path

from main.views import experiments

lab_patterns = [
    path("", experiments.experiments, name="experiments"),
    path("new/", experiments.new, name="new_experiment"),
    path("<int:job_id>/", experiments.experiment, name="experiment"),
    path("<int:job_id>/rename/", experiments.rename, name="rename_experiment"),
    path("<int:job_id>/share/", experiments.share, name="share_experiment"),
    path("<int:job_id>/rerun/", experiments.rerun, name="rerun_experiment"),
    path("<int:job_id>/state/", experiments.state_file, name="experiment_state"),
    path("<int:job_id>/champions/<slug:name>/", experiments.champion_file, name="experiment_champion"),
]

urlpatterns = [path("courses/<int:course_id>/lab/", include(lab_patterns))]
