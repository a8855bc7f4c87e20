"""A course's people: its sections, its faculty, and the ways in. docs/teaching/people.md gives the rules."""

from main.people.invitations import invitations_for

__all__ = ["invitations_for"]
