"""Translates the starting states and events of Columbia University's MVSim into the village's terms."""
