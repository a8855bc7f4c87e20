from main.views.play import forecast, show_game, submit_turn

__all__ = ["forecast", "show_game", "submit_turn"]
