from django.contrib.auth import views as auth
from django.urls import include, path

from main import views
from main.views import accounts, courses, errors, games, reports

game_patterns = [
    path("", views.show_game, name="game"),
    path("turn/", views.submit_turn, name="submit_turn"),
    path("forecast/", views.forecast, name="forecast"),
    path("reports/", reports.history, name="history"),
    path("reports/<int:turn>/", reports.report, name="report"),
    path("rename/", games.rename, name="rename_game"),
    path("delete/", games.delete, name="delete_game"),
]

course_patterns = [
    path("", games.my_games, name="my_games"),
    path("start/<int:offering_id>/", games.start, name="start_game"),
    path("archive/", courses.archive, name="archive_course"),
]

account_patterns = [
    path("login/", accounts.SignIn.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("demo/<slug:role>/", accounts.demo_sign_in, name="demo_sign_in"),
    path("password/", accounts.ChangePassword.as_view(), name="password_change"),
    path("reset/", accounts.ResetPassword.as_view(), name="password_reset"),
    path("reset/sent/", accounts.ResetSent.as_view(), name="password_reset_done"),
    path("reset/<uidb64>/<token>/", accounts.ChoosePassword.as_view(), name="password_reset_confirm"),
]

urlpatterns = [
    path("games/<int:game_id>/", include(game_patterns)),
    path("courses/<int:course_id>/", include(course_patterns)),
    path("courses/<int:course_id>/", include("main.urls.teaching")),
    path("accounts/", include(account_patterns)),
    path("", include("main.urls.people")),
    path("", include("main.urls.rosters")),
    path("", include("main.urls.campus")),
    path("", include("main.urls.equations")),
    path("", include("main.urls.graphs")),
    path("", include("main.urls.debrief")),
    path("", include("main.urls.results")),
    path("", include("main.urls.class_debrief")),
    path("", include("main.urls.exports")),
    path("", include("main.urls.jobs")),
    path("", include("main.urls.experiments")),
    path("", include("main.urls.playtests")),
    path("", include("main.urls.tournaments")),
    path("", courses.home, name="home"),
    path("healthz", errors.healthz, name="healthz"),
]
