"""A test-play's charts, drawn from its result when a page asks for them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from engine.charts.crowds import short
from engine.charts.lines import Line, LineChart, Panel, draw_lines
from engine.charts.style import COLOURS, INK, new_figure
from engine.lab.difficulty import LEVELS
from main.configurations.rules import rules_of
from main.debrief.paths import Point, look_of, paths_chart, with_unit
from main.models import Job
from main.playtests.forms import exact, sweepable
from main.playtests.games import moments_of
from main.playtests.verdict import bot_name, hoped_for
from main.presentation import presenter_for

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def levels_of(job: Job) -> list[str]:
    """From the weakest. A database need not keep the order of a JSON object."""
    return [level for level in (*LEVELS, "champion") if level in job.result.get("bots", ())]


def paths(job: Job, is_narrow: bool) -> "Figure":
    typical = {}
    for level in levels_of(job):
        moments = moments_of(job, level, job.result["bots"][level]["examples"]["typical"])
        typical[bot_name(level)] = [Point(one.rounds, one.result.score, one.series) for one, _table in moments]
    return draw_lines(paths_chart(rules_of(job.parameters["rulebook"]), typical, is_narrow))


def scores(job: Job, is_narrow: bool) -> "Figure":
    """Each bot has its own scale, unless scores have a limit: the strong one may score thousands of times as much."""
    levels = levels_of(job)
    one_scale = bool(presenter_for(rules_of(job.parameters["rulebook"]).engine).scoring.pace)
    figure = new_figure(3.8 if is_narrow else 6, 0.4 + len(levels))
    for at, (level, axes) in enumerate(zip(levels, figure.subplots(len(levels), sharex=one_scale), strict=True)):
        _least, low, lower, median, upper, high, _most = job.result["bots"][level]["scores"]
        axes.plot([low, high], [0, 0], color=INK, marker="|", markersize=10, zorder=1)
        axes.barh(0, upper - lower, 1, lower, color=COLOURS[at])[0].sticky_edges.x.clear()
        axes.plot(median, 0, "D", color="white", markeredgecolor=INK, markersize=8)
        axes.set(title=bot_name(level), yticks=[], ylim=(-1, 1))
        axes.spines["left"].set_visible(False)
        axes.xaxis.get_major_locator().set_params(nbins=4 if is_narrow else 8)
        axes.xaxis.set_major_formatter(lambda value, _position: short(value))
    axes.set_xlabel(_("Score (points)"))
    return figure


def curve(job: Job, is_narrow: bool) -> "Figure":
    given, rows = job.parameters, job.result["rows"]
    rules = rules_of(given["rulebook"])

    def panel(title: str, figure: str, scale: int = 1) -> Panel:
        values = {level: [scale * row[level][figure] for row in rows] for level in LEVELS}
        return Panel(title, [Line(one, given["values"], values[one], look_of(at)) for at, one in enumerate(LEVELS)])

    now = given["start"]["coefficients"][given["coefficient"]]
    swept = sweepable(rules)[given["coefficient"]]
    chart = LineChart(
        with_unit(swept),
        [
            panel(_("%s (%% of games)") % hoped_for(rules.engine), "hoped_for", 100),
            panel(_("Median score (points)"), "median_score"),
        ],
        legend=[(bot_name(level), look_of(at)) for at, level in enumerate(LEVELS)],
        dividers=[now] if given["values"][0] <= now <= given["values"][-1] else [],
        is_narrow=is_narrow,
    )
    figure = draw_lines(chart)
    if not swept.unit:
        for axes in figure.axes:
            axes.xaxis.set_major_formatter(lambda value, _position: exact(round(value, 9) + 0, swept))
    return figure


def charts_of(job: Job) -> dict[str, Callable[[Job, bool], "Figure"]]:
    if "rows" in job.result:
        return {"curve": curve}
    return {"paths": paths, "scores": scores} if "bots" in job.result else {}
