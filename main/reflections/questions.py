"""An assignment's questions. Each has a key that outlasts any change to its words or its place."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from main.models import Assignment
from main.naming import is_visible

MOST_QUESTIONS = 10
LONGEST_QUESTION = 500
USUAL = "usual"
"""The key of the question that is asked where faculty have written none."""


class Question(NamedTuple):
    key: str
    text: str


def usual_question() -> Question:
    return Question(USUAL, _("What did you try, what came of it, and what would you do differently?"))


def questions_of(assignment: Assignment | None) -> list[Question]:
    own = assignment.questions if assignment else ()
    return [Question(one["key"], one["text"]) for one in own] or [usual_question()]


def asks_for_reflection(assignment: Assignment) -> bool:
    """Whether students owe one. Otherwise they may write one if they like."""
    is_graded = any(part.get("kind") == "reflection" for part in assignment.rule.get("parts", ()))
    return bool(assignment.questions) or is_graded


def new_key() -> str:
    return secrets.token_hex(4)


def tidied(text: str) -> str:
    return " ".join(text.split())


def fault_of(text: object) -> str:
    """What is wrong with a question, or nothing."""
    if not isinstance(text, str) or not is_visible(text):
        return _("A question needs some words.")
    if any(char == "\0" or "\ud800" <= char <= "\udfff" for char in text):
        return _("This has a character that cannot be stored.")
    if (length := len(tidied(text))) > LONGEST_QUESTION:
        return _("This has %(length)d characters. Shorten it to %(most)d.") % {
            "length": length,
            "most": LONGEST_QUESTION,
        }
    return ""


def too_many() -> str:
    return _("An assignment has at most %d questions.") % MOST_QUESTIONS


def checked_questions(texts: Sequence[str]) -> list[dict[str, str]]:
    """New questions, as `Assignment.questions` holds them. Raises ValidationError, naming each that is at fault."""
    if not isinstance(texts, list | tuple):
        raise ValidationError(_("The questions must be a list of texts."))
    if len(texts) > MOST_QUESTIONS:
        raise ValidationError(too_many())
    faults = [
        _("Question %(number)d: %(fault)s") % {"number": number, "fault": fault}
        for number, text in enumerate(texts, start=1)
        if (fault := fault_of(text))
    ]
    if faults:
        raise ValidationError(faults)
    return [{"key": new_key(), "text": tidied(text)} for text in texts]
