"""A class's progress, statistics and high scores."""

from django.urls import path

from main.views import results

urlpatterns = [
    path("courses/<int:course_id>/results/statistics/", results.page, name="class_statistics"),
    path("courses/<int:course_id>/results/high-scores/", results.page, name="class_high_scores"),
    path("courses/<int:course_id>/high-scores/<int:offering_id>/", results.page, name="high_scores"),
    path("courses/<int:course_id>/results/exports/", results.page, name="exports"),
]
