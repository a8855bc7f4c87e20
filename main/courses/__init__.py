"""Choosing a course, archiving one, copying one for next term, and an assistant's first page."""
