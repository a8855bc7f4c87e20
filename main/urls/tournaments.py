"""Class tournaments."""

from django.urls import URLPattern, URLResolver, include, path

from main.views import tournaments, tournaments_results, tournaments_teaching

tournament_patterns = [
    path("", tournaments_teaching.overview, name="tournament"),
    path("entry/", tournaments.entry, name="tournament_entry"),
    path("settings/", tournaments_teaching.edit, name="edit_tournament"),
    path("run/", tournaments_teaching.run, name="run_tournament"),
    path("publish/", tournaments_teaching.publish, name="publish_tournament"),
    path("grades/", tournaments_teaching.grades, name="tournament_grades"),
    path("delete/", tournaments_teaching.delete, name="delete_tournament"),
]

result_patterns = [
    path("", tournaments_results.results, name="tournament_results"),
    path("<int:place>/", tournaments_results.player, name="tournament_player"),
    path("<int:place>/against/<int:rival>/", tournaments_results.match, name="tournament_match"),
]

course_patterns: list[URLPattern | URLResolver] = [
    path("", tournaments.tournaments, name="tournaments"),
    path("new/", tournaments_teaching.add, name="add_tournament"),
    path("<int:tournament_id>/", include(tournament_patterns)),
    path("results/<int:job_id>/", include(result_patterns)),
]

urlpatterns = [path("courses/<int:course_id>/tournaments/", include(course_patterns))]
