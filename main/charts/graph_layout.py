"""Arranges a graph's series in panels, and gives each line its look."""

from collections import defaultdict

from django.utils.translation import gettext as _

from engine.charts.lines import Line, LineChart, Look, MarkRow, Panel
from main.charts.graph import Graph
from main.charts.graph_data import Path, Series, letters, with_unit


def lay_out(graph: Graph, is_narrow: bool = False) -> LineChart:
    is_overlay = len(graph.paths) > 1
    return LineChart(
        x_label=graph.x.heading if graph.x else _(graph.engine.round_name),
        panels=[_panel(graph, group) for group in _groups(graph)] or [Panel(_("Nothing to show yet"), [])],
        title="" if is_overlay else graph.paths[0].label,
        legend=[(path.label, _game_look(graph, at)) for at, path in enumerate(graph.paths) if is_overlay],
        marks=_mark_rows(graph),
        dividers=[path.branch_round for path in graph.paths if path.branch_round is not None and not graph.x],
        is_scatter=bool(graph.x),
        x_is_yes_no=bool(graph.x and graph.x.is_yes_no),
        is_narrow=is_narrow,
    )


def _groups(graph: Graph) -> list[list[Series]]:
    """Series in one unit share a panel. With several games the lines are needed to tell those apart, so they do not."""
    groups = defaultdict(list)
    for series in graph.series:
        shares = len(graph.paths) == 1 and series.unit and not series.is_yes_no
        groups[("unit", series.unit) if shares else ("stem", series.stem)].append(series)
    return list(groups.values())


def _game_look(graph: Graph, at: int) -> Look:
    """A game has its own dash. It has a colour too, unless colours are needed to tell a panel's series apart."""
    is_colour_taken = len(graph.paths) > 1 and any(len(group) > 1 for group in _groups(graph))
    return Look(None if is_colour_taken else at, at)


def _panel(graph: Graph, group: list[Series]) -> Panel:
    first, is_overlay = group[0], len(graph.paths) > 1
    labels = list(dict.fromkeys(series.label for series in group))
    stems_with_members = {series.stem for series in group if series.member}
    has_lanes = first.is_yes_no and not graph.x
    lines, legend = [], []
    for order, series in enumerate(group):
        name = (series.member if len(stems_with_members) == 1 else "") or series.full_label
        # A person keeps their colour from panel to panel.
        colour = _members(graph).index(series.member or series.name) if stems_with_members else order
        for at, (letter, path) in enumerate(zip(letters(graph.paths), graph.paths, strict=True)):
            if len(group) == 1:
                look = _game_look(graph, at)
            else:
                look = Look(colour, at if is_overlay or graph.x else order, order)
            line = _line(graph, path, series, f"{letter}: {name}" if is_overlay else name, look)
            if any(y is not None for y in line.ys):
                lines.append(line)
        legend.append((name, Look(colour, 0 if is_overlay or graph.x else order, order)))
    if len(group) == 1:
        title = first.heading
    elif len(labels) == 1 or len(stems_with_members) == 1:
        title = with_unit(next((series.label for series in group if series.member), first.label), first.unit)
    else:
        title = _("In %s") % first.unit
    if has_lanes:
        title = _("%s (a block is yes)") % title
    return Panel(title, lines, [] if has_lanes or len(group) == 1 else legend, first.is_yes_no)


def _members(graph: Graph) -> list[str]:
    """In the order of their first appearance among the graph's series, in which other series take a place too."""
    return list(dict.fromkeys(series.member or series.name for series in graph.series))


def _line(graph: Graph, path: Path, series: Series, label: str, look: Look) -> Line:
    xs = [_x(graph, path, when) for when in path.values]
    return Line(label, xs, [values.get(series.name) for values in path.values.values()], look)


def _mark_rows(graph: Graph) -> list[MarkRow]:
    """A row for each kind of mark in each game, and then one for each what-if's branch point."""
    kinds = [(_(name), [_marked(path, kind) for path in graph.paths]) for kind, name in graph.engine.mark_kinds.items()]
    branches = [{} if path.branch_round is None else {path.branch_round: _("What-if")} for path in graph.paths]
    rows, is_overlay = [], len(graph.paths) > 1
    for order, (name, marked_by_game) in enumerate([*kinds, (_("What-if"), branches)]):
        for letter, (at, path) in zip(letters(graph.paths), enumerate(graph.paths), strict=True):
            prefix = f"{letter}: " if is_overlay else ""
            placed = [(_x(graph, path, when), text) for when, text in marked_by_game[at].items()]
            if xs := [x for x, _text in placed if x is not None]:
                colour = _game_look(graph, at).colour if is_overlay else order
                texts = [prefix + text for x, text in placed if x is not None]
                rows.append(MarkRow(prefix + name, xs, order, colour, texts))
    return rows


def _marked(path: Path, kind: str) -> dict[int, str]:
    """What happened of one kind, by round."""
    texts = {at: [mark.text for mark in marks if mark.kind == kind] for at, marks in path.marks.items() if marks}
    return {at: "; ".join(found) for at, found in texts.items() if found}


def _x(graph: Graph, path: Path, when: int) -> float | None:
    return path.values[when].get(graph.x.name) if graph.x else when
