"""The one reading of a game's stored summaries: which round a turn is in, and its figures as its report rounds them.

Graphs, files, debriefs and class charts all read through here, so that they cannot disagree.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from engine.contract import Engine
from engine.series import Mark, round_reached
from engine.variables import LARGEST_WHOLE_NUMBER
from main.presentation import presenter_for

SCORE = "score"


class Figures(NamedTuple):
    round: int
    """The last that the turn completed, or else the one still under way."""
    is_complete: bool
    values: dict[str, float]
    """By series, with the score."""
    marks: list[Mark]
    """Those that this turn made."""
    is_interlude: bool = False
    """It has no results of its own: it was a vote before the round, or the instructor's ending of the game."""


def plays_whole_rounds(engine: Engine) -> bool:
    """Whether a round's results all come in its last turn."""
    return engine.turn_is_round or engine.is_simultaneous


class FigureReader:
    """Reads one game's States, each once and in order from turn 0."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.presenter = engine, presenter_for(engine)
        self.complete: int | None = None
        self.previous: Mapping[str, float] = {}
        self.last_shown: Mapping[str, float] = {}
        self.last_figures: Mapping[str, float] = {}

    def read(self, rounds: int, score: float, series: Mapping[str, float], marks: Iterable[Mark] = ()) -> Figures:
        if self.complete is None:
            at, shown = rounds, self._at_the_start(series)
        else:
            at, shown = round_reached(self.complete, rounds), {**series, **self._just_ended(series)}
        is_interlude = rounds == self.complete and plays_whole_rounds(self.engine)
        are_new = at == rounds or self.engine.marks_each_turn
        self.complete, self.previous = rounds, series
        shown[SCORE] = score
        # Most figures stay as they were from one turn to the next, and rounding them is most of a long game's cost.
        was, figures = self.last_shown, self.last_figures
        values = {
            name: figures[name] if was.get(name) == value else self.rounded(name, value)
            for name, value in shown.items()
        }
        values |= self.presenter.rounded_together(shown)
        self.last_shown, self.last_figures = shown, dict(values)  # A copy, since callers may change theirs.
        return Figures(at, at == rounds, values, [Mark(*mark) for mark in marks] if are_new else [], is_interlude)

    def _at_the_start(self, series: Mapping[str, float]) -> dict[str, float]:
        """There is no harvest before the first season, which is not the same as a harvest of nothing."""
        transient = set(self.engine.transient)
        unset = {variable.name: variable.default for variable in self.engine.variables if variable.name in transient}
        return {name: value for name, value in series.items() if unset.get(name) != value}

    def _just_ended(self, series: Mapping[str, float]) -> dict[str, float]:
        gone = sorted(self.previous.keys() - series.keys())
        return {name: 0 for name in gone if name.partition("/")[0] in self.presenter.series_ending_at_zero}

    def rounded(self, name: str, value: float) -> float:
        """A whole figure is an int, so that a file says 3104 and not 3104.0."""
        if type(value) is int:
            return value
        figure = float(self.presenter.rounded(name, value))
        return int(figure) if figure.is_integer() and abs(figure) < LARGEST_WHOLE_NUMBER else figure


def by_round(turns: Iterable[Figures]) -> dict[int, Figures]:
    """The start, and each row of the list of reports: its last turn's figures, with the marks of all its turns."""
    rounds: list[Figures] = []
    for turn in turns:
        if turn.is_interlude:
            continue
        if rounds and not rounds[-1].is_complete:
            turn = turn._replace(marks=list(dict.fromkeys([*rounds.pop().marks, *turn.marks])))
        rounds.append(turn)
    return {one.round: one for one in rounds}
