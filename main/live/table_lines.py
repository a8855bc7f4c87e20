"""A figure of each of a room's tables, round by round, and its lines in a chart."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import Avg
from django.utils.translation import gettext as _

from engine.charts.lines import Line, Look, Panel
from engine.text import gettext_noop, listed
from engine.variables import Variable
from main.charts.figures import SCORE
from main.configurations.rules import rules_of
from main.live.switches import label_of
from main.models import MatchStep, Room, State

MOST_LINES = 60
INK = 5
TABLE_COLOURS, EXTREME_COLOURS = (1, 3, 4, 6, 7), (2, 0)
"""The debrief draws the bots' extremes in green and red."""
COLOURS = (*TABLE_COLOURS, *EXTREME_COLOURS)
"""Up to this many tables have a look of their own. In this order, a table keeps its colour in the debrief."""
MEAN_SCORE = Variable(SCORE, "float", gettext_noop("Points earned so far"), unit="points")
Series = Mapping[int, Mapping[int, float]]
"""By table and round."""
Changes = Mapping[int, Mapping[int, Mapping[str, Any]]]
"""The switches that changed, by table and by the number of rounds that it had played."""


class History(NamedTuple):
    figures: Mapping[str, Series]
    switched: Changes
    """By the instructor."""
    changes: Changes
    """Those, and the ones that the starting state had scheduled."""

    def dividers(self, series: Series) -> list[int]:
        """The rounds of the series after which at least half of the tables met new rules."""
        counts = Counter(rounds for changes in self.changes.values() for rounds in changes if rounds)
        drawn = {rounds for values in series.values() for rounds in values}
        return sorted(rounds for rounds in drawn if 2 * counts[rounds] >= len(series))


def history_of(room: Room) -> History:
    figures: defaultdict[str, defaultdict[int, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
    changes: defaultdict[int, dict[int, dict[str, Any]]] = defaultdict(dict)
    steps = MatchStep.objects.filter(match__room=room, is_between_rounds=True).order_by("number")
    for table, rounds, values, switches in steps.values_list("match__number", "rounds", "series", "switches"):
        for name, value in values.items():
            figures[name][table][rounds] = value
        if switches:
            changes[table].setdefault(rounds, {}).update(switches)
    series = {name: dict(series) for name, series in figures.items()}
    return History(series, dict(changes), _with_scheduled(room, changes))


def _with_scheduled(room: Room, switched: Changes) -> Changes:
    engine = rules_of(room.rulebook_id).engine
    changes = {table: dict(by_round) for table, by_round in switched.items()}
    if not engine.delayed_switches(room.start):
        return changes
    firsts = MatchStep.objects.filter(match__room=room, number=0)
    for table, played, begun_from in firsts.values_list("match__number", "match__rounds", "begun_from"):
        start = begun_from or room.start
        for name, delay in engine.delayed_switches(start).items():
            is_overruled = any(at <= delay.rounds and name in made for at, made in switched.get(table, {}).items())
            if delay.rounds <= played and not is_overruled:
                theirs = changes.setdefault(table, {})
                theirs[delay.rounds] = {**theirs.get(delay.rounds, {}), name: start["coefficients"][name]}
    return changes


def mean_scores(room: Room) -> Series:
    """Of each table's students."""
    series: defaultdict[int, dict[int, float]] = defaultdict(dict)
    turns = State.objects.filter(game__match__room=room)
    for table, rounds, score in turns.values_list("game__match__number", "rounds").annotate(Avg("score")):
        series[table][rounds] = score
    return dict(series)


def table_label(room: Room, number: int) -> str:
    """A table of one is called by its player."""
    return (_("Player %d") if room.table_size == 1 else _("Table %d")) % number


def tables_panel(
    room: Room,
    figure: Variable,
    series: Series,
    slowest: float,
    names: Mapping[int, list[str]],
    colours: Collection[int] = COLOURS,
) -> Panel:
    """A line for each table, and their mean as far as the `slowest` has played. More than `colours` all look alike."""
    title, reach = label_of(figure), reach_of(figure)
    is_few = len(series) <= len(colours)
    looks = [Look(colour, 1 + at % 3) for at, colour in enumerate(colours)] if is_few else [Look(None)] * MOST_LINES
    lines = [
        line_of(table_label(room, table) + (f": {listed(names[table])}" if names.get(table) else ""), values, look)
        for (table, values), look in zip(sorted(series.items()), looks, strict=False)
    ]
    if len(series) == 1:
        return Panel(
            title, [line_of(lines[0].label, next(iter(series.values())), Look(next(iter(colours), INK)))], reach=reach
        )
    is_alone = room.table_size == 1
    if is_few:
        legend = [(line.label, line.look) for line in lines]
    elif len(series) <= MOST_LINES:
        legend = [(_("Each player") if is_alone else _("Each table"), Look(None))]
    else:
        legend = [((_("The first %d players") if is_alone else _("The first %d tables")) % MOST_LINES, Look(None))]
    mean = line_of(_("Mean"), mean_by_round(series.values(), slowest), Look(INK))
    return Panel(title, [*lines, mean], [*legend, (mean.label, mean.look)], reach=reach)


def reach_of(figure: Variable) -> tuple[float, ...]:
    """On its whole scale, a lake that dips a little does not look like one that collapses."""
    return () if figure.minimum is None or figure.maximum is None else (figure.minimum, figure.maximum)


def line_of(label: str, values: Mapping[int, float], look: Look) -> Line:
    rounds = sorted(values)
    return Line(label, rounds, [round(values[at], 2) for at in rounds], look)


def mean_by_round(tables: Collection[Mapping[int, float]], up_to: float = math.inf) -> dict[int, float]:
    """Of the rounds that at least half of the tables have played, so that one quick table does not speak for all."""
    by_round = defaultdict(list)
    for values in tables:
        for rounds, value in values.items():
            by_round[rounds].append(value)
    return {
        rounds: fmean(values)
        for rounds, values in by_round.items()
        if rounds <= up_to and 2 * len(values) >= len(tables)
    }
