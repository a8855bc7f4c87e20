"""Remembered translations. A game page asks for 250, and Django searches a chain of catalogues for each."""

from functools import lru_cache
from typing import Any

from django.utils import translation
from jinja2 import pass_eval_context
from jinja2.nodes import EvalContext
from markupsafe import Markup


def gettext(message: str) -> str:
    return _translated(message, translation.get_language())[0]


@pass_eval_context
def template_gettext(context: EvalContext, message: str, /, **variables: Any) -> str:
    """As Jinja's own: the message is HTML, and is formatted even without variables, so `%` is written `%%`."""
    plain, html = _translated(message, translation.get_language())
    text = html if context.autoescape else plain
    return text % variables if "%" in text else text


@lru_cache(maxsize=8192)
def _translated(message: str, language: str | None) -> tuple[str, Markup]:
    text = translation.gettext(message)
    return text, Markup(text)
