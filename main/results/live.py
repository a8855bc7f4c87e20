"""Where each student has got to, in the game that they played last."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from main.results.attempts import Attempt, Record

_GRAVITY = {"critical": 2, "warning": 1}


class Standing(NamedTuple):
    record: Record
    game: Attempt


class Order(NamedTuple):
    label: object
    key: Callable[[Attempt], float]


def _gravity(game: Attempt) -> int:
    """How badly the game is going, for sorting. A finished game counts as 0."""
    return 0 if game.ending else _GRAVITY.get(game.trouble_severity, 0)


ORDERS = {
    "name": Order(_("Name"), lambda game: 0),
    "trouble": Order(_("Trouble first"), lambda game: -_gravity(game)),
    "progress": Order(_("Furthest behind"), lambda game: float("inf") if game.ending else game.rounds),
    "score": Order(_("Highest score"), lambda game: -game.score),
}


@dataclass(frozen=True)
class Progress:
    standings: list[Standing]
    not_started: list[Record]

    @property
    def finished(self) -> int:
        return sum(bool(game.ending) for _record, game in self.standings)

    @property
    def playing(self) -> int:
        return len(self.standings) - self.finished

    @property
    def in_trouble(self) -> int:
        return sum(bool(_gravity(game)) for _record, game in self.standings)


def progress_of(records: list[Record], order: str) -> Progress:
    standings = [
        Standing(record, max(record.attempts, key=lambda one: one.last_played)) for record in records if record.attempts
    ]
    standings.sort(key=lambda standing: ORDERS[order].key(standing.game))
    return Progress(standings, [record for record in records if not record.attempts])
