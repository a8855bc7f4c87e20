"""Runs the lab in the background: queueing, the worker, progress and resuming."""
