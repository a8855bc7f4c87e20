"""Choosing a course, and archiving one."""
