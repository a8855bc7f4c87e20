"""Choosing a course, archiving one, and copying one for next term."""
