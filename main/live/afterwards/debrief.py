"""What a room's debrief page shows."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from engine.charts.lines import Line, LineChart, Look, MarkRow, Panel
from main.charts.drawing import Drawing, draw
from main.live.afterwards.outcome import Outcome, Stretch, Student
from main.live.switches import label_of, value_in_words
from main.live.table_lines import (
    EXTREME_COLOURS,
    INK,
    MEAN_SCORE,
    TABLE_COLOURS,
    line_of,
    mean_by_round,
    reach_of,
    tables_panel,
)
from main.models import Room
from main.presentation import advice_for

MOST_GAMES = 4
"""That are compared."""


class Bar(NamedTuple):
    label: str
    score: float
    is_class: bool = False


class Row(NamedTuple):
    """Of the table that compares rules and games."""

    room: Room
    rules: list[str]
    stretch: Stretch


class Taker(NamedTuple):
    label: str
    student: Student
    conduct: float | None


class RoomDebrief:
    def __init__(self, room: Room, figure: str, is_asked: bool, with_names: bool) -> None:
        self.outcome = Outcome(room, is_asked or with_names)
        self.engine, self.with_names = self.outcome.engine, with_names
        self.figures = [one for one in self.engine.table_figures if self.outcome.series(one.name)]
        # During play, a table's scores may tell of what its players hide from each other.
        if room.table_size == 1:
            self.figures.insert(0, MEAN_SCORE)
        elif self.outcome.is_revealed or not self.engine.table_figures:
            self.figures.append(MEAN_SCORE)
        self.figure = next((one for one in self.figures if one.name == figure), next(iter(self.figures), MEAN_SCORE))
        self.heading = label_of(self.figure)

    @cached_property
    def chart(self) -> Drawing | None:
        outcome, names = self.outcome, defaultdict(list)
        if self.figure not in self.figures or not (series := outcome.series(self.figure.name)):
            return None
        for student in outcome.students if self.with_names else ():
            names[student.table].append(student.name)
        panel = tables_panel(outcome.room, self.figure, series, outcome.slowest_round, names, TABLE_COLOURS)
        if extremes := self._extreme_lines():
            legend = panel.legend or [(line.label, line.look) for line in panel.lines]
            legend = [*legend, *((line.label, line.look) for line in extremes)]
            panel = replace(panel, lines=[*panel.lines, *extremes], legend=legend)
        dividers = outcome.history.dividers(series)
        return draw(LineChart(_(self.engine.round_name), [panel], marks=self._changes(), dividers=dividers))

    def _extreme_lines(self) -> list[Line]:
        lines, name = [], self.figure.name
        for at, extreme in enumerate(self.outcome.extremes):
            tables = [
                {rounds: row[name] for rounds, row in one.figures.items() if name in row} for one in extreme.paths
            ]
            if values := mean_by_round(tables):
                lines.append(line_of(extreme.label, values, Look(EXTREME_COLOURS[at % 2], 0, 3 + at)))
        return lines

    def _changes(self) -> list[MarkRow]:
        """At every round after which some table met new rules."""
        met = {
            (rounds, "; ".join(self._in_words(switches)))
            for changes in self.outcome.history.changes.values()
            for rounds, switches in changes.items()
            if 0 < rounds <= self.outcome.last_round
        }
        places, texts = [rounds for rounds, _text in sorted(met)], [text for _rounds, text in sorted(met)]
        return [MarkRow(_("New rules"), places, 4, INK, texts)] if met else []

    def _in_words(self, switches: Mapping[str, Any]) -> list[str]:
        declared = self.outcome.rules.state_shape.attributes_by_name["coefficients"].attributes_by_name
        told = {name: value_in_words(self.engine, declared[name], value) for name, value in switches.items()}
        # The words for a choice of rule stand alone, as "Open access" does.
        named = advice_for(self.engine).choices()
        return [words if name in named else f"{label_of(declared[name])}: {words}" for name, words in told.items()]

    @cached_property
    def bars(self) -> list[Bar]:
        """The class among the extremes, the highest first."""
        outcome = self.outcome
        may_show = outcome.is_revealed or (outcome.extremes and not outcome.is_held_back)
        if not may_show or outcome.mean_score is None:
            return []
        bars = [
            Bar(_("This class"), outcome.mean_score, True),
            *(Bar(one.label, one.score) for one in outcome.extremes),
        ]
        return sorted(bars, key=lambda bar: -bar.score)

    @property
    def verdict(self) -> str:
        bots = [bar for bar in self.bars if not bar.is_class]
        if len(bots) < 2 or round(bots[0].score - bots[-1].score, 1) == 0:
            return ""
        best, worst = bots[0], bots[-1]
        share = round(100 * ((self.outcome.mean_score or 0) - worst.score) / (best.score - worst.score))
        words = {"share": share, "best": best.label, "worst": worst.label}
        if share >= 100:
            return _("The class did at least as well as “%(best)s”.") % words
        if share <= 0:
            return _("The class did no better than “%(worst)s”.") % words
        return _("The class got %(share)d%% of the way from “%(worst)s” to “%(best)s”.") % words

    @cached_property
    def games(self) -> list[Outcome]:
        """This one among those that the class played before and after it, in order."""
        games, room = [self.outcome], self.outcome.room
        if following := Room.objects.filter(previous=room).defer("start").first():
            games.append(Outcome(following))
        while len(games) < MOST_GAMES and room.previous_id:
            room = Room.objects.defer("start").get(pk=room.previous_id)
            games.insert(0, Outcome(room))
        return [one for one in games if one.last_round]

    @cached_property
    def games_chart(self) -> Drawing | None:
        lines = [
            line_of(one.room.name, values, Look(INK if one is self.outcome else TABLE_COLOURS[at], at, at))
            for at, one in enumerate(self.games)
            if (values := mean_by_round(self._series_of(one)))
        ]
        panel = Panel(self.heading, lines, [(line.label, line.look) for line in lines], reach=reach_of(self.figure))
        return draw(LineChart(_(self.engine.round_name), [panel])) if len(lines) > 1 else None

    def _series_of(self, game: Outcome) -> list[Mapping[int, float]]:
        return list(game.series(self.figure.name).values()) if self._may_show(game) else []

    def _may_show(self, game: Outcome) -> bool:
        return game is self.outcome or game.is_revealed or self.figure is not MEAN_SCORE

    @cached_property
    def rows(self) -> list[Row]:
        """Each names only the switches in which the rows differ. Empty if there is nothing to compare."""
        games = [game for game in self.games if self._may_show(game)]
        found = [(game.room, stretch) for game in games for stretch in game.stretches(self.figure.name)]
        varied = [name for name in self.engine.switches if len({repr(one.switches[name]) for _r, one in found}) > 1]
        rows = [Row(room, self._in_words({name: one.switches[name] for name in varied}), one) for room, one in found]
        return rows if len(rows) > 1 else []

    @property
    def conduct_heading(self) -> str:
        if not (figure := self.outcome.conduct_figure):
            return ""
        words = {"name": _(figure.caption), "rounds": _(self.engine.rounds_name)}
        return _("%(name)s (%% of %(rounds)s)") % words if figure.type == "bool" else label_of(figure)

    @cached_property
    def takers(self) -> dict[int, list[Taker]]:
        """By table. Hidden names are numbered in order of conduct, since a seat's number would tell who it was."""
        outcome, tables = self.outcome, defaultdict(list)
        means = {game: fmean(rounds.values()) for game, rounds in outcome.conduct.items()}
        students = outcome.students if outcome.is_revealed else []
        is_alone = outcome.room.table_size == 1
        ranked = sorted(students, key=lambda one: (is_alone or one.table, -means.get(one.game_id, -1), -one.score))
        for number, student in enumerate(ranked, start=1):
            label = student.name if self.with_names else _("Student %d") % number
            tables[0 if is_alone else student.table].append(Taker(label, student, means.get(student.game_id)))
        return dict(tables)

    @property
    def pay_within_tables(self) -> tuple[float, float] | tuple[None, None]:
        """The scores of those above their table's mean conduct, and of those below. Each table weighs the same."""
        above, below = [], []
        for takers in self.takers.values() if self.outcome.room.table_size > 1 else ():
            known = [(one.conduct, one.student.score) for one in takers if one.conduct is not None]
            if len({round(conduct, 6) for conduct, _score in known}) > 1:
                mean = fmean(conduct for conduct, _score in known)
                above.append(fmean(score for conduct, score in known if conduct > mean))
                below.append(fmean(score for conduct, score in known if conduct < mean))
        return (fmean(above), fmean(below)) if above else (None, None)

    @cached_property
    def most_conduct(self) -> float:
        return max((one.conduct or 0 for table in self.takers.values() for one in table), default=0) or 1

    @cached_property
    def takers_chart(self) -> Drawing | None:
        """Score against conduct. Tables that have a colour in the first chart keep it."""
        tables = {table: [one for one in takers if one.conduct is not None] for table, takers in self.takers.items()}
        is_few = 1 < len(tables) <= len(TABLE_COLOURS)
        groups = {_("Table %d") % table: takers for table, takers in tables.items()}
        groups = groups if is_few else {_("Students"): [one for takers in tables.values() for one in takers]}
        lines = [
            Line(
                label,
                [round(one.conduct or 0, 1) for one in takers],
                [round(one.student.score, 1) for one in takers],
                Look(TABLE_COLOURS[at], 0, at),
            )
            for at, (label, takers) in enumerate(groups.items())
            if takers
        ]
        if sum(len(line.xs) for line in lines) < 2:
            return None
        panel = Panel(_("Score (points)"), lines, [(line.label, line.look) for line in lines] if is_few else [])
        return draw(LineChart(self.conduct_heading, [panel], is_scatter=True))
