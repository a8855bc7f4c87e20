"""Markdown that a user wrote, as HTML that is safe on our pages or as a line of plain text."""

import re
import textwrap
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

# The web, mail, or a path on this site. Browsers read "//host" as another site.
SAFE_LINK = re.compile(r"https?://|mailto:|/(?![/\\])|#", re.IGNORECASE)
LONGEST_SUMMARY = 280


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return bool(SAFE_LINK.match(url))


def _parser() -> MarkdownIt:
    # Briefings were once plain text, so a line break stays one, and an indented line is not code.
    parser = _Parser("commonmark", {"html": False, "breaks": True, "linkify": True})
    parser.enable(["table", "strikethrough", "linkify"]).disable("code")
    if parser.linkify:
        # Otherwise a missing space, as in "the end.it", would make a link.
        parser.linkify.set({"fuzzy_link": False})
    return parser


PARSER = _parser()


@lru_cache(maxsize=128)
def markdown(text: str, top: int = 3) -> Markup:
    """`top` is the level that its largest headings get: one below that of the page's heading above it."""
    tokens = PARSER.parse(text)
    _fit_headings(tokens, top)
    for token in tokens:
        align_by_class(token)
        if token.children:
            token.children = _without_images(token.children)
    return Markup(f'<div class="prose">{PARSER.renderer.render(tokens, PARSER.options, {})}</div>')


@lru_cache(maxsize=512)
def summary(text: str, longest: int = LONGEST_SUMMARY) -> str:
    """Its first paragraph that stands by itself, without the marks. Failing that, whatever words it has."""
    tokens = PARSER.parse(text)
    blocks = [(before, words_of(one.children)) for before, one in pairwise(tokens) if one.children]
    paragraphs = [words for before, words in blocks if before.type == "paragraph_open" and not before.level and words]
    if paragraphs and not paragraphs[0].endswith(":"):
        line = paragraphs[0]
    else:
        line = " · ".join(words for _before, words in blocks if words).replace(": · ", ": ")
    return line if len(line) <= longest else textwrap.wrap(line, longest - 1)[0].rstrip(" ,;:·") + "…"


def align_by_class(token: Token) -> None:
    """The Content-Security-Policy allows no inline style, which is how a table's columns are aligned."""
    if alignment := str(token.attrs.pop("style", "")).removeprefix("text-align:"):
        token.attrSet("class", {"left": "text-start", "center": "text-center", "right": "text-end"}[alignment])


def _fit_headings(tokens: Sequence[Token], top: int) -> None:
    """Screen readers take the levels for an outline, so none is skipped."""
    above: list[str] = []
    for token in tokens:
        if token.type == "heading_open":
            above = [tag for tag in above if tag < token.tag] + [token.tag]
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(top + len(above) - 1, 6)}"


def _without_images(tokens: Sequence[Token]) -> list[Token]:
    """An image becomes a link to it. Loading it would tell another site who is reading."""
    kept, is_in_link = [], False
    for token in tokens:
        is_in_link = token.type == "link_open" or (is_in_link and token.type != "link_close")
        if token.type != "image":
            kept.append(token)
            continue
        address = str(token.attrs["src"])
        label = Token("text", "", 0, content=words_of(token.children or ()) or address)
        link = [Token("link_open", "a", 1, attrs={"href": address}), label, Token("link_close", "a", -1)]
        kept += [label] if is_in_link else link
    return kept


def words_of(tokens: Sequence[Token]) -> str:
    parts = (
        " " if one.type.endswith("break") else words_of(one.children) if one.children else one.content for one in tokens
    )
    return " ".join("".join(parts).split())
