"""How one game of a class went: its tables, its students, and each stretch of rounds under one set of rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import F, FloatField
from django.db.models.fields.json import KeyTextTransform, KeyTransform
from django.db.models.functions import Cast

from engine.contract import Result
from engine.contract import State as Data
from engine.variables import Variable
from main.charts.figures import SCORE
from main.configurations.rules import rules_of
from main.live.afterwards.extremes import Extreme, Played, extremes_of
from main.live.switches import in_force_at
from main.live.table_lines import Series, history_of, mean_scores
from main.models import Game, MatchStep, Room, State
from main.models.json_field import Searchable
from main.naming import name_from
from main.presentation import presenter_for


class Student(NamedTuple):
    game_id: int
    name: str
    table: int
    score: float
    """As their own debrief has it."""
    own_moves: int
    stand_in_moves: int


class Span(NamedTuple):
    """The rounds after `after`, up to `last`, at one table."""

    table: int
    after: int
    last: int


class Stretch(NamedTuple):
    """The tables may have met its rules in different rounds. Each figure is a mean over the tables."""

    switches: dict[str, Any]
    first: int
    last: int
    opening: float | None
    closing: float | None
    mean: float | None
    conduct: float | None


@dataclass
class Outcome:
    room: Room
    is_asked: bool = False
    """The instructor wants to see what the students do not know yet."""

    def __post_init__(self) -> None:
        self.rules = rules_of(self.room.rulebook_id)
        self.engine = self.rules.engine
        self.matches = {match.number: match for match in self.room.matches.all()}
        self.history = history_of(self.room)
        self.is_revealed = self.is_asked or all(match.is_finished for match in self.matches.values())

    @cached_property
    def last_round(self) -> int:
        """Where tables share a hidden length, one that is ahead would give it away to the rest."""
        has_hidden_length = Game.objects.filter(match__room=self.room, length=None).exists
        if not self.is_revealed and self.room.shared_luck and has_hidden_length():
            return self.slowest_round
        return self.furthest_round

    @property
    def slowest_round(self) -> int:
        running = (match.rounds for match in self.matches.values() if not match.is_finished)
        return min(running, default=self.furthest_round)

    @property
    def furthest_round(self) -> int:
        return max((match.rounds for match in self.matches.values()), default=0)

    @property
    def is_held_back(self) -> bool:
        return self.last_round < self.furthest_round

    def series(self, figure: str) -> Series:
        whole = self._scores if figure == SCORE else self.history.figures.get(figure, {})
        shown = {table: self.cut(values) for table, values in whole.items() if table in self.matches}
        return {table: values for table, values in shown.items() if values}

    @cached_property
    def _scores(self) -> Series:
        return mean_scores(self.room)

    def cut(self, by_round: Mapping[int, float]) -> dict[int, float]:
        return {at: value for at, value in by_round.items() if at <= self.last_round}

    @cached_property
    def students(self) -> list[Student]:
        shown = presenter_for(self.engine).scoring.shown
        latest = State.objects.filter(game__match__room=self.room, turn=F("game__turn")).order_by("game")
        about = ("match__number", "place__own_moves", "place__stand_in_moves")
        names = ("player__first_name", "player__last_name", "player__username")
        rows = latest.values_list("game", "score", "series", *(f"game__{column}" for column in about + names))
        return [
            Student(game, name_from(*name), table, shown(Result(score, {}, None), series).score, own, stood_in)
            for game, score, series, table, own, stood_in, *name in rows
            if table in self.matches
        ]

    @property
    def mean_score(self) -> float | None:
        return fmean(one.score for one in self.students) if self.students else None

    @property
    def stood_in(self) -> int:
        """The share of the students' moves that stand-ins made, in percent."""
        made = sum(one.stand_in_moves for one in self.students)
        return round(100 * made / (made + sum(one.own_moves for one in self.students))) if made else 0

    @property
    def is_projected(self) -> bool:
        """Whether some of those scores are what an unfinished game was heading for."""
        unfinished = Game.objects.filter(match__room=self.room, ending="")
        return bool(presenter_for(self.engine).scoring.pace) and unfinished.exists()

    @property
    def conduct_figure(self) -> Variable | None:
        return self.engine.conduct if self.room.table_size > 1 else None

    @cached_property
    def conduct(self) -> dict[int, dict[int, float]]:
        """By game and round, for the rounds that the student played. A yes counts as 100, so a mean is a percentage."""
        if not ((figure := self.conduct_figure) and self.is_revealed):
            return {}
        value = Cast(KeyTextTransform(figure.name, Searchable("series")), FloatField())
        maker = KeyTextTransform("by", KeyTransform("0", Searchable("moves")))
        turns = State.objects.filter(game__match__room=self.room).order_by("game", "turn")
        found: defaultdict[int, dict[int, float]] = defaultdict(dict)
        for before, (game, rounds, amount, by) in pairwise(turns.values_list("game", "rounds", value, maker)):
            if by == "student" and amount is not None and rounds > before[1]:
                found[game][rounds] = 100 * amount if figure.type == "bool" else amount
        return dict(found)

    @cached_property
    def _starts(self) -> dict[int, Data]:
        firsts = MatchStep.objects.filter(match__room=self.room, number=0)
        return {table: start for table, start in firsts.values_list("match__number", "begun_from") if start}

    @cached_property
    def extremes(self) -> list[Extreme]:
        if self.room.table_size == 1 or not self.engine.extremes or not self.last_round:
            return []
        stops = MatchStep.objects.filter(match__room=self.room, was_stopped=True)
        stopped = set(stops.values_list("match__number", flat=True))
        tables = []
        for number, students in sorted(Counter(one.table for one in self.students).items()):
            match, changes = self.matches[number], self.history.switched.get(number, {})
            is_whole = match.is_finished and number not in stopped and not self.is_held_back
            rounds = None if is_whole else min(match.rounds, self.last_round)
            tables.append(Played(match.seed, self._starts[number], changes, rounds, students))
        return extremes_of(self.room.rulebook_id, self.rules, tables)

    def stretches(self, figure: str) -> list[Stretch]:
        """In order of time. Rules that were left and brought back make two."""
        spans: defaultdict[tuple[str, int], list[Span]] = defaultdict(list)
        switches = {}
        for table in self.matches:
            met: Counter[str] = Counter()
            for in_force, span in self._spans(table):
                met[text := repr(in_force)] += 1
                switches[text] = in_force
                spans[text, met[text]].append(span)
        series = self.series(figure)
        found = [self._stretch(switches[text], theirs, series) for (text, _time), theirs in spans.items()]
        return sorted(found, key=lambda stretch: (stretch.first, stretch.last))

    def _spans(self, table: int) -> Iterator[tuple[dict[str, Any], Span]]:
        in_force = in_force_at(self.engine, self._starts[table])
        after, end = 0, min(self.matches[table].rounds, self.last_round)
        for rounds, changed in sorted(self.history.changes.get(table, {}).items()):
            if rounds < end and in_force != in_force | dict(changed):
                if rounds > after:
                    yield in_force, Span(table, after, rounds)
                in_force, after = in_force | dict(changed), rounds
        if end > after:
            yield in_force, Span(table, after, end)

    def _stretch(self, switches: dict[str, Any], spans: list[Span], series: Series) -> Stretch:
        openings, closings, means = [], [], []
        for table, after, last in spans:
            values = series.get(table, {})
            if within := [value for at, value in sorted(values.items()) if after < at <= last]:
                openings.append(values.get(after, within[0]))
                closings.append(within[-1])
                means.append(fmean(within))
        by_table = {span.table: span for span in spans}
        conduct = [
            amount
            for student in self.students
            if (span := by_table.get(student.table))
            for at, amount in self.conduct.get(student.game_id, {}).items()
            if span.after < at <= span.last
        ]
        first, last = min(span.after for span in spans) + 1, max(span.last for span in spans)
        figures = [fmean(values) if values else None for values in (openings, closings, means, conduct)]
        return Stretch(switches, first, last, *figures)
