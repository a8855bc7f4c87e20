"""The projector's chart: a line for each table, and their mean."""

import math

from django.utils.translation import gettext as _

from engine.charts.lines import LineChart
from main.live.overview import Overview
from main.live.table_lines import MEAN_SCORE, history_of, mean_scores, tables_panel


def room_chart(overview: Overview, figure_name: str = "") -> LineChart | None:
    """None until there is a point to draw."""
    figures, history = overview.charts, history_of(overview.room)
    figure = next((one for one in figures if one.name == figure_name), figures[0])
    if not (series := mean_scores(overview.room) if figure is MEAN_SCORE else history.figures.get(figure.name)):
        return None
    slowest = min((match.rounds for match in overview.running if not match.has_failed), default=math.inf)
    changes = [at for at in history.dividers(series) if any(at in values for values in series.values())]
    note = _("An upright line marks a change of rules.") if changes else ""
    panel = tables_panel(overview.room, figure, series, slowest, {})
    return LineChart(_(overview.engine.round_name), [panel], note, dividers=changes)
