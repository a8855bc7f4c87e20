"""The map of a game's equations."""
