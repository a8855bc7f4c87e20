"""The kinds of request that the report treats apart."""

STATIC = "Static files"
GAME_PAGE, TURN, REPORT = "The game page", "Playing a turn", "The report"
PLAYING = (GAME_PAGE, TURN, REPORT)
"""What the goal is for."""
