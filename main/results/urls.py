"""A class's progress, statistics, high scores, debrief and exports."""

from django.urls import include, path

from main.results.views import class_debrief, exports, progress

course_patterns = [
    path("games/", progress.live, name="class_games"),
    path("results/statistics/", progress.statistics, name="class_statistics"),
    path("results/high-scores/", progress.class_high_scores, name="class_high_scores"),
    path("results/high-scores/<int:offering_id>/", progress.set_high_scores, name="set_high_scores"),
    path("high-scores/<int:offering_id>/", progress.high_scores, name="high_scores"),
    path("debrief/", class_debrief.debrief, name="class_debrief"),
    path("debrief/<slug:key>.<slug:image_type>", class_debrief.chart, name="class_chart"),
    path("results/exports/", exports.exports, name="exports"),
    path("results/exports/turns/", exports.export_turns, name="export_turns"),
    path("results/exports/grades/", exports.export_grades, name="export_grades"),
]

urlpatterns = [path("courses/<int:course_id>/", include(course_patterns))]
