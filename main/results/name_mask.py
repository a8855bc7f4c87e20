"""Hides a class's names in what its students wrote."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import filterfalse

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.translation import gettext as _

from main.models import CampusPlacement, Game, Invitation, RosterEntry
from main.models.courses import students_of
from main.people.students import folded

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Thai, Lao, Burmese, Khmer, Korean, Japanese and Chinese need no space between a name and the next word.
_UNSPACED = f"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u1100-\u11ff\uac00-\ud7af\u3040-\u30ff{_HAN}"
# \w leaves out the vowel signs of India's scripts.
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])+|\d+")
_ADDRESS = re.compile(rf"(?:[^\W{_UNSPACED}]|[.+'-]){{1,64}}@(?:[^\W{_UNSPACED}]|[.-])+[^\W{_UNSPACED}]")
_FAMILY_AND_GIVEN_NAME = re.compile(f"[{_HAN}\uac00-\ud7af]{{3}}")
# What people type for characters that have no accent to take off.
_AS_TYPED = str.maketrans("øłđı’\u02bc", "oldi''")


class NameMask:
    """Replaces known names in text. It misses nicknames and misspellings."""

    def __init__(self, names: Iterable[str], handles: Iterable[str]) -> None:
        forms = {form for name in names for form in _forms_of_name(unicodedata.normalize("NFC", name))}
        forms |= {form for handle in handles for form in _forms_of_handle(handle)}
        self._forms = {_plain(form) for form in forms if len(form) > 1}
        self._beginnings = {form[:length] for form in self._forms for length in range(1, len(form) + 1)}
        self._ordinary = _ordinary_words()

    def apply(self, text: str) -> str:
        hidden = _("[name]")
        text = _ADDRESS.sub(lambda _match: hidden, text)
        parts, done = [], 0
        for start, end in self._names_in(text):
            parts += [text[done:start], " ".join(hidden for _word in text[start:end].split())]
            done = end
        return "".join([*parts, text[done:]])

    def _names_in(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each begins and ends. Of those that begin at one word, the longest counts."""
        letters = {character: _plain(character) for character in set(text)}
        plain = "".join(letters[character] for character in text)
        places = [*(at for at, character in enumerate(text) for _letter in letters[character]), len(text)]
        words = [word.span() for word in _WORD.finditer(plain)]
        done = 0
        for first, (start, _end) in enumerate(words):
            if start < done:
                continue
            for last in range(first, len(words)):
                end = words[last][1]
                if plain[start:end] not in self._beginnings:
                    break
                if plain[start:end] in self._forms and text[places[start] : places[end]] not in self._ordinary:
                    done = end
            if done > start:
                yield places[start], places[done]


def mask_of(course: Course) -> NameMask:
    """For the course's students, and for those whom it has removed or invited, as far as it has a trace of them."""
    roster = RosterEntry.objects.filter(course=course)
    people = User.objects.filter(
        Q(pk__in=students_of(course).values("pk"))
        | Q(pk__in=roster.values("user"))
        | Q(pk__in=Game.objects.filter(course=course).values("player"))
        | Q(pk__in=Invitation.objects.filter(course=course).values("user"))
        | Q(pk__in=CampusPlacement.objects.filter(course=course).values("identity__user"))
    )
    names: list[str] = []
    handles: list[str] = []
    for first, last, *theirs in people.values_list(
        "first_name", "last_name", "username", "email", "campus_identity__name"
    ):
        names.append(f"{first} {last}")
        handles += filter(None, theirs)
    for name, *theirs in roster.values_list("name", "username", "email"):
        names.append(name)
        handles += filter(None, theirs)
    return NameMask(names, handles)


def _plain(text: str) -> str:
    return folded(text).translate(_AS_TYPED)


def _forms_of_name(name: str) -> Iterator[str]:
    """The whole name in either order, with and without spaces, and each part of it."""
    parts = re.findall(r"[^\s,.()\"“”・·]+", name)
    for whole in (parts, parts[-1:] + parts[:-1], parts[:1] + parts[1:][-1:]):
        yield from (" ".join(whole), "".join(whole))
    for part in filterfalse(str.isdigit, parts):
        pieces = re.split("[-'’]", part)
        yield from (part, *part.split("-"), "".join(pieces), *pieces)
        if _FAMILY_AND_GIVEN_NAME.fullmatch(part):
            yield part[1:]


def _forms_of_handle(handle: str) -> Iterator[str]:
    """A username or address, and the names that one like awa.diallo spells out."""
    handle = handle.partition("@")[0]
    yield handle
    if len(parts := re.split("[._-]", handle)) > 1:
        yield from (word for part in parts if len(word := part.rstrip("0123456789")) > 2)


def _ordinary_words() -> set[str]:
    # Translators: words of your language that are also names. "Hide names" leaves them when they are in lower case.
    words = _(
        "an are art as ash autumn baker ban bank banks bar bean best bill black blessing blue bond brown buy can case "
        "cash chance chase child comfort cook cross dawn day deal do drew early earn faith fall farmer field fields "
        "fish fisher ford frank free gift go good grace grant gray green grey guy ha hall hand hang hard he high hill "
        "him hope house hung hunt hunter in is joy just key king lake land lane law little long lose love low luck "
        "lucky major man many mark max may me mercy miles min moon more my net new no noon on or page park patience "
        "peace penny plan poor power price rain ran reason rice rich river rose run said say sharp short sky small so "
        "son song soon spring stone story strong student summer sun test than that the thin to too top van wait ward "
        "water we weeks well wells west white will win winter wise wood woods year you young"
    )
    return set(words.split())
