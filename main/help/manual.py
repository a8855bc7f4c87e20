"""A page of the manual as HTML, with its links and pictures at the site's own addresses."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.urls import reverse
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from main.web.markdown import align_by_class, words_of

PICTURES = (".png", ".svg")
FOR_STUDENTS = ("students.md", "glossary.md", "pictures/game.png")
"""The other pages and pictures tell what a class will find, so only those who teach can open them."""

_PARSER = MarkdownIt("commonmark", {"html": False, "typographer": True}).enable(["table", "smartquotes"])


@cache
def files() -> Mapping[str, Path]:
    """Pages and pictures, by their path in docs/. Nothing else is ever opened."""
    folder: Path = settings.MVSIM_DOCS
    found = (path for path in folder.rglob("*") if path.suffix in (".md", *PICTURES))
    return {path.relative_to(folder).as_posix(): path for path in found}


def anchor_of(heading: str) -> str:
    """As GitHub makes it, so that one link works in both places."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class Page:
    """Raises KeyError if the manual has no such page. For a student, a link to a page for staff is plain text."""

    def __init__(self, name: str, for_students: bool = False) -> None:
        self.name, self.for_students = name, for_students
        tokens = _PARSER.parse(files()[name].read_text(encoding="utf-8"))
        for token, following in pairwise(tokens):
            align_by_class(token)
            if token.type == "heading_open":
                token.attrSet("id", anchor_of(words_of(following.children or ())))
            elif token.children:
                token.children = list(self._with_addresses(token.children))
        # A page begins with its title, which is three tokens: opening, words and closing.
        self.title, self._body = words_of(tokens[1].children or ()), tokens[3:]

    @property
    def summary(self) -> str:
        """The first paragraph, as plain text."""
        return next((words_of(token.children) for token in self._body if token.children), "")

    @property
    def sections(self) -> dict[str, str]:
        """Its second-level headings, by anchor."""
        return {
            str(token.attrs["id"]): words_of(words.children or ())
            for token, words in pairwise(self._body)
            if (token.type, token.tag) == ("heading_open", "h2")
        }

    def html(self, section: str = "") -> Markup:
        """All that follows the title, or only what is under the second-level heading with this anchor."""
        tokens = self._section(section) if section else self._body
        html = _PARSER.renderer.render(tokens, _PARSER.options, {})
        # On a phone these scroll sideways, which must be possible by keyboard too.
        html = html.replace("<pre>", '<pre tabindex="0">').replace("<table>", '<table tabindex="0">')
        return Markup(f'<div class="prose manual">{html}</div>')

    def _section(self, anchor: str) -> list[Token]:
        starts = [at for at, token in enumerate(self._body) if (token.type, token.tag) == ("heading_open", "h2")]
        spans = {self._body[at].attrs["id"]: (at + 3, end) for at, end in pairwise([*starts, len(self._body)])}
        return self._body[slice(*spans[anchor])]

    def _with_addresses(self, tokens: Sequence[Token]) -> Iterator[Token]:
        is_dropped = False
        for token in tokens:
            if token.type == "image":
                token.attrSet("src", self._address(str(token.attrs["src"])))
            elif token.type == "link_open":
                token.attrSet("href", self._address(str(token.attrs["href"])))
                is_dropped = not token.attrs["href"]
            if not (is_dropped and token.type in ("link_open", "link_close")):
                yield token

    def _address(self, written: str) -> str:
        """Empty for what the site does not have, such as a file of source code."""
        scheme, _host, path, _query, anchor = urlsplit(written)
        if scheme or not path:
            return written
        name = posixpath.normpath(posixpath.join(posixpath.dirname(self.name), unquote(path)))
        if name not in files() or (self.for_students and name not in FOR_STUDENTS):
            return ""
        return address_of(name, anchor)


def address_of(name: str, anchor: str = "") -> str:
    return reverse("help", args=[name]) + (f"#{anchor}" if anchor else "")
