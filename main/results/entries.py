"""The one game of each student that a debrief uses, and the numbers that it reads from their turns."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, TypeVar, cast

from django.core.cache import cache
from django.db.models import F, FloatField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.charts.crowds import Path
from engine.contract import Engine
from main.charts import graph_data
from main.charts.figures import SCORE, FigureReader, by_round
from main.charts.images import KEPT_FOR_SECONDS
from main.configurations.rules import rules_of
from main.models import Game, State
from main.models.json_field import Searchable
from main.naming import name_from
from main.results.attempts import OWN_MOVES, choose_attempt
from main.results.cohort import Cohort

T = TypeVar("T")

ATTEMPTS = {
    "first": gettext_lazy("First attempt"),
    "best": gettext_lazy("Best attempt"),
    "last": gettext_lazy("Last attempt"),
}


class Entry(NamedTuple):
    name: str
    pk: int
    seat: int
    attempt: int
    turn: int
    rounds: int
    length: int | None
    score: float
    ending: str
    setbacks: dict[str, int]
    start_digest: str
    starting_state_id: int | None = None

    @property
    def ended_early(self) -> bool:
        return bool(self.ending) and (self.length is None or self.rounds < self.length)


def entries_of(cohort: Cohort, attempt: str, hide_names: bool) -> list[Entry]:
    """The highest score first. A game in which the student made no move is passed over."""
    games = cohort.games().alias(own_moves=OWN_MOVES).filter(own_moves__gt=0).order_by("attempt", "pk")
    rows = games.values_list("player__username", "player__first_name", "player__last_name", *Entry._fields[1:])
    by_student = defaultdict(list)
    for username, first, last, *rest in rows:
        by_student[username].append(Entry(name_from(first, last, username), *rest))
    chosen = [choose_attempt(attempt, attempts) for attempts in by_student.values()]
    ranked = sorted(chosen, key=lambda entry: (-entry.score, entry.pk))
    if hide_names:
        return [entry._replace(name=_("Student %d") % place) for place, entry in enumerate(ranked, 1)]
    return ranked


def remembered(entries: Sequence[Entry], what: object, compute: Callable[[], T]) -> T:
    """Turns never change, so what is read from them holds until one of these games moves on."""
    games = [(entry.pk, entry.turn, entry.score) for entry in entries]
    digest = hashlib.sha256(repr((games, what)).encode()).hexdigest()
    return cast(T, cache.get_or_set(f"class/{digest}", compute, KEPT_FOR_SECONDS))


def series_choices(entries: Sequence[Entry]) -> dict[str, dict[str, str]]:
    """Labels by category and name, for the series of the games' first and latest turns. A view may widen at the end."""

    def read() -> dict[str, dict[str, str]]:
        turns = State.objects.filter(game__in=[entry.pk for entry in entries])
        ends = (turns.filter(turn=turn).values_list("series", flat=True) for turn in (0, F("game__turn")))
        stored = {SCORE: 0.0} | {name: value for end in ends for series in end for name, value in series.items()}
        game = Game.objects.get(pk=entries[0].pk)
        catalogue = graph_data.catalogue_of([graph_data.Path(game, values={0: stored})], rules_of(game.rulebook_id))
        choices: dict[str, dict[str, str]] = {catalogue[SCORE].category: {}}
        for series in catalogue.values():
            choices.setdefault(series.category, {})[series.name] = series.heading
        return choices

    return remembered(entries, "choices", read)


def paths_of(engine: Engine, entries: Sequence[Entry], series: str) -> list[Path]:
    """In the entries' order, each as its own graph has it."""

    def read() -> list[Path]:
        value = F("score") if series == SCORE else Cast(KeyTextTransform(series, Searchable("series")), FloatField())
        paths: dict[int, dict[int, float]] = {entry.pk: {} for entry in entries}
        turns = State.objects.filter(game__in=list(paths)).order_by("game", "turn")
        for game, rows in groupby(turns.values_list("game", "rounds", "score", value).iterator(), itemgetter(0)):
            reader = FigureReader(engine)
            figures = by_round(
                reader.read(rounds, score, {} if number is None else {series: number})
                for _game, rounds, score, number in rows
            )
            paths[game] = {at: one.values[series] for at, one in figures.items() if series in one.values}
        return list(paths.values())

    return remembered(entries, ("paths", series), read)
