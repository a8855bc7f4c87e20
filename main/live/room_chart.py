"""The projector's chart: a line for each table, and their mean."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from statistics import fmean

from django.db.models import Avg
from django.utils.translation import gettext as _

from engine.charts.lines import Line, LineChart, Look, Panel
from engine.variables import Variable
from main.live.overview import Overview
from main.models import MatchStep, State

MOST_LINES = 60
TOLD_APART = 7
"""Up to this many tables have a look of their own."""
INK = 5
Series = Mapping[int, Mapping[int, float]]
"""By table and round."""


def room_chart(overview: Overview, figure_name: str = "") -> LineChart | None:
    """None until there is a point to draw. An engine without `table_figures` gets the students' score."""
    figures = overview.engine.table_figures
    figure = next((one for one in figures if one.name == figure_name), figures[0] if figures else None)
    series, changes = _figure_series(overview, figure) if figure else (_scores(overview), [])
    if not series:
        return None
    is_few = len(series) <= TOLD_APART
    colours = [colour for colour in range(TOLD_APART + 1) if colour != INK]
    lines = []
    for at, (table, values) in enumerate(sorted(series.items())[:MOST_LINES]):
        lines.append(_line(_("Table %d") % table, values, Look(colours[at], 1 + at % 3) if is_few else Look(None)))
    legend = [(line.label, line.look) for line in lines] if is_few else [(_("Each table"), Look(None))]
    if len(series) > MOST_LINES:
        legend = [(_("The first %d tables") % MOST_LINES, Look(None))]
    if len(series) > 1:
        slowest = min((match.rounds for match in overview.running if not match.has_failed), default=math.inf)
        lines.append(_line(_("Mean"), _mean(series, up_to=slowest), Look(INK)))
        legend.append((_("Mean"), Look(INK)))
    else:
        lines, legend = [_line(lines[0].label, *series.values(), Look(colours[0]))], []
    title = _("Average score") if figure is None else _(figure.caption)
    if figure and figure.unit_after_caption:
        title += f" ({_(figure.unit)})"
    note = _("An upright line marks a change of rules.") if changes else ""
    # On its whole scale, a lake that dips a little does not look like one that collapses.
    reach = (
        (figure.minimum, figure.maximum) if figure and figure.minimum is not None and figure.maximum is not None else ()
    )
    return LineChart(_(overview.engine.round_name), [Panel(title, lines, legend, reach=reach)], note, dividers=changes)


def _line(label: str, values: Mapping[int, float], look: Look) -> Line:
    rounds = sorted(values)
    return Line(label, rounds, [round(values[at], 2) for at in rounds], look)


def _figure_series(overview: Overview, figure: Variable) -> tuple[Series, list[int]]:
    """Also the rounds after which at least half of the tables met new rules."""
    series: defaultdict[int, dict[int, float]] = defaultdict(dict)
    switched = set()
    steps = MatchStep.objects.filter(match__room=overview.room, is_between_rounds=True).order_by("number")
    for table, rounds, values, switches in steps.values_list("match__number", "rounds", "series", "switches"):
        if figure.name in values:
            series[table][rounds] = values[figure.name]
        if switches and rounds:
            switched.add((table, rounds))
    counts = Counter(rounds for _table, rounds in switched)
    drawn = {rounds for values in series.values() for rounds in values}
    return series, sorted(rounds for rounds, count in counts.items() if 2 * count >= len(series) and rounds in drawn)


def _scores(overview: Overview) -> Series:
    series: defaultdict[int, dict[int, float]] = defaultdict(dict)
    turns = State.objects.filter(game__match__room=overview.room)
    for table, rounds, score in turns.values_list("game__match__number", "rounds").annotate(Avg("score")):
        series[table][rounds] = score
    return series


def _mean(series: Series, up_to: float) -> dict[int, float]:
    """Of the rounds that at least half of the tables have, so that a few quick or lasting ones do not speak for all."""
    by_round = defaultdict(list)
    for values in series.values():
        for rounds, value in values.items():
            if rounds <= up_to:
                by_round[rounds].append(value)
    return {rounds: fmean(values) for rounds, values in by_round.items() if 2 * len(values) >= len(series)}
