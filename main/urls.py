"""Every feature's routes. Those of play come first, as they are asked for most."""

from django.urls import include, path

from main.web import errors

__path__: list[str] = []  # Lets main.moved answer for the modules that were below this one.

urlpatterns = [
    path("", include("main.play.urls")),
    path("", include("main.accounts.urls")),
    path("", include("main.campus.urls")),
    path("", include("main.charts.urls")),
    path("", include("main.courses.urls")),
    path("", include("main.debrief.urls")),
    path("", include("main.equations.urls")),
    path("", include("main.experiments.urls")),
    path("", include("main.help.urls")),
    path("", include("main.jobs.urls")),
    path("", include("main.lessons.urls")),
    path("", include("main.live.urls")),
    path("", include("main.lti.urls")),
    path("", include("main.people.urls")),
    path("", include("main.playtests.urls")),
    path("", include("main.results.urls")),
    path("", include("main.rosters.urls")),
    path("", include("main.tournaments.urls")),
    path("courses/<int:course_id>/", include("main.assignments.urls")),
    path("courses/<int:course_id>/", include("main.reflections.urls")),
    path("courses/<int:course_id>/", include("main.teaching.urls")),
    path("courses/<int:course_id>/", include("main.grading.urls")),
    path("healthz", errors.healthz, name="healthz"),
]
