from django.urls import include, path

from main.live.views import talking
from main.play.views import games, live_turns, reports, turns

game_patterns = [
    path("", turns.show_game, name="game"),
    path("turn/", turns.submit_turn, name="submit_turn"),
    path("forecast/", turns.forecast, name="forecast"),
    path("back/", live_turns.come_back, name="come_back"),
    path("chat/", talking.table_chat, name="table_chat"),
    path("reports/", reports.history, name="history"),
    path("reports/<int:turn>/", reports.report, name="report"),
    path("rename/", games.rename, name="rename_game"),
    path("delete/", games.delete, name="delete_game"),
    path("restore/", games.restore, name="restore_game"),
]

urlpatterns = [
    path("games/<int:game_id>/", include(game_patterns)),
    path("courses/<int:course_id>/", games.my_games, name="my_games"),
    path("courses/<int:course_id>/start/<int:offering_id>/", games.start, name="start_game"),
]
