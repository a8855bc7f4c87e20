"""Keeping students' names off a projector."""

import re
from collections.abc import Collection

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from main.people.students import folded
from main.results.cohort import Cohort

_WORD = re.compile(r"[\w.+-]{1,64}@[\w.-]+\w|\w+")


class UnnamedCohort(Cohort):
    """Its links keep names hidden, so that going from the debrief to the reflections shows none."""

    @property
    def query(self) -> str:
        return f"{super().query}&names=hidden"


class NameMask:
    """Hides a class's names in what its students wrote. It cannot know nicknames."""

    def __init__(self, students: Collection[User]) -> None:
        self.names = {word for student in students for word in _name_words(student)}
        self.handles = {folded(student.username) for student in students} - self.names

    def apply(self, text: str, author: User) -> str:
        """A classmate's name counts only with a capital, so that a Will in the class does not hide every "will"."""
        always = _name_words(author) | {folded(author.username)}

        def masked(match: re.Match[str]) -> str:
            word = folded(match[0])
            is_name = word in always or word in self.handles or (word in self.names and not match[0].islower())
            return _("[name]") if is_name or "@" in word else match[0]

        return _WORD.sub(masked, text)


def _name_words(user: User) -> set[str]:
    return {word for word in _WORD.findall(folded(user.get_full_name())) if len(word) > 1 and not word.isdigit()}
