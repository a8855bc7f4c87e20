"""The equations map."""

from django.urls import path

from main.equations.views import of_game, of_state

urlpatterns = [
    path("games/<int:game_id>/equations/", of_game, name="game_equations"),
    path("games/<int:game_id>/equations/<slug:name>/", of_game, name="game_equation"),
    path("courses/<int:course_id>/states/<int:state_id>/equations/", of_state, name="state_equations"),
    path("courses/<int:course_id>/states/<int:state_id>/equations/<slug:name>/", of_state, name="state_equation"),
]
