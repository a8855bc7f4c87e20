"""The charts of a class's debrief, each with its words and its table."""

import statistics
import textwrap
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.charts import crowds
from engine.charts.style import new_figure
from engine.contract import Engine
from engine.text import number, shortened
from engine.units import quantity
from main.results import contrast
from main.results.entries import Entry, paths_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

WIDE, NARROW = 9.0, 4.0
"""Inches. Few, so that the lettering is large once the image fills a screen."""
MOST_NAMED = 3
LONGEST_NAME = 20
MOST_DIFFERENCES = 7
MOST_BARS = 12
SMALL_CLASS = 30


@dataclass(frozen=True)
class Debrief:
    engine: Engine
    entries: list[Entry]
    """At least one, the highest score first."""
    series: str
    series_label: str
    last_round: int | None
    """Of the decisions that are compared."""
    hide_names: bool
    arms: Mapping[int | None, str] = field(default_factory=dict)
    """Their names by id, if the entries are of several."""


@dataclass(frozen=True)
class Chart:
    title: str
    finding: str
    note: str = ""
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    draw: "Callable[[Axes, bool], None] | None" = None
    """Given the axes and whether they are narrow. None when there is nothing to draw."""
    bars: int = 0
    shows_table: bool = False
    """Its table is the result, and is not folded away."""

    def size(self, narrow: bool) -> tuple[float, float]:
        if self.bars:
            return (NARROW, 1.3 + 0.55 * self.bars) if narrow else (WIDE, 1.1 + 0.45 * self.bars)
        return (NARROW if narrow else WIDE), 4.2

    def figure(self, narrow: bool, titled: bool) -> "Figure":
        assert self.draw
        figure = new_figure(*self.size(narrow))
        self.draw(figure.add_subplot(), narrow)
        if titled:
            figure.suptitle(textwrap.fill(self.title, 36 if narrow else 80), fontweight="bold")
        return figure


def lines_of(debrief: Debrief) -> list[crowds.Path]:
    """The chosen variable's path in each entry."""
    lines = paths_of(debrief.engine, debrief.entries, debrief.series)
    return lines if debrief.engine.turn_is_round else _in_step(lines)


def paths(debrief: Debrief) -> Chart:
    lines = lines_of(debrief)
    spreads, round_name = crowds.spread_by_round(lines), _(debrief.engine.round_name)
    title = _("Every student’s path: %s") % debrief.series_label
    if not spreads:
        return Chart(title, _("None of these games has a value for this yet."))
    log = crowds.is_lopsided(value for line in lines for value in line.values())
    leaders = [] if debrief.hide_names else debrief.entries[:MOST_NAMED]
    named = [(shortened(entry.name, LONGEST_NAME), line) for entry, line in zip(leaders, lines, strict=False)]

    def draw(axes: "Axes", narrow: bool) -> None:
        crowds.draw_paths(axes, lines, _("Median"), named, log)
        axes.set(xlabel=round_name, ylabel=textwrap.fill(debrief.series_label, 34))

    last = max(spreads)
    notes = [
        _("Each thin line is one student. The median counts only the games that got that far."),
        "" if debrief.engine.turn_is_round else _("Between two of its reports, a game counts as it last stood."),
        _("The highest scorers are named.") if named else "",
        _("The scale goes up by powers of ten.") if log else "",
    ]
    return Chart(
        title,
        ngettext(
            "%(round)s %(last)d: %(median)s, in the %(games)d game that got that far.",
            "%(round)s %(last)d: a median of %(median)s, in the %(games)d games that got that far.",
            spreads[last].games,
        )
        % {"round": round_name, "last": last, "median": number(spreads[last].median), "games": spreads[last].games},
        " ".join(filter(None, notes)),
        (round_name, _("Games"), _("Least"), _("Median"), _("Greatest")),
        [(str(round_), *map(number, spread)) for round_, spread in spreads.items()],
        draw,
    )


def survival(debrief: Debrief) -> Chart:
    entries, round_name = debrief.entries, _(debrief.engine.round_name)
    steps = crowds.survival((entry.rounds, entry.ended_early) for entry in entries)
    early, unfinished = sum(entry.ended_early for entry in entries), sum(not entry.ending for entry in entries)

    def draw(axes: "Axes", narrow: bool) -> None:
        crowds.draw_survival(axes, steps)
        axes.set(xlabel=round_name, ylabel=_("Games still going"))

    if all(entry.length for entry in entries):
        finding = _("Ended early: %(early)d. Went the full length: %(full)d. Unfinished: %(unfinished)d.")
    else:
        finding = _("Ended: %(early)d. Unfinished: %(unfinished)d.")
    return Chart(
        _("Survival: how long the games lasted"),
        finding % {"early": early, "full": len(entries) - early - unfinished, "unfinished": unfinished},
        _(
            "A game that is unfinished, or that went the full length whatever its ending, counts as far as it got "
            "and does not lower the line. A tick marks where. This is the Kaplan–Meier estimate."
        ),
        (round_name, _("Games that got this far"), _("Ended early"), _("Unfinished or full length"), _("Still going")),
        [(*map(str, step[:4]), f"{step.share:.0%}") for step in steps],
        draw,
    )


def setbacks(debrief: Debrief) -> Chart:
    totals: Counter[str] = Counter()
    for entry in debrief.entries:
        totals.update(entry.setbacks)
    struck = sum(any(entry.setbacks.values()) for entry in debrief.entries)
    title = _(debrief.engine.setbacks_name)
    if not struck:
        return Chart(title, _("None in these games."))
    finding = _("%(total)d in all, in %(struck)d of the games.") % {"total": totals.total(), "struck": struck}
    return _counts(title, finding, _("Times"), [(_(cause), count) for cause, count in totals.most_common() if count])


def endings(debrief: Debrief) -> Chart:
    counts = Counter(entry.ending for entry in debrief.entries)
    labels = {key: _(label) for key, label in debrief.engine.endings.items()} | {"": _("Unfinished")}
    finding = _("Finished: %(done)d of %(all)d.") % {"done": counts.total() - counts[""], "all": counts.total()}
    return _counts(_("How the games ended"), finding, _("Games"), [(labels[key], counts[key]) for key in labels])


def scores(debrief: Debrief) -> Chart:
    values = [entry.score for entry in debrief.entries]
    counted = crowds.bins(values)

    def draw(axes: "Axes", narrow: bool) -> None:
        crowds.draw_histogram(axes, counted)
        axes.set(xlabel=_("Score (points)"), ylabel=_("Students"))

    notes = [
        _("The bars go up by powers of ten.") if crowds.is_lopsided(values) else "",
        unfinished_note(debrief),
    ]
    return Chart(
        _("The spread of scores"),
        _("From %(least)s to %(greatest)s, with a median of %(median)s.")
        % {
            "least": number(min(values)),
            "greatest": quantity(max(values), "points"),
            "median": number(statistics.median(values)),
        },
        " ".join(filter(None, notes)),
        (_("Points"), _("Students")),
        [(_("%(low)s to under %(high)s") % {"low": number(a), "high": number(b)}, str(n)) for a, b, n in counted],
        draw,
    )


def decisions(debrief: Debrief) -> Chart:
    title, entries = _("How the best third decided differently"), debrief.entries
    if len(entries) < contrast.FEWEST_STUDENTS:
        return Chart(title, _("This comparison needs the games of at least %d students.") % contrast.FEWEST_STUDENTS)
    size = contrast.best_third(entries)
    if not size:
        return Chart(title, _("So many students share the top score that there is no best third."))
    found = contrast.differences(debrief.engine, entries, debrief.last_round)
    if not (shown := [one for one in found if one.lean][:MOST_DIFFERENCES]):
        return Chart(title, _("The best third and the rest decided alike."))

    def draw(axes: "Axes", narrow: bool) -> None:
        crowds.draw_bars(axes, [(one.label, one.lean) for one in shown], 14 if narrow else 30, numbered=False)
        for row, one in enumerate(shown):
            means = _("%(best)s against %(rest)s") % {"best": number(one.best), "rest": quantity(one.rest, one.unit)}
            axes.annotate(
                textwrap.fill(means, 15 if narrow else 40, max_lines=3),
                (0, row),
                xytext=(-5 if one.lean > 0 else 5, 0),
                textcoords="offset points",
                ha="right" if one.lean > 0 else "left",
                va="center",
                fontsize=9 if narrow else 10,
            )
        axes.set_xlim(-1, 1)
        axes.set_xticks([-0.55, 0.55], [_("← Best third\ndid less"), _("Best third →\ndid more")])
        axes.tick_params(axis="x", length=0)
        axes.grid(visible=False)

    sizes = {"best": size, "rest": len(entries) - size}
    if debrief.last_round:
        finding = _("The %(best)d highest scorers against the other %(rest)d, over the first %(rounds)s.")
    else:
        finding = _("The %(best)d highest scorers against the other %(rest)d, over their whole games.")
    notes = [
        _("The numbers are each group’s average. The longer a bar, the less the two groups overlap."),
        _("A difference is not a cause: luck plays a part, and doing well opens choices that others never had."),
        _("With so few students, some differences will be chance.") if len(entries) <= SMALL_CLASS else "",
        unfinished_note(debrief),
    ]
    return Chart(
        title,
        finding % {**sizes, "rounds": quantity(debrief.last_round or 0, debrief.engine.rounds_name)},
        " ".join(filter(None, notes)),
        (_("Decision"), _("Best third"), _("The rest"), _("Separation, from −1 to 1")),
        [
            (f"{label} ({_(unit)})" if unit else label, number(best), number(rest), number(round(lean, 2)))
            for label, unit, best, rest, lean in found
        ],
        draw,
        bars=len(shown),
    )


CHARTS = {chart.__name__: chart for chart in (paths, survival, endings, setbacks, scores, decisions)}


def _in_step(lines: Sequence[crowds.Path]) -> list[crowds.Path]:
    """One move may play several rounds. Without a value in those, a game would drop out of their medians."""
    rounds = sorted({round_ for line in lines for round_ in line})
    filled: list[crowds.Path] = []
    for line in lines:
        known = sorted(line)
        within = [round_ for round_ in rounds if known and known[0] <= round_ <= known[-1]]
        filled.append({round_: line[known[bisect_right(known, round_) - 1]] for round_ in within})
    return filled


def _counts(title: str, finding: str, unit: str, counts: Sequence[tuple[str, int]]) -> Chart:
    def draw(axes: "Axes", narrow: bool) -> None:
        crowds.draw_bars(axes, counts[:MOST_BARS], 14 if narrow else 30)
        axes.set_xlabel(unit)

    rows = [(label, number(count)) for label, count in counts]
    return Chart(title, finding, "", (title, unit), rows, draw, bars=min(len(counts), MOST_BARS))


def unfinished_note(debrief: Debrief) -> str:
    if count := sum(not entry.ending for entry in debrief.entries):
        note = ngettext(
            "%d unfinished game counts by its score so far.", "%d unfinished games count by their score so far.", count
        )
        return note % count
    return ""
