"""Signing in, passwords, one's own details, and joining a student's two accounts."""
