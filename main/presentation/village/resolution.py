"""Votes and their result, in words."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from engine.contract import Decisions, State
from engine.text import listed, words
from engine.units import quantity


class Resolved(NamedTuple):
    subject: str
    agreed: str
    proposed: str
    """Empty for a family that had no vote."""


def resolution_of(view: State) -> list[Resolved]:
    """Empty unless the families have just voted."""
    agreed, ballot = (view["variables"].get(name, {}) for name in ("resolution", "ballot"))
    subjects = {
        "fishing_limit": _("Fishing quota"),
        "wood_limit": _("Wood limit"),
        "tax_rate": _("Tax on income"),
        "build": _("Projects"),
    }
    return [
        Resolved(subject, _in_words(agreed, name), _in_words(ballot, name) if name in ballot else "")
        for name, subject in subjects.items()
        if name in agreed
    ]


def _in_words(votes: Decisions, name: str) -> str:
    value = votes[name]
    if name == "build":
        return listed(_(words(project)) for project in value) or _("none")
    if name == "tax_rate":
        return quantity(value, "%")
    return quantity(value, "fish" if name == "fishing_limit" else "tonnes") if value else _("no limit")


def ballot_in_words(ballot: Decisions) -> str:
    phrases = {
        "fishing_limit": _("fishing quota: %s"),
        "wood_limit": _("wood limit: %s"),
        "tax_rate": _("tax: %s"),
        "build": _("projects: %s"),
    }
    told = (phrase % _in_words(ballot, name) for name, phrase in phrases.items() if name in ballot)
    return _("Voted (%s)") % "; ".join(told)
