"""The report of many games, whether just played or read from files."""

from bisect import bisect_left
from typing import TYPE_CHECKING, Any

from engine.lab.figures import draw_tally
from engine.lab.report import Cell, Report, Sheet
from engine.lab.statistics import Distribution, wilson
from engine.lab.tally import Tally
from engine.text import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INTERVAL = ("95% from", "95% to")
MOST_ROWS = 20


class Summary(Report):
    def __init__(self, tally: Tally) -> None:
        self.tally = tally

    @property
    def games(self) -> int:
        return self.tally.games

    def fraction(self, ending: str) -> float:
        return self.tally.fraction(ending)

    def chance(self, turns: int) -> float | None:
        """Of the hoped-for ending, for a game that has lasted at least so many turns. None if no game did."""
        return next((chance.fraction for chance in self.tally.chances() if chance.turns >= turns), None)

    def as_json(self) -> dict[str, Any]:
        overall = self.tally.overall()
        return self.tally.as_json() | {
            "turns": overall.turns.moments.as_json(),
            "score": overall.score.moments.as_json(),
            "hoped_for": self.tally.hoped_for,
            "chance_by_turns": [
                {"turns": chance.turns, "games": chance.games, "count": chance.hoped_for, "fraction": chance.fraction}
                for chance in self.tally.chances()
            ],
        }

    def tables(self) -> list[Sheet]:
        if not self.games:
            return [self._outcomes()]
        sheets = [self._outcomes(), self._moments("turns"), self._moments("score"), self._setbacks()]
        sheets += [self._frequencies("turns"), self._frequencies("score"), self._chances()]
        if (turns := self.tally.fixed_turns()) is not None:
            outcomes = self._outcomes()._replace(note=f"Every game lasted {counted(turns, 'turn')}.")
            sheets = [outcomes, self._moments("score"), self._setbacks(), self._frequencies("score")]
        return [sheet for sheet in sheets if sheet.rows]

    def figure(self) -> "Figure":
        return draw_tally(self.tally, self.heading())

    def _outcomes(self) -> Sheet:
        rows = [
            (name, games.count, self.fraction(name), *wilson(games.count, self.games))
            for name, games in self.tally.outcomes.items()
        ]
        return Sheet("Outcomes", ("Outcome", "Games", "Fraction", *INTERVAL), rows, ("", "", *[self._percent] * 3))

    @property
    def _percent(self) -> str:
        return ".1%" if self.games <= 1000 else ".2%" if self.games < 1_000_000 else ".3%"

    def _distributions(self, quantity: str) -> list[tuple[str, Distribution]]:
        """For each ending that has any, and last for all together if there are several."""
        groups = [*self.tally.outcomes.items(), ("all", self.tally.overall())]
        known = [(name, found) for name, games in groups if (found := getattr(games, quantity)).moments.count]
        return known if len(known) > 2 else known[:1]

    def _moments(self, quantity: str) -> Sheet:
        rows: list[tuple[Cell, ...]] = [
            (name, m.least, m.greatest, m.mean, m.stdev, *(m.interval or (None, None)))
            for name, found in self._distributions(quantity)
            for m in [found.moments]
        ]
        columns = ("Outcome", "Least", "Greatest", "Mean", "Deviation", "Mean, 95% from", "95% to")
        unknown = self.games - getattr(self.tally.overall(), quantity).moments.count
        note = f"Games left out, as they give no {quantity}: {unknown:,}." if unknown else ""
        return Sheet(quantity.capitalize(), columns, rows, note=note)

    def _frequencies(self, quantity: str) -> Sheet:
        groups = self._distributions(quantity)
        ranges = groups[-1][1].bins(MOST_ROWS) if groups else []
        by_ending = [found.counted_in(ranges) for _name, found in groups]
        rows = [(one.low, one.high, *(column[at].games for column in by_ending)) for at, one in enumerate(ranges)]
        columns = ("From", "To under", *(name for name, _found in groups))
        return Sheet(f"Frequency of {quantity}", columns, rows, (",.15g", ",.15g"))

    def _setbacks(self) -> Sheet:
        counts = sorted(self.tally.setbacks.items(), key=lambda item: (-item[1], item[0]))
        return Sheet("Setbacks", ("Setback", "Times", "For each game"), [(*one, one[1] / self.games) for one in counts])

    def _chances(self) -> Sheet:
        chances = self.tally.chances()
        ends = [chance.turns for chance in chances]
        rows = []
        for turns in sorted({0, *(int(one.low) for one in self.tally.overall().turns.bins(MOST_ROWS))}):
            if (at := bisect_left(ends, turns)) < len(ends):
                one = chances[at]
                rows.append((turns, one.games, one.fraction, *wilson(one.hoped_for, one.games)))
        title = f"Chance of “{self.tally.hoped_for}” for a game that has lasted"
        return Sheet(title, ("Turns", "Games", "Chance", *INTERVAL), rows, ("", "", *[self._percent] * 3))
