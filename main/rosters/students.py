"""A student as a roster gives one, and the checks on each value."""

import re
import unicodedata
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from engine.text import quoted
from main.people.students import folded

LONGEST_USERNAME = 150
LONGEST_NAME = 150
LONGEST_EMAIL = 254
LONGEST_SECTION = 1000
LONGEST_IDENTIFIER = 1000

_SUFFIX = re.compile(r"(jr|sr|ii|iii|iv|ph\.?d|m\.?d)\.?", re.IGNORECASE)
# Direction marks, zero-width spaces and soft hyphens, which come along when text is copied from a page.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


@dataclass
class Student:
    row: int
    username: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    section: str = ""
    identifiers: list[list[str]] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    def summary(self) -> dict[str, str]:
        return {"username": self.username, "name": self.name, "email": self.email, "section": self.section}


def tidy(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())


def as_username(text: str) -> str:
    """Brightspace puts # before it. Django's sign-in form applies the same normal form."""
    return unicodedata.normalize("NFKC", text).removeprefix("#").lower()


def as_address(text: str) -> str:
    inside = re.fullmatch(r"[^<>]*<([^<>]*)>", text)
    return (inside[1] if inside else text).strip().lower().removeprefix("mailto:")


def split_name(name: str) -> tuple[str, str]:
    """The first and last names of "First Last" or "Last, First", either of which may have a suffix such as Jr."""
    parts = [part.strip() for part in name.split(",") if part.strip()]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    names = [*parts[:1], *(part for part in parts[1:] if not _SUFFIX.fullmatch(part))]
    if len(names) == 2:
        last, first = names
    else:
        first, _space, last = ", ".join(names).rpartition(" ")
    return first, ", ".join([last, *suffixes])


def name_words(name: str) -> frozenset[str]:
    """Equal for "Zoë Müller" and "MULLER, ZOE"."""
    return frozenset(folded(name).replace(",", " ").split())


def is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return True


def is_username(text: str) -> bool:
    return is_address(text) if "@" in text else bool(re.fullmatch(r"[\w.+-]+", text) and re.search(r"\w", text))


def faults_of(student: Student) -> list[str]:
    values = [
        (_("the username"), student.username, LONGEST_USERNAME),
        (_("the name"), student.name, LONGEST_NAME),
        (_("the e-mail address"), student.email, LONGEST_EMAIL),
        (_("the section"), student.section, LONGEST_SECTION),
        *((quoted(heading), text, LONGEST_IDENTIFIER) for heading, text in student.identifiers),
    ]
    for what, text, limit in values:
        if len(text) > limit:
            return [_("%(what)s is longer than %(limit)d characters.") % {"what": what, "limit": limit}]
        if re.search("[\x00-\x1f\x7f-\x9f\ufffd]", text):
            return [_("%s has a damaged character in it. Type it again.") % what]

    faults = []
    if not student.username:
        who = quoted(student.name) if student.name else _("it")
        faults.append(_("%s has no username or e-mail address.") % who)
    elif re.fullmatch(r"\d[.,]\d+e\+\d+", student.username):
        message = _("the username %s is a number that a spreadsheet has rounded. Export the roster again.")
        faults.append(message % quoted(student.username))
    elif student.username != student.email and not is_username(student.username):
        message = _("%s is not a username, which is an e-mail address or has only letters, digits and . + - _")
        faults.append(message % quoted(student.username))
    if student.email and not is_address(student.email):
        faults.append(_("%s is not an e-mail address.") % quoted(student.email))
    return faults
