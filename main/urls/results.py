"""A class's progress, statistics and high scores."""

from django.urls import include, path

from main.views import results

course_patterns = [
    path("games/", results.live, name="class_games"),
    path("results/statistics/", results.statistics, name="class_statistics"),
    path("results/high-scores/", results.class_high_scores, name="class_high_scores"),
    path("results/high-scores/<int:offering_id>/", results.set_high_scores, name="set_high_scores"),
    path("high-scores/<int:offering_id>/", results.high_scores, name="high_scores"),
]

urlpatterns = [path("courses/<int:course_id>/", include(course_patterns))]
