"""The Jinja environment of the site's pages."""

import json
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse
from django.utils import formats, timezone, translation
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from engine.expressions import as_text
from engine.text import listed, number, words
from engine.units import plural_count, quantity, unit_for
from main.naming import display_name
from main.quick_jinja import QuickEnvironment
from main.web.rounding import held


def whole(value: float) -> str:
    return f"{round(value):,}".replace("-", "−")


def signed(value: float) -> str:
    return "+" * (round(value) > 0) + whole(value)


@cache
def unit_forms(unit: str) -> str:
    """For static/site/units.js. Between them, these counts call for every plural form of every language."""
    return json.dumps({count: unit_for(count, unit) for count in (0, 1, 2, 3, 5, 7, 11, 20, 100)}, ensure_ascii=False)


def when(moment: datetime) -> str:
    return formats.date_format(timezone.localtime(moment), "j M Y, H:i T")


# A site has one language, so translations can be cached.
_translation = lru_cache(maxsize=4096)(translation.gettext)


@lru_cache(maxsize=4096)
def _trusted_translation(message: str) -> Markup:
    return Markup(translation.gettext(message))


def translate(message: str, **values: Any) -> Markup:
    """Jinja's `_` without its layers: the game page calls it 200 times."""
    template = _trusted_translation(message)
    return template % values if "%" in template else template


@lru_cache(maxsize=16384)
def url(name: str, *args: Any) -> str:
    return reverse(name, args=args)


def environment(**options: Any) -> Environment:
    options.update(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.i18n"])
    env = QuickEnvironment(**options)
    env.policies["ext.i18n.trimmed"] = True
    env.install_gettext_callables(translation.gettext, translation.ngettext, newstyle=True)  # type: ignore[attr-defined]
    env.add_pure_functions(_=translate, static=cache(static), url=url)
    env.globals.update(has_campus_sign_in=lambda: bool(settings.CAS_SERVER_URL), language=translation.get_language)
    env.filters.update(
        as_text=as_text,
        display_name=display_name,
        held=held,
        listed=listed,
        number=number,
        plural_count=plural_count,
        quantity=quantity,
        signed=signed,
        # For text from engines and the database. Unlike `_`, it does not trust the result to be HTML.
        translated=lambda text: _translation(text) if text else "",
        unit_for=unit_for,
        unit_forms=unit_forms,
        when=when,
        whole=whole,
        words=words,
    )
    return env
