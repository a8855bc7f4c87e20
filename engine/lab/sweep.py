"""Plays every treatment of a design on the same luck, and reports what each one changes."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from engine.lab.design import Design, play_piece
from engine.lab.estimates import Estimate, TreatmentResult
from engine.lab.report import Cell, Report, Sheet
from engine.lab.series import Measure
from engine.lab.setup import Setup
from engine.lab.summary import INTERVAL
from engine.lab.sweep_figure import draw_sweep
from engine.text import counted, listed, quoted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_SHOWN = 40
READING = "Each difference is from the first row. If its interval includes 0, these games do not tell the two apart."


class Sweep(Report):
    """The results so far. At any time, every treatment has played the same games."""

    def __init__(self, setup: Setup, design: Design, games_asked: int) -> None:
        self.setup, self.design, self.games_asked = setup, design, games_asked
        self.treatments = [TreatmentResult(design, one) for one in design.treatments]

    @property
    def games(self) -> int:
        """For each treatment."""
        return self.treatments[0].games

    def play(self) -> Iterator[tuple[str, str]]:
        """After each piece, gives its rows for the file of games and for that of rounds, if the design keeps them."""
        design, games = self.design, self.games_asked
        pieces = -(-games // design.games_in_a_piece)
        for piece in self.setup.runner.map(partial(play_piece, design), design.pieces(games), pieces):
            for treatment, result in zip(self.treatments, piece["treatments"], strict=True):
                treatment.add(result)
            yield piece["games"], piece["rounds"]

    def heading(self) -> str:
        players, swept = self._players(), self.design.swept
        words = (f"{self.games:,} of " if self.games < self.games_asked else "") + counted(self.games_asked, "game")
        words += f" by {players['bot']}" if players["bot"] else ""
        words += f", facing {listed(players['opponents'])}" if players["opponents"] else ""
        if swept:
            words += f", for each {'value' if len(swept) == 1 else 'combination'} of {listed(swept)}, on the same luck"
        return f"{self.setup.title}: {words}. Seed {self.setup.seed}."

    def about_measures(self) -> dict[str, Any]:
        return {"outcome": self.design.measures[0].key, "recorded": list(self.design.series)}

    def as_json(self) -> dict[str, Any]:
        about = self.setup.as_json() | self._players() | {"games": self.games, "swept": self.design.swept}
        return about | self.about_measures() | {"treatments": [one.as_json() for one in self.treatments]}

    def tables(self) -> list[Sheet]:
        outcome, *others = self.design.measures
        others = [one for one in others if one.kind != "ending" or any(t.fraction(one.name) for t in self.treatments)]
        if not self.design.swept:
            rows = [[one.label, *self._measure_cells(self.treatments[0], one)] for one in (outcome, *others)]
            sheets = [self._sheet("Measures", ["Measure"], rows, self._notes_on_gaps())]
        else:
            rows = [[*one.cells, *self._measure_cells(one, outcome)] for one in self.treatments]
            note = " ".join(filter(None, [READING, self._notes_on_gaps(), self._note_on_no_effect()]))
            rest = [[*t.cells, one.label, *self._measure_cells(t, one)] for one in others for t in self.treatments]
            sheets = [
                self._sheet(f"Outcome: {outcome.label}", [], rows, note),
                self._sheet("Other measures", ["Measure"], rest)._replace(most_shown=MOST_SHOWN),
            ]
        return [*sheets, self._rounds()] if self.design.series else sheets

    def figure(self) -> "Figure":
        return draw_sweep(self.heading(), self.design, self.treatments)

    def _players(self) -> dict[str, Any]:
        """Each is None unless it is the same under every treatment."""
        plans = [one.plan for one in self.design.treatments]
        tables = [[player.name for player in plan.opponents] for plan in plans]
        return {
            "bot": None if "bot" in self.design.swept else plans[0].players[0].name,
            "opponents": tables[0] if tables.count(tables[0]) == len(tables) else None,
        }

    def _cells(self, estimate: Estimate, difference: Estimate, scale: int = 1) -> list[Cell]:
        return [estimate.games, *estimate.numbers(scale), *(difference.numbers(scale) if self.design.swept else ())]

    def _measure_cells(self, treatment: TreatmentResult, measure: Measure) -> list[Cell]:
        return self._cells(treatment.estimate(measure.key), treatment.difference(measure.key), measure.scale)

    def _sheet(self, title: str, keys: list[str], rows: list[list[Cell]], note: str = "") -> Sheet:
        differences = ("Difference", "Difference from", "Difference to") if self.design.swept else ()
        columns = self.design.after_swept([*keys, "Games", "Mean", *INTERVAL, *differences])
        formats = [".12g"] * len(self.design.swept)  # Not grouped in thousands, as one may be a year.
        first = len(formats) + len(keys) + 1
        sizes = [abs(cell) for row in rows if isinstance(cell := row[first], float) and cell]
        figures = "z,.4f" if sizes and max(sizes) < 1 else "z,.0f" if sizes and min(sizes) >= 1000 else "z,.2f"
        return Sheet(title, columns, rows, [*formats, *[""] * (len(keys) + 1), *[figures] * 6], note)

    def _rounds(self) -> Sheet:
        rows: list[list[Cell]] = [
            [*one.cells, name, number, *self._cells(*pair)]
            for name in self.design.series
            for one in self.treatments
            for number, pair in one.by_round(name).items()
        ]
        note = "A round's mean is over the games that reached it."
        return self._sheet("Rounds", ["Series", "Round"], rows, note)._replace(most_shown=MOST_SHOWN)

    def _notes_on_gaps(self) -> str:
        empty = [quoted(name) for name in self.design.series if not any(one.by_round(name) for one in self.treatments)]
        if empty and self.games:
            return f"No round of any game had {listed(empty)}."
        if any(one.estimate().games < self.games for one in self.treatments):
            return "Games in which the outcome has no value are left out, and so are their pairs in a difference."
        return ""

    def _note_on_no_effect(self) -> str:
        """Bots overrule a decision's starting value, for one, and the lab seats its own opponents."""
        first, *others = ([one.estimate(measure.key) for measure in self.design.measures] for one in self.treatments)
        if self.games and others and all(other == first for other in others):
            return "Every treatment gave exactly the same results, so what was swept may play no part in these games."
        return ""
