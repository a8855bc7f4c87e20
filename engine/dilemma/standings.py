"""What a tournament found, as JSON, tables and a figure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.contract import State
from engine.dilemma import population
from engine.dilemma.arena import OTHER_SIDE
from engine.dilemma.figure import draw_standings
from engine.dilemma.scoring import Payoffs
from engine.lab.report import Cell, Report, Sheet
from engine.text import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Grid = NDArray[np.float64]
MATCH_COLUMNS = ("a", "b", "score_a", "score_b", "cooperations_a", "cooperations_b")


class Sums(NamedTuple):
    """Over repetitions. The first index is a strategy, and the second its opponent."""

    repetitions: NDArray[np.int64]
    tallies: NDArray[np.int64]
    rates: Grid
    """Points a turn."""
    squares: Grid
    """Of each strategy's points a turn in a whole round robin."""


@dataclass(frozen=True, repr=False, eq=False)
class Standings(Report):
    run: Mapping[str, Any]
    start: State
    names: Sequence[str]
    sums: Sums
    generations: int
    lists_matches: bool

    @property
    def repetitions(self) -> int:
        return int(self.sums.repetitions)

    @cached_property
    def payoffs(self) -> Grid:
        """Each strategy's points a turn against each opponent, in the order of `names`."""
        return self.sums.rates / self.repetitions

    @cached_property
    def cooperation(self) -> Grid:
        """The share of its moves in which each strategy cooperated with each opponent."""
        shares: Grid = self.sums.tallies[..., :2].sum(axis=2) / self.sums.tallies.sum(axis=2)
        return shares

    @cached_property
    def shares(self) -> Grid:
        """Of the population: a row for each generation."""
        return population.evolve(self.payoffs, self.generations)

    @cached_property
    def order(self) -> list[int]:
        """Positions in `names`, the best first."""
        return sorted(range(len(self.names)), key=lambda one: -self._means[one])

    @cached_property
    def ranking(self) -> list[dict[str, Any]]:
        """Equal scores share a rank."""
        return [
            {
                "rank": 1 + sum(mean > self._means[one] for mean in self._means),
                "bot": self.names[one],
                "score": self._each(self._points(self.sums.tallies[one].sum(axis=0))),
                "points_a_turn": self._means[one],
                "margin": self._margin(one),
                "cooperation": float(self.cooperation[one].mean()),
                "final_share": float(self.shares[-1, one]),
            }
            for one in self.order
        ]

    @cached_property
    def matches(self) -> list[dict[str, Any]]:
        """One for each ordered pair, averaged over the repetitions."""
        rows = []
        for (a, name_a), (b, name_b) in product(enumerate(self.names), repeat=2):
            sides = self.sums.tallies[a, b], self.sums.tallies[a, b, OTHER_SIDE]
            totals = [*map(self._points, sides), *(side[:2].sum() for side in sides)]
            rows.append(dict(zip(MATCH_COLUMNS, [name_a, name_b, *map(self._each, totals)], strict=True)))
        return rows

    def as_json(self) -> dict[str, Any]:
        return {
            **self.run,
            "coefficients": self.start["coefficients"],
            "repetitions": self.repetitions,
            "bots": list(self.names),
            "ranking": self.ranking,
            "matches": self.matches,
            "payoffs": self.payoffs.tolist(),
            "cooperation": self.cooperation.tolist(),
            "population": dict(zip(self.names, self.shares.T.tolist(), strict=True)),
        }

    def heading(self) -> str:
        c = self.start["coefficients"]
        length = counted(c["turns"], "turn")
        if c["continuation"]:
            length += f", then each further one with chance {c['continuation']:g}"
        payoffs = ", ".join(f"{name} {c[name]:g}" for name in ("temptation", "reward", "punishment", "sucker"))
        stopped = " Stopped early." if self.run["interrupted"] else ""
        return (
            f"{counted(self.repetitions, 'round robin')}, seed {self.run['seed']}. Matches of {length}; "
            f"noise {c['noise']:g}; {payoffs}.{stopped}"
        )

    def tables(self) -> list[Sheet]:
        ranking = Sheet(
            "Ranking",
            ("Rank", "Strategy", "Points", "Points a turn", "± (95%)", "Cooperation", "Final share"),
            [list(row.values()) for row in self.ranking],
            ("", "", ",.1f", ".3f", ".3f", ".1%", ".1%"),
            "Points are for one match against each strategy, itself included.",
        )
        matches = Sheet("Matches", MATCH_COLUMNS, [list(row.values()) for row in self.matches])
        return [
            *([matches] if self.lists_matches else []),
            ranking,
            self._pairwise("Points a turn against each opponent", self.payoffs, ".2f"),
            self._pairwise("Cooperation with each opponent", self.cooperation, ".0%"),
            self._population(),
        ]

    def figure(self) -> "Figure":
        pairs = np.ix_(self.order, self.order)
        names = [self.names[one] for one in self.order]
        shares = self.shares[:, self.order]
        return draw_standings(self.heading(), names, self.payoffs[pairs], self.cooperation[pairs], shares)

    @cached_property
    def _means(self) -> list[float]:
        """Rounded, so that the order of adding breaks no tie."""
        return [round(mean, 10) for mean in self.payoffs.mean(axis=1).tolist()]

    def _margin(self, one: int) -> float | None:
        """Half the width of a 95% interval for its points a turn, by the normal approximation."""
        if self.repetitions < 2:
            return None
        variance = self.sums.squares[one] / self.repetitions - self.payoffs[one].mean() ** 2
        return round(float(1.96 * np.sqrt(max(0, variance) / (self.repetitions - 1))), 6)

    def _points(self, tally: NDArray[np.int64]) -> Any:
        return Payoffs.among(self.start["coefficients"]).total(tally)

    def _each(self, total: Any) -> float:
        """In one repetition, and whole where it can be."""
        mean = round(float(total) / self.repetitions, 9)
        return int(mean) if mean.is_integer() else mean

    def _pairwise(self, title: str, grid: Grid, spec: str) -> Sheet:
        numbers = [str(number) for number in range(1, len(self.names) + 1)]
        rows: list[list[Cell]] = [
            [row + 1, self.names[one], *grid[one, self.order].tolist()] for row, one in enumerate(self.order)
        ]
        note = "A column is the opponent in the row with that number."
        return Sheet(title, ("No.", "Strategy", *numbers), rows, ("", "", *[spec] * len(numbers)), note)

    def _population(self) -> Sheet:
        shown = sorted({round(self.generations * part) for part in (0, 0.05, 0.1, 0.25, 0.5, 1)})
        by_final_share = sorted(self.order, key=lambda one: -self.shares[-1, one])
        rows = [(self.names[one], *self.shares[shown, one].tolist()) for one in by_final_share]
        columns = ("Strategy", *(f"{generation:,}" for generation in shown))
        return Sheet("Share of the population, by generation", columns, rows, ("", *[".1%"] * len(shown)))
