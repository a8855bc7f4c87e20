"""A chart of several players' paths through a game: the score, and the engine's key series."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from engine.charts.lines import Line, LineChart, Look, Panel
from engine.variables import Variable
from main.charts.figures import SCORE, FigureReader, Figures, by_round
from main.configurations.rules import Rules
from main.presentation import presenter_for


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
    label = _(variable.caption)
    return f"{label} ({_(variable.unit)})" if variable.unit and variable.unit not in label.lower() else label


def look_of(position: int) -> Look:
    return Look(position, position, position)


def paths_chart(rules: Rules, paths: Mapping[str, Sequence[Point]], is_narrow: bool) -> LineChart:
    read = {name: _read(rules, path) for name, path in paths.items()}

    def panel(title: str, series: str) -> Panel:
        lines = [
            Line(name, list(path), [one.values.get(series) for one in path.values()], look_of(at))
            for at, (name, path) in enumerate(read.items())
        ]
        return Panel(title, lines)

    panels = [panel(with_unit(one), one.name) for one in key_figures(rules)]
    if not presenter_for(rules.engine).scoring.pace:
        panels.insert(0, panel(_("Score (points)"), SCORE))
    legend = [(name, look_of(at)) for at, name in enumerate(paths)]
    return LineChart(_(rules.engine.round_name), panels, legend=legend, is_narrow=is_narrow)


def _read(rules: Rules, path: Sequence[Point]) -> dict[int, Figures]:
    reader = FigureReader(rules.engine)
    return by_round(reader.read(*point) for point in path)
