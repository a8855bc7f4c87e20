"""The Jinja environment of the site's pages."""

import json
from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from typing import Any

from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from jinja2 import Environment, StrictUndefined, pass_context

from engine.expressions import as_text
from engine.registry import title_of
from engine.text import listed, number, words
from engine.units import plural_count, quantity, unit_for
from main.naming import display_name
from main.web.markdown import markdown, summary
from main.web.moments import time_left, when
from main.web.rounding import held
from main.web.translating import gettext, template_gettext


def whole(value: float) -> str:
    return f"{round(value):,}".replace("-", "−")


def signed(value: float) -> str:
    return "+" * (round(value) > 0) + whole(value)


def unit_forms(unit: str) -> str:
    """For static/site/units.js. Between them, these counts call for every plural form of every language."""
    return _unit_forms(unit, translation.get_language())


@lru_cache(maxsize=1024)
def _unit_forms(unit: str, language: str | None) -> str:
    return json.dumps({count: unit_for(count, unit) for count in (0, 1, 2, 3, 5, 7, 11, 20, 100)}, ensure_ascii=False)


@lru_cache(maxsize=16384)
def url(name: str, *args: Any) -> str:
    return reverse(name, args=args)


def remembered(macro: Callable[..., str], *args: Hashable) -> str:
    """The output of a macro that reads nothing but its arguments, drawn once for each language."""
    return _remembered(macro, args, translation.get_language())


@lru_cache(maxsize=4096)
def _remembered(macro: Callable[..., str], args: tuple[Hashable, ...], language: str | None) -> str:
    return macro(*args)


def _each_time(function: Callable[..., Any]) -> Callable[..., Any]:
    """A filter that translates. Jinja would work out any other on constants once, when it compiles the template."""
    return pass_context(lambda _context, *args, **kwargs: function(*args, **kwargs))


def environment(**options: Any) -> Environment:
    options.update(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.i18n"])
    env = Environment(**options)
    env.policies["ext.i18n.trimmed"] = True
    env.install_gettext_callables(translation.gettext, translation.ngettext, newstyle=True)  # type: ignore[attr-defined]
    env.globals.update(_=template_gettext, remembered=remembered, static=cache(static), url=url)
    env.globals.update(has_campus_sign_in=lambda: bool(settings.CAS_SERVER_URL), language=translation.get_language)
    env.filters.update(
        as_text=as_text,
        display_name=display_name,
        held=held,
        listed=_each_time(listed),
        markdown=markdown,
        number=number,
        plural_count=plural_count,
        quantity=_each_time(quantity),
        signed=signed,
        summary=summary,
        time_left=time_left,
        title_of=title_of,
        # For text from engines and the database. Unlike `_`, it does not trust the result to be HTML.
        translated=_each_time(lambda text: gettext(text) if text else ""),
        unit_for=_each_time(unit_for),
        unit_forms=_each_time(unit_forms),
        when=when,
        whole=whole,
        words=words,
    )
    return env
