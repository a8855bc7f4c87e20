"""The kinds of request that the report treats apart."""

STATIC = "Static files"
GAME_PAGE, TURN, ENDING = "The game page", "Playing a turn", "The ending"
PLAYING = (GAME_PAGE, TURN, ENDING)
"""What the goal is for."""
