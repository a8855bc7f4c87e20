"""A chart of several players' paths through a game: the score, and the engine's key series."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from engine.charts.lines import Line, LineChart, Look, Panel
from engine.variables import Variable
from main.presentation import presenter_for
from main.rules import Rules


class Point(NamedTuple):
    rounds: int
    score: float
    series: Mapping[str, float]


def declared_series(rules: Rules) -> dict[str, Variable]:
    variables = rules.state_shape.attributes_by_name["variables"].attributes
    return {variable.name: variable for variable in (*variables, *rules.engine.derived)}


def key_figures(rules: Rules) -> list[Variable]:
    declared = declared_series(rules)
    return [declared[name] for name in presenter_for(rules.engine).key_series if name in declared]


def with_unit(variable: Variable) -> str:
    label = _(variable.label or variable.name)
    return f"{label} ({_(variable.unit)})" if variable.unit and variable.unit not in label.lower() else label


def look_of(position: int) -> Look:
    return Look(position, position, position)


def paths_chart(rules: Rules, paths: Mapping[str, Sequence[Point]], is_narrow: bool) -> LineChart:
    # A round of many turns is shown as its first turn found it, and the game's end as it was left.
    ends = {
        name: list(({point.rounds: point for point in path[::-1]} | {path[-1].rounds: path[-1]}).values())[::-1]
        for name, path in paths.items()
    }

    def panel(title: str, series: str | None) -> Panel:
        lines = []
        for at, (name, points) in enumerate(ends.items()):
            values = [point.series.get(series) if series else point.score for point in points]
            lines.append(Line(name, [point.rounds for point in points], values, look_of(at)))
        return Panel(title, lines)

    panels = [panel(_("Score (points)"), None), *(panel(with_unit(one), one.name) for one in key_figures(rules))]
    legend = [(name, look_of(at)) for at, name in enumerate(paths)]
    return LineChart(_(rules.engine.round_name), panels, legend=legend, is_narrow=is_narrow)
