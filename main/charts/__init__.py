"""Charts of games and of classes."""
