"""A sweep's figure: the outcome under each treatment, its difference from the first, and each series by round."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.charts.crowds import short
from engine.charts.style import COLOURS, DASHES, INK, house_style
from engine.lab.design import Design
from engine.lab.estimates import Estimate, TreatmentResult
from engine.lab.figures import titled
from engine.lab.series import units_of
from engine.text import shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MARKERS = "osD^vP*X"
FEWEST_GAMES = 10
MOST_LINES = 6
"""With more treatments, only so many are picked out by round, from the first to the last. The rest are faint."""


@house_style()
def draw_sweep(title: str, design: Design, treatments: Sequence[TreatmentResult]) -> "Figure":
    curves = _curves(treatments)
    heights = {}
    if design.swept:
        heights["outcome"] = 3.6 + 0.3 * (len(curves) // 2) if curves else 1.4 + 0.28 * len(treatments)
    if design.series:
        heights["rounds"] = 2.7 * -(-len(design.series) // 2) + (0.9 if design.swept else 0.2)
    figure = titled(title, sum(heights.values()))
    split = figure.subfigures(len(heights), squeeze=False, height_ratios=list(heights.values()))
    parts = dict(zip(heights, split[:, 0], strict=True))
    if design.swept:
        _draw_outcome(parts["outcome"], design, treatments, curves)
    if design.series:
        _draw_rounds(parts["rounds"], design, treatments)
    return figure


def _curves(treatments: Sequence[TreatmentResult]) -> dict[str, list[tuple[float, TreatmentResult]]]:
    """A curve along the first swept number for each combination of the rest. Empty if that would not be readable."""
    curves: dict[str, list[tuple[float, TreatmentResult]]] = {}
    if along := _swept_number(treatments):
        for one in sorted(treatments, key=lambda one: one.values[along]):
            rest = ", ".join(
                f"{name}={cell}" for name, cell in zip(one.values, one.cells, strict=True) if name != along
            )
            curves.setdefault(rest, []).append((one.values[along], one))
    return curves if len(curves) <= len(COLOURS) else {}


def _swept_number(treatments: Sequence[TreatmentResult]) -> str | None:
    for name in treatments[0].values:
        values = [one.values[name] for one in treatments]
        if all(type(value) in (int, float) for value in values) and len(set(values)) > 2:
            return name
    return None


def _draw_outcome(
    part: Any,
    design: Design,
    treatments: Sequence[TreatmentResult],
    curves: dict[str, list[tuple[float, TreatmentResult]]],
) -> None:
    outcome = design.measures[0]
    left, right = part.subplots(1, 2, sharey=not curves)
    unit = "percentage points" if outcome.kind == "ending" else _unit(design, outcome.name)
    left.set_title(textwrap.fill(outcome.label, 36 if curves else 26))
    right.set_title("Difference from the first")
    for axes, of, its_unit in (
        (left, TreatmentResult.estimate, "% of games" if outcome.kind == "ending" else unit),
        (right, TreatmentResult.difference, unit),
    ):
        label = f"{its_unit or 'Mean'}, with 95% intervals"
        for at, (name, points) in enumerate(curves.items()):
            mean, low, high = _arrays([of(one) for _x, one in points], outcome.scale)
            along, colour = [x for x, _one in points], COLOURS[at]
            if axes is right:
                mean[[one is treatments[0] for _x, one in points]] = 0
            look = {"color": colour, "ls": DASHES[at % len(DASHES)], "marker": MARKERS[at], "markersize": 4}
            axes.plot(along, mean, label=shortened(name, 45), **look)
            axes.vlines(along, low, high, color=colour, alpha=0.6)
        if curves:
            swept = _swept_number(treatments) or ""
            swept_unit = _unit(design, swept)
            axes.set(xlabel=f"{swept} ({swept_unit})" if swept_unit else swept, ylabel=label)
            _plain_numbers(axes, "xy" if swept_unit else "y")
        else:
            mean, low, high = _arrays(list(map(of, treatments)), outcome.scale)
            axes.plot(mean, range(len(treatments)), "o", color=COLOURS[0])
            axes.hlines(range(len(treatments)), low, high, color=COLOURS[0])
            axes.set_yticks(range(len(treatments)), [_name(one) for one in treatments])
            axes.set(xlabel=label, ylim=(len(treatments) - 0.4, -0.6))
            _plain_numbers(axes, "x")
        axes.xaxis.get_major_locator().set_params(nbins=5)
    (right.axhline if curves else right.axvline)(0, color=INK, linewidth=0.8)
    if len(curves) > 1:
        part.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=2)


def _draw_rounds(part: Any, design: Design, treatments: Sequence[TreatmentResult]) -> None:
    engine, columns = design.treatments[0].plan.kit.engine, min(2, len(design.series))
    picked = np.unique(np.linspace(0, len(treatments) - 1, MOST_LINES).round().astype(int)).tolist()
    lines = {}
    for number, name in enumerate(design.series, 1):
        axes = part.add_subplot(-(-len(design.series) // columns), columns, number)
        for at, treatment in enumerate(treatments):
            rounds = _rounds_shown(treatment, name)
            mean, low, high = _arrays(list(rounds.values()))
            if at not in picked:
                axes.plot(list(rounds), mean, color=INK, alpha=0.15, linewidth=0.6)
                continue
            colour, dashes = COLOURS[picked.index(at)], DASHES[picked.index(at) % len(DASHES)]
            marker = "." if len(rounds) == 1 else ""
            (lines[at],) = axes.plot(list(rounds), mean, color=colour, ls=dashes, marker=marker, zorder=3)
            axes.fill_between(list(rounds), low, high, color=colour, alpha=0.12, linewidth=0)
        axes.set(title=f"{shortened(name, 30)}, mean", xlabel=engine.round_name, ylabel=_unit(design, name))
        axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
        _plain_numbers(axes, "y")
    if design.swept:
        names = [_name(treatments[at]) for at in lines]
        part.legend(lines.values(), names, loc="outside lower center", ncols=3 if max(map(len, names)) < 26 else 2)


def _rounds_shown(treatment: TreatmentResult, series: str) -> dict[int, Estimate]:
    """Without rounds that few games reached, whose intervals would dwarf the line."""
    rounds = {number: estimate for number, (estimate, _difference) in treatment.by_round(series).items()}
    fewest = min(FEWEST_GAMES, max((estimate.games for estimate in rounds.values()), default=0) / 2)
    return {number: estimate for number, estimate in rounds.items() if estimate.games >= fewest}


def _arrays(estimates: Sequence[Estimate], scale: int = 1) -> Any:
    """The means, and the lower and upper ends of their intervals. NaN is not drawn."""
    return np.array([one.numbers(scale) for one in estimates], np.float64).reshape(-1, 3).T


def _name(treatment: TreatmentResult) -> str:
    return shortened(treatment.heading().removeprefix("state=").removeprefix("scenario="), 40)


def _unit(design: Design, name: str) -> str:
    return units_of(design.treatments[0].plan.kit.engine).get(name.partition("/")[0].rpartition(".")[2], "")


def _plain_numbers(axes: "Axes", which: str) -> None:
    for axis in (axes.xaxis, axes.yaxis):
        if axis.axis_name in which:
            axis.set_major_formatter(
                lambda value, _position: short(value) if abs(value) >= 1e6 else f"{round(value, 9):z,.9g}"
            )
