"""What can be graphed of some games: their stored series, a round at a time, with labels and units."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from django.utils.translation import gettext as _

from engine.series import Mark, Preset
from engine.variables import Variable
from main.charts.figures import SCORE, FigureReader, Figures, by_round
from main.configurations.rules import Rules
from main.models import Game, State
from main.naming import display_name


@dataclass(frozen=True)
class Series:
    name: str
    label: str
    unit: str
    category: str
    is_yes_no: bool
    member: str = ""
    """Of `health/Fatou`, it is `Fatou`."""

    @property
    def stem(self) -> str:
        return self.name.partition("/")[0]

    @property
    def wildcard(self) -> str:
        return f"{self.stem}/*"

    @property
    def full_label(self) -> str:
        return f"{self.label}: {self.member}" if self.member else self.label

    @property
    def heading(self) -> str:
        return with_unit(self.full_label, self.unit)


@dataclass
class Path:
    """How one game went."""

    game: Game
    label: str = ""
    values: dict[int, dict[str, float]] = field(default_factory=dict)
    """By round."""
    marks: dict[int, list[Mark]] = field(default_factory=dict)
    branch_round: int | None = None


def with_unit(label: str, unit: str) -> str:
    return f"{label} ({unit})" if unit and unit.lower() != label.lower() else label


def load_paths(games: Sequence[Game], rules: Rules) -> list[Path]:
    read: dict[int, list[Figures]] = {game.pk: [] for game in games}
    states = State.objects.filter(game__in=read).order_by("game", "turn")
    rows = states.values_list("game", "rounds", "score", "series", "marks", named=True)
    for game_id, turns in groupby(rows, lambda row: row.game):
        reader = FigureReader(rules.engine)
        read[game_id] = [reader.read(row.rounds, row.score, row.series, row.marks) for row in turns]
    return paths_from({game: read[game.pk] for game in games}, rules)


def paths_from(read: Mapping[Game, Sequence[Figures]], rules: Rules) -> list[Path]:
    """`read` has the figures of each game's turns, from turn 0."""
    paths = [Path(game) for game in read]
    for path, turns in zip(paths, read.values(), strict=True):
        if path.game.original_id:
            fork = turns[path.game.branch_turn]
            path.branch_round = fork.round if fork.is_complete else fork.round - 1
        for at, figures in by_round(turns).items():
            path.values[at], path.marks[at] = figures.values, figures.marks
    _label(paths, _(rules.engine.round_name).lower())
    return paths


def _label(paths: list[Path], round_name: str) -> None:
    names_players = len({path.game.player_id for path in paths}) > 1
    for path in paths:
        path.label = f"{display_name(path.game.player)}, {path.game.name}" if names_players else path.game.name
        if path.branch_round is not None:
            values = {"game": path.label, "round": round_name, "number": path.branch_round}
            pattern = _("%(game)s (branches after %(round)s %(number)d)")
            path.label = (pattern if path.branch_round else _("%(game)s (branches at the start)")) % values
    if len(paths) > 1:
        for letter, path in zip(letters(paths), paths, strict=True):
            path.label = f"{letter}: {path.label}"


def letters(paths: Sequence[Path]) -> list[str]:
    return [chr(ord("A") + at) for at in range(len(paths))]


def catalogue_of(paths: Sequence[Path], rules: Rules) -> dict[str, Series]:
    """By name. It holds only what was stored from the player's view, so it never names a hidden variable."""
    variables = rules.state_shape.attributes_by_name["variables"].attributes
    declared = {variable.name: variable for variable in (*variables, *rules.engine.derived)}
    declared.setdefault(SCORE, Variable(SCORE, "float", _("Score"), unit=_("points"), category=_("Score")))
    stored = dict.fromkeys(name for path in paths for values in path.values.values() for name in values)
    found = [_series(name, declared) for name in stored]
    order = {name: at for at, name in enumerate(declared)}
    return {series.name: series for series in sorted(found, key=lambda series: order.get(series.stem, len(order)))}


def _series(name: str, declared: dict[str, Variable]) -> Series:
    stem, _slash, member = name.partition("/")
    variable = declared.get(stem) or Variable(stem, "float")
    return Series(
        name,
        _(variable.caption),
        _(variable.unit) if variable.unit else "",
        _(variable.category) if variable.category else _("Other"),
        variable.type == "bool",
        member,
    )


def presets_of(paths: Sequence[Path], rules: Rules) -> list[Preset]:
    """The engine's and then the score. An engine without any gets the score beside what changed most often."""
    if presets := [replace(preset, title=_(preset.title)) for preset in rules.engine.presets]:
        has_score = any(preset.key == SCORE for preset in presets)
        return presets if has_score else [*presets, Preset(SCORE, _("Score"), (SCORE,))]
    history = paths[0].values
    clocks = {name for name in history[max(history)] if all(history[at].get(name) == at for at in history)}
    distinct = dict.fromkeys((name, value) for values in history.values() for name, value in values.items())
    variety = Counter(name for name, _value in distinct if name != SCORE and name not in clocks)
    lively = [name for name, count in variety.most_common(3) if count > 1]
    return [Preset("overview", _("Overview"), (SCORE, *lively))]
