"""Reflections: the questions that faculty ask, what students answer, and the marking of it."""
