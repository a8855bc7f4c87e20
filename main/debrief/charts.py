"""The charts that a debrief and a comparison show."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlencode

from django.http import QueryDict
from django.utils.translation import gettext as _

from engine.charts.lines import LineChart
from main.charts.drawing import Drawing, draw
from main.charts.graph import graph_of
from main.charts.graph_data import Path
from main.charts.graph_layout import lay_out
from main.configurations.rules import Rules
from main.debrief.paths import Point, declared_series, key_figures, paths_chart
from main.debrief.story import Row
from main.debrief.yardstick import Yardstick
from main.models import Game

MOST_CHARTS = 2


class Chart(NamedTuple):
    title: str
    query: str
    """Of the same graph on the Graphs page."""
    drawing: Drawing


def game_charts(paths: list[Path], rules: Rules, has_bots: bool = False) -> list[Chart]:
    """The engine's first presets, or else single series. Two paths at once are clearer on single series."""
    figures, latest = key_figures(rules), paths[0].values[max(paths[0].values)]
    presets = [{"preset": preset.key} for preset in rules.engine.presets]
    singles = figures or [variable for name, variable in declared_series(rules).items() if name in latest]
    plain = [{"y": variable.name} for variable in singles]
    usual = plain if (len(paths) > 1 and figures) or not presets else presets
    queries: list[Mapping[str, Sequence[str]]] = [*_of_the_table(paths[0].game, rules, latest, has_bots), *usual]
    graphs = [graph_of(paths, rules, QueryDict(urlencode(query, doseq=True))) for query in queries[:MOST_CHARTS]]
    # The page already names the game.
    return [Chart(one.title, one.query(), draw(replace(lay_out(one), title=""))) for one in graphs if not one.faults]


def _of_the_table(game: Game, rules: Rules, series: Collection[str], has_bots: bool) -> list[dict[str, list[str]]]:
    """What all the seats share, such as the lake, above what this seat took. The seat's view must have both."""
    engine = rules.engine
    is_shared = game.match.seats.count() > 1 if game.match else has_bots and engine.is_simultaneous
    if not (is_shared and engine.table_figures and engine.conduct):
        return []
    names = [engine.table_figures[0].name, engine.conduct.name]
    return [{"y": names}] if all(name in series for name in names) else []


def yardstick_layout(rules: Rules, rows: list[Row], yardstick: Yardstick, is_narrow: bool = False) -> LineChart:
    """`rows` are the player's."""
    names = [figure.name for figure in key_figures(rules)]
    own = [
        Point(row.rounds, row.score, {name: row.series[name] for name in names if name in row.series}) for row in rows
    ]
    bots = [Point(one.rounds, one.result.score, one.series) for one in yardstick.moments]
    return paths_chart(rules, {_("You"): own, _("The bot"): bots}, is_narrow)
