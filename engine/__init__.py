"""Simulation rules as pure functions over JSON states. Start at `engine.logic`."""
