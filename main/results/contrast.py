"""How the best third of a class decided, beside the rest. It reads the stored moves through their declarations."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from operator import itemgetter
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from engine.contract import Decisions, Engine
from engine.text import gettext_noop, words
from engine.variables import Variable
from main.models import State
from main.presentation import presenter_for
from main.results.entries import Entry, remembered

FEWEST_STUDENTS = 6

_SHARE, _TIMES = gettext_noop("% of turns"), gettext_noop("in 100 turns")

Habit = tuple[tuple[str, ...], str]
"""The parts of a label, and a unit. They are translated when shown, and not for each student."""


class Difference(NamedTuple):
    label: str
    unit: str
    best: float
    rest: float
    lean: float
    """Cliff's delta, from −1 to 1. It goes by rank, so units and one huge value do not sway it."""


def best_third(entries: Sequence[Entry]) -> int:
    """How many of the ranked entries are in the best third. One that ties with an entry below it is left out."""
    if len(entries) < FEWEST_STUDENTS:
        return 0
    bar = entries[round(len(entries) / 3)].score
    return sum(entry.score > bar for entry in entries)


def differences(engine: Engine, entries: Sequence[Entry], last_round: int | None) -> list[Difference]:
    """The clearest first. Each student weighs the same, however many turns they played."""
    size = best_third(entries)
    if not size:
        return []
    habits = remembered(entries, ("habits", last_round), lambda: _habits(engine, entries, last_round))
    found = []
    for habit in {habit: None for student in habits for habit in student}:
        best, rest = ([one[habit] for one in group if habit in one] for group in (habits[:size], habits[size:]))
        speaks_for_both = 2 * len(best) > size and 2 * len(rest) > len(entries) - size
        if speaks_for_both and len({*best, *rest}) > 1:
            label, unit = ": ".join(map(_, habit[0])), habit[1]
            found.append(Difference(label, unit, fmean(best), fmean(rest), lean(best, rest)))
    return sorted(found, key=lambda difference: -abs(difference.lean))


def lean(best: Sequence[float], rest: Sequence[float]) -> float:
    """Of all pairs of one from each: the share in which the best's value is greater, less that in which it is less."""
    ordered = sorted(rest)
    balance = sum(bisect_left(ordered, value) - (len(ordered) - bisect_right(ordered, value)) for value in best)
    return balance / (len(best) * len(rest))


def _habits(engine: Engine, entries: Sequence[Entry], last_round: int | None) -> list[dict[Habit, float]]:
    seats = {entry.pk: entry.seat for entry in entries}
    turns = State.objects.filter(game__in=list(seats), turn__gt=0).order_by("game", "turn")
    if last_round:
        turns = turns.filter(rounds__lte=last_round)
    declared = [variable for variable in engine.variables if variable.name in engine.decisions]
    naming = presenter_for(engine).naming_decisions
    habits: dict[int, dict[Habit, float]] = {pk: {} for pk in seats}
    for pk, rows in groupby(turns.values_list("game", "rounds", Cast("moves", TextField())).iterator(), itemgetter(0)):
        texts = []
        for _pk, rounds, text in rows:
            texts.append(text)
            if rounds == last_round:
                break  # The turns that follow are in the next round.
        # A game's turns repeat the same keys, so parsing them together is quicker.
        moves = chain.from_iterable(json.loads(f"[{','.join(texts)}]"))
        own: list[Decisions] = [
            move["decisions"] for move in moves if move["seat"] == seats[pk] and move.get("by") != "stand-in"
        ]
        for variable in declared:
            given = [decisions[variable.name] for decisions in own if variable.name in decisions]
            if given:
                has_names = variable.name in naming
                habits[pk].update(_measures(variable, (variable.caption,), given, len(given), _SHARE, has_names))
    # Whoever never named a thing that another did, chose it 0 times.
    lists = {variable.caption for variable in declared if variable.name in naming}
    named = {
        habit: 0.0
        for own_habits in habits.values()
        for habit in own_habits
        if habit[0][0] in lists and habit[1] == _TIMES
    }
    return [named | one for one in habits.values()]


def _measures(
    variable: Variable, label: tuple[str, ...], values: list[Any], turns: int, rate: str, has_names: bool
) -> Iterator[tuple[Habit, float]]:
    """A mean for a number, and a rate for a yes or a choice. Free text is never read."""
    if variable.type == "bool":
        yield (label, rate), 100 * sum(values) / turns
    elif variable.choices or (has_names and variable.type == "str"):
        for choice in variable.choices or dict.fromkeys(values):
            yield ((*label, words(str(choice))), rate), 100 * values.count(choice) / turns
    elif variable.type in ("int", "float") and values:
        yield (label, variable.unit), fmean(values)
    elif variable.listof:
        items = list(chain.from_iterable(values))
        yield (label, _TIMES), 100 * len(items) / turns
        yield from _measures(variable.listof, label, items, turns, _TIMES, has_names)
    else:
        for part in variable.attributes:
            given = [value[part.name] for value in values if part.name in value]
            is_choice = part.choices or (has_names and part.type == "str")
            yield from _measures(part, label if is_choice else (*label, part.caption), given, turns, rate, has_names)
