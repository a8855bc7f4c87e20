"""Where each student has got to, in the game that they played last."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from main.models.courses import students_of
from main.results.attempts import Attempt, Record
from main.results.cohort import Cohort, Subject, key_of, keys_played

RECENTLY = timedelta(minutes=30)
_GRAVITY = {"critical": 2, "warning": 1}


class Standing(NamedTuple):
    record: Record
    game: Attempt
    is_cut_off: bool
    """It is unfinished, and can no longer be played."""

    @property
    def gravity(self) -> int:
        """How badly the game is going, for sorting. One that has stopped counts as 0."""
        return 0 if self.game.ending or self.is_cut_off else _GRAVITY.get(self.game.trouble_severity, 0)


class Elsewhere(NamedTuple):
    subject: Subject
    key: str
    last_played: datetime
    students: int


class Order(NamedTuple):
    label: object
    key: Callable[[Standing], float]


ORDERS = {
    "name": Order(_("Name"), lambda one: 0),
    "trouble": Order(_("Trouble first"), lambda one: -one.gravity),
    "progress": Order(_("Furthest behind"), lambda one: float("inf") if one.game.ending else one.game.rounds),
    "score": Order(_("Highest score"), lambda one: -one.game.score),
}


@dataclass(frozen=True)
class Progress:
    standings: list[Standing]
    not_started: list[Record]
    excused: list[Record]
    """Of those who have no game."""

    @property
    def finished(self) -> int:
        return sum(bool(one.game.ending) for one in self.standings)

    @property
    def cut_off(self) -> int:
        return sum(one.is_cut_off for one in self.standings)

    @property
    def playing(self) -> int:
        return len(self.standings) - self.finished - self.cut_off

    @property
    def in_trouble(self) -> int:
        return sum(bool(one.gravity) for one in self.standings)


def progress_of(records: list[Record], order: str, has_ended: bool = False) -> Progress:
    """`has_ended` stops every game, as when its room has ended or its course is archived."""
    now, standings = timezone.now(), []
    for record in (one for one in records if one.attempts):
        game = max(record.attempts, key=lambda one: one.last_played)
        has_closed = has_ended or (game.closes is not None and game.closes <= now)
        standings.append(Standing(record, game, has_closed and not game.ending))
    absent = [record for record in records if not (record.attempts or record.terms.is_left_out)]
    return Progress(
        sorted(standings, key=ORDERS[order].key),
        [record for record in absent if not record.terms.is_excused],
        [record for record in absent if record.terms.is_excused],
    )


def played_elsewhere(cohort: Cohort, only_recently: bool) -> list[Elsewhere]:
    """What else these students have played, the latest first."""
    games = cohort.games_of_any_subject().filter(player__in=students_of(cohort.course))
    if only_recently:
        games = games.filter(last_played__gte=timezone.now() - RECENTLY)
    played = keys_played(games.exclude(pk__in=cohort.games_of_anyone()))
    others = {key_of(one): one for one in cohort.subjects if one != cohort.subject}
    found = [Elsewhere(subject, key, *played[key]) for key, subject in others.items() if key in played]
    return sorted(found, key=lambda one: one.last_played, reverse=True)
