"""Class tournaments."""

from django.urls import URLPattern, URLResolver, include, path

from main.tournaments.views import entries, results, teaching

tournament_patterns = [
    path("", teaching.overview, name="tournament"),
    path("entry/", entries.entry, name="tournament_entry"),
    path("settings/", teaching.edit, name="edit_tournament"),
    path("run/", teaching.run, name="run_tournament"),
    path("publish/", teaching.publish, name="publish_tournament"),
    path("grades/", teaching.grades, name="tournament_grades"),
    path("delete/", teaching.delete, name="delete_tournament"),
]

result_patterns = [
    path("", results.results, name="tournament_results"),
    path("<int:place>/", results.player, name="tournament_player"),
    path("<int:place>/against/<int:rival>/", results.match, name="tournament_match"),
]

course_patterns: list[URLPattern | URLResolver] = [
    path("", entries.tournaments, name="tournaments"),
    path("new/", teaching.add, name="add_tournament"),
    path("<int:tournament_id>/", include(tournament_patterns)),
    path("results/<int:job_id>/", include(result_patterns)),
]

urlpatterns = [path("courses/<int:course_id>/tournaments/", include(course_patterns))]
