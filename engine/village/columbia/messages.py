"""Turns a message of Columbia's, HTML with `{{values}}`, into plain text with `{values}`."""

import html
import re

from engine.text import gettext as _
from engine.village.columbia.expressions import Untranslatable, shown_value

_VALUE = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
_UNSEEN = re.compile(r"<!--.*?-->|<(script|style)\b.*?</\1\s*>", re.DOTALL | re.IGNORECASE)
_BREAK = re.compile(r"</?(?:br|div|p|li|ul|ol|tr|h[1-6])\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][^<>]*>", re.IGNORECASE)
# While the HTML is taken apart, a value is its number between two NULs, which no text file has.
_MARK = re.compile("\0([0-9]+)\0")


def plain_message(source: str) -> str:
    if re.search(r"\bXXX+\b", source):
        raise Untranslatable(_("It has the placeholder XXX where a value should be."))
    if "{%" in source:
        raise Untranslatable(_("Template tags have no counterpart here. Make an event for each case."))
    values: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        values.append(found[1])
        return f"\0{len(values) - 1}\0"

    marked = _VALUE.sub(set_aside, source.replace("\0", ""))
    if "{{" in marked or "}}" in marked:
        raise Untranslatable(_("Each {{ needs its own }}, around one value."))
    blocks = [" ".join(html.unescape(_TAG.sub("", block)).split()) for block in _BREAK.split(_UNSEEN.sub("", marked))]
    *others, last = [block for block in blocks if block] or [""]
    # A heading on a line of its own needs no full stop, but in running text it does.
    text = " ".join([*(block + "." if re.search(r"[\w\0%]$", block) else block for block in others), last])
    text = text.replace("{", "(").replace("}", ")")
    return _MARK.sub(lambda found: "{" + shown_value(values[int(found[1])]) + "}", text)
