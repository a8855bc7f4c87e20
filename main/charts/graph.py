"""The graph that a URL's query asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlencode

from django.http import QueryDict
from django.utils.translation import gettext as _

from engine.contract import Engine
from engine.registry import name_of
from engine.series import Preset
from engine.text import listed, quoted
from main.charts.graph_data import Path, Series, catalogue_of, load_paths, presets_of
from main.configurations.rules import Rules, rules_of
from main.models import Game

MOST_GAMES = 4
MOST_SERIES = 12
"""`health/*` counts as one."""
MOST_MEMBERS = 24
"""Of the series that `health/*` stands for."""


@dataclass
class Graph:
    engine: Engine
    paths: list[Path]
    catalogue: dict[str, Series]
    presets: list[Preset]
    preset: Preset | None = None
    chosen: Sequence[str] = ()
    """As asked for, with wildcards."""
    series: list[Series] = field(default_factory=list)
    x: Series | None = None
    """None is time."""
    faults: list[str] = field(default_factory=list)
    """A graph with faults is not drawn."""
    notes: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        shown = listed(dict.fromkeys(series.label for series in self.series))
        title = self.preset.title if self.preset else shown
        return _("%(y)s against %(x)s") % {"y": title, "x": self.x.full_label} if self.x else title

    def query(self, preset: Preset | None = None) -> str:
        """Of this graph, or of a preset over the same games."""
        x = [("x", self.x.name)] if self.x and not preset else []
        preset = preset or self.preset
        what = [("preset", preset.key)] if preset else [("y", name) for name in self.chosen]
        return urlencode([*what, *x, *(("with", path.game.pk) for path in self.paths[1:])])

    @property
    def columns(self) -> list[Series]:
        return list(dict.fromkeys([self.x, *self.series] if self.x else self.series))

    def rows(self, path: Path) -> Iterator[tuple[int, list[float | None], str]]:
        """Each round, with its value or gap in each column, and what happened in it."""
        names = [series.name for series in self.columns]
        for at, values in path.values.items():
            yield at, [values.get(name) for name in names], "; ".join(mark.text for mark in path.marks[at])


def read_graph(games: Sequence[Game], query: QueryDict) -> Graph:
    """`games` are ones that the user may see; the first is the page's own."""
    rules = rules_of(games[0].rulebook_id)
    alike = [game for game in games if name_of(rules_of(game.rulebook_id).engine) == name_of(rules.engine)]
    graph = graph_of(load_paths(alike, rules), rules, query)
    message = _("%s is another kind of game, so it cannot share this graph.")
    graph.faults[:0] = [message % quoted(game.name) for game in games if game not in alike]
    return graph


def graph_of(paths: list[Path], rules: Rules, query: QueryDict) -> Graph:
    """For a page that reads its games once and shows several graphs of them."""
    graph = Graph(rules.engine, paths, catalogue_of(paths, rules), presets_of(paths, rules))
    if names := list(dict.fromkeys(filter(None, query.getlist("y")))):
        _choose_series(graph, names)
    else:
        _choose_preset(graph, query.get("preset") or graph.presets[0].key)
    if x := query.get("x"):
        graph.x = graph.catalogue.get(x)
        if not graph.x:
            graph.faults.append(_("This game has no series called %s to plot against.") % quoted(x))
    return graph


def _choose_preset(graph: Graph, key: str) -> None:
    graph.preset = next((preset for preset in graph.presets if preset.key == key), None)
    if graph.preset:
        graph.chosen = graph.preset.series
        graph.series = [series for name in graph.chosen for series in _expand(graph, name)]
    else:
        keys = ", ".join(preset.key for preset in graph.presets)
        graph.faults.append(_("There is no preset %(key)s. There are: %(keys)s.") % {"key": quoted(key), "keys": keys})


def _choose_series(graph: Graph, names: list[str]) -> None:
    graph.chosen = names
    if len(names) > MOST_SERIES:
        message = _("A graph can show %(most)d series, and %(count)d are chosen. Untick some.")
        graph.faults.append(message % {"most": MOST_SERIES, "count": len(names)})
        return
    for name in names:
        if not (found := _expand(graph, name)):
            graph.faults.append(_("This game has no series called %s.") % quoted(name))
        graph.series += [series for series in found if series not in graph.series]


def _expand(graph: Graph, name: str) -> list[Series]:
    if not name.endswith("/*"):
        return [graph.catalogue[name]] if name in graph.catalogue else []
    members = [series for series in graph.catalogue.values() if series.name.startswith(name[:-1])]
    if len(members) > MOST_MEMBERS:
        note = _("%(label)s shows the first %(most)d of %(count)d. Tick the others by name to see them.")
        graph.notes.append(note % {"label": members[0].label, "most": MOST_MEMBERS, "count": len(members)})
    return members[:MOST_MEMBERS]
