"""Each student's attempts at an assignment, from the games' summary columns alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol, TypeVar

from django.db.models import IntegerField
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from main.models.assignments import Terms
from main.naming import display_name, name_from
from main.results.cohort import Cohort

OWN_MOVES = Coalesce("place__own_moves", "turn", output_field=IntegerField())
"""Of a Game. In a live one, a stand-in's moves are not the student's."""
NO_TERMS = Terms()


class Attempt(NamedTuple):
    """Some of a Game's columns. A class of these loads several times faster than one of models."""

    pk: int
    attempt: int
    start_digest: str
    turn: int
    rounds: int
    length: int | None
    score: float
    ending: str
    trouble: str
    trouble_severity: str
    is_removed: bool
    last_played: datetime
    own_moves: int
    closes: datetime | None
    starting_state_id: int | None


@dataclass(frozen=True)
class Record:
    student_id: int
    name: str
    username: str
    section: str
    attempts: list[Attempt]
    """In the order that they were begun."""
    terms: Terms = NO_TERMS


class Records(NamedTuple):
    students: list[Record]
    """Everyone in the cohort, whether they have played or not."""
    former_students: list[Record]
    """Those who played, and are no longer students of the course."""

    @property
    def mixes_versions(self) -> bool:
        """Of any one starting state. Arms differ on purpose."""
        versions = {(one.starting_state_id, one.start_digest) for record in self.students for one in record.attempts}
        return len(versions) > len({state for state, _digest in versions})


def records_of(cohort: Cohort) -> Records:
    attempts = defaultdict(list)
    players = {}
    rows = cohort.games_of_anyone().annotate(own_moves=OWN_MOVES).order_by("attempt", "pk")
    for player, first, last, username, section, *summary in rows.values_list(
        "player", "player__first_name", "player__last_name", "player__username", "section__name", *Attempt._fields
    ):
        attempts[player].append(Attempt(*summary))
        players[player] = (name_from(first, last, username), username, section)
    students = [
        Record(one.pk, display_name(one), one.username, section.name, attempts.pop(one.pk, []), cohort.terms[one.pk])
        for one, section in cohort.students
    ]
    former = [Record(player, *players[player], theirs) for player, theirs in attempts.items()]
    return Records(students, sorted(former, key=lambda record: record.name.casefold()))


class Scored(Protocol):
    @property
    def score(self) -> float: ...


S = TypeVar("S", bound=Scored)


def choose_attempt(which: str, attempts: Sequence[S]) -> S:
    """The "first", "best" or "last" of a student's attempts, given in order. Of equal scores, the earliest is best."""
    return {"first": attempts[0], "best": max(attempts, key=lambda one: one.score), "last": attempts[-1]}[which]


RULES = {
    "participation": _("Participation: full marks for playing, 0 for not"),
    "first": _("The score of the first attempt"),
    "best": _("The score of the best attempt"),
    "last": _("The score of the last attempt"),
}


def grades_by(rule: str, records: list[Record]) -> dict[int, float | None]:
    """By student. A game in which they made no move is passed over, so a stray click on Start costs nobody a grade."""
    played = {record.student_id: [one for one in record.attempts if one.own_moves] for record in records}
    if rule == "participation":
        need_none = {record.student_id for record in records if record.terms.is_excused or record.terms.is_left_out}
        return {student: 1 if attempts else None if student in need_none else 0 for student, attempts in played.items()}
    return {student: choose_attempt(rule, attempts).score if attempts else None for student, attempts in played.items()}
