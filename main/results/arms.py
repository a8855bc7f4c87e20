"""The charts that compare an assignment's arms: a randomised trial that the class has run on itself."""

import textwrap
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext as _

from engine.charts import crowds, groups
from engine.lab.statistics import welch_interval
from engine.text import number, shortened
from engine.units import unit_for
from main.charts.figures import SCORE
from main.presentation import presenter_for
from main.results.class_charts import Chart, Debrief, lines_of, unfinished_note

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SMALL_ARM = 15
LONGEST_LABEL = 40


class Difference(NamedTuple):
    """Of two means, with its 95% interval. There is none without two students in each arm and some spread."""

    size: float
    interval: tuple[float, float] | None


def difference(treated: Sequence[float], control: Sequence[float]) -> Difference:
    """Welch's interval lets the arms differ in spread."""
    return Difference(fmean(treated) - fmean(control), welch_interval(treated, control))


def arm_scores(debrief: Debrief) -> Chart:
    scores = [entry.score for entry in debrief.entries]
    return _comparison(debrief, _("The arms compared: score"), _("Score (points)"), scores, "points")


def arm_values(debrief: Debrief) -> Chart:
    latest = [line[max(line)] if line else None for line in lines_of(debrief)]
    title = _("The arms compared: %s, as each game last stood") % debrief.series_label
    return _comparison(debrief, title, debrief.series_label, latest)


def arm_paths(debrief: Debrief) -> Chart:
    lines, round_name = lines_of(debrief), _(debrief.engine.round_name)
    title = _("Paths by arm: %s") % debrief.series_label
    by_arm = [
        (name, [line for entry, line in zip(debrief.entries, lines, strict=True) if entry.starting_state_id == pk])
        for pk, name in debrief.arms.items()
    ]
    spreads = [crowds.spread_by_round(paths) for _name, paths in by_arm]
    if not (rounds := sorted({round_ for spread in spreads for round_ in spread})):
        return Chart(title, _("None of these games has a value for this yet."))
    log = crowds.is_lopsided(value for line in lines for value in line.values())

    def draw(axes: "Axes", narrow: bool) -> None:
        groups.draw_paths(axes, [(shortened(name, LONGEST_LABEL), paths) for name, paths in by_arm], log)
        axes.set(xlabel=round_name, ylabel=textwrap.fill(debrief.series_label, 34))

    def cell(spread: crowds.Spread | None) -> str:
        return f"{number(spread.median)} ({spread.games})" if spread else "–"

    return Chart(
        title,
        _("Each thick line is an arm’s median, and each thin one a student."),
        _("A median counts only the games that got that far, so it can rise when the worst games end.")
        + (f" {_('The scale goes up by powers of ten.')}" if log else ""),
        (round_name, *(_("%s: median (games)") % name for name in debrief.arms.values())),
        [(str(round_), *(cell(spread.get(round_)) for spread in spreads)) for round_ in rounds],
        draw,
    )


def arm_charts(debrief: Debrief) -> dict[str, Callable[[Debrief], Chart]]:
    """By key. None without arms."""
    is_score = debrief.series in (SCORE, presenter_for(debrief.engine).scoring.pace)
    charts = (arm_scores, arm_paths) if is_score else (arm_scores, arm_paths, arm_values)
    return {chart.__name__: chart for chart in charts if debrief.arms}


def _comparison(debrief: Debrief, title: str, label: str, values: Sequence[float | None], unit: str = "") -> Chart:
    """Each arm against the first. `values` are in the entries' order."""
    known = [(one.starting_state_id, value) for one, value in zip(debrief.entries, values, strict=True)]
    arms = [
        (name, [value for arm, value in known if arm == pk and value is not None]) for pk, name in debrief.arms.items()
    ]
    if len(played := [(name, own) for name, own in arms if own]) < 2:
        return Chart(title, _("The comparison appears once students of two arms have played a turn."))
    (first, control), *others = played
    differences = [(name, own, difference(own, control)) for name, own in others]

    def draw(axes: "Axes", narrow: bool) -> None:
        groups.draw_dots(axes, played, _("mean %s"), 12 if narrow else 24)
        axes.set_xlabel(textwrap.fill(label, 34))

    notes = [
        _("Each dot is a student. Students were dealt at random, so a difference comes from the arm or from chance."),
        _("Intervals made like this one hold the true difference in about 95 classes out of 100."),
        _(
            "With fewer than %d students in an arm, only a large effect can show, and one unusual game can move the "
            "mean. Take the interval as rough."
        )
        % SMALL_ARM
        if min(len(own) for _name, own in played) < SMALL_ARM
        else "",
        _("The more arms are compared, the likelier it is that one differs by chance.") if len(others) > 1 else "",
        unfinished_note(debrief),
    ]
    return Chart(
        title,
        " ".join(_finding(name, first, found, unit) for name, _own, found in differences),
        " ".join(filter(None, notes)),
        (_("Arm"), _("Students"), _("Mean"), _("Difference"), _("95% interval")),
        [
            (first, str(len(control)), number(fmean(control)), "–", "–"),
            *(
                (name, str(len(own)), number(fmean(own)), _signed(found.size), _span(found) or "–")
                for name, own, found in differences
            ),
            *((name, "0", "–", "–", "–") for name, own in arms if not own),
        ],
        draw,
        bars=2 * len(played),
        shows_table=True,
    )


def _finding(name: str, first: str, found: Difference, unit: str) -> str:
    size = f"{_signed(found.size)} {unit_for(found.size, unit)}" if unit else _signed(found.size)
    words = {"arm": name, "first": first, "size": size, "interval": _span(found)}
    if not found.interval:
        verdict = _("These games are too few or too alike to say how much of that is chance.")
    elif found.interval[0] <= 0 <= found.interval[1]:
        verdict = _("The interval, %(interval)s, includes 0: this class cannot tell it from chance.") % words
    else:
        verdict = _("The interval, %(interval)s, leaves out 0: chance alone is an unlikely cause.") % words
    return f"{_('“%(arm)s” against “%(first)s”: %(size)s on average.') % words} {verdict}"


def _span(found: Difference) -> str:
    if not found.interval:
        return ""
    return _("%(low)s to %(high)s") % {"low": _signed(found.interval[0]), "high": _signed(found.interval[1])}


def _signed(value: float) -> str:
    return "+" * (value > 0) + number(value)
