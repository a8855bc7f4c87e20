"""A student's games: their list, the game page and the reports."""
