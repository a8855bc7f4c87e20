"""A finished run, as one reader may see it."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from django.contrib.auth.models import User

from main.models import Job
from main.naming import display_name
from main.tournaments.entrants import Entrant, schedule_of

MOST_CELLS_ACROSS = 16
SHADES = 6


@dataclass(frozen=True)
class Row:
    place: int
    """From 1, in the ranking. Unlike a rank it is never shared, so addresses use it."""
    entrant: Entrant
    real_name: str
    """Empty for a house bot, or if the reader may not know it."""
    is_mine: bool
    player: int
    rank: int
    merit: float
    """What is ranked: the mean score, or a ladder's rating."""
    score: float
    games: int
    wins: int | None

    @property
    def name(self) -> str:
        return str(self.entrant["name"])

    @property
    def student(self) -> int | None:
        return self.entrant.get("student")


class HeatMap(NamedTuple):
    """Its rows and columns are bands of neighbours in the ranking: single entries, if there are few enough."""

    rows: list[list[Row]]
    columns: list[list[Row]]
    cells: list[list[float | None]]
    low: float
    high: float

    def shade(self, value: float) -> int:
        return min(SHADES - 1, int(SHADES * (value - self.low) / (self.high - self.low or 1)))


class Standings:
    def __init__(self, job: Job, reader: User, names_students: bool) -> None:
        self.job = job
        entrants = job.parameters["entrants"]
        named = User.objects.filter(pk__in=[one.get("student") for one in entrants if names_students])
        names = {user.pk: display_name(user) for user in named}
        self.rows = []
        for place, result in enumerate(job.result["ranking"], start=1):
            entrant = entrants[result["player"]]
            student = entrant.get("student")
            self.rows.append(Row(place, entrant, names.get(student, ""), student == reader.pk, **result))
        self.schedule = schedule_of(job, job.result["rounds"])

    @cached_property
    def mine(self) -> Row | None:
        return next((row for row in self.rows if row.is_mine), None)

    def against(self, row: Row, rival: Row) -> float | None:
        value: float | None = self.job.result["grid"][row.player][rival.player]
        return value

    def bands(self) -> list[list[Row]]:
        size = -(-len(self.rows) // MOST_CELLS_ACROSS)
        return [self.rows[first : first + size] for first in range(0, len(self.rows), size)]

    def heat_map(self, block: tuple[int, int] | None = None) -> HeatMap | None:
        """All the bands, or the entries of one `block` of them. None if no two players met."""
        rows = columns = self.bands()
        if block:
            rows, columns = ([[row] for row in rows[band]] for band in block)
        cells = [[self._mean(band, rivals) for rivals in columns] for band in rows]
        values = [cell for line in cells for cell in line if cell is not None]
        return HeatMap(rows, columns, cells, min(values), max(values)) if values else None

    def _mean(self, band: list[Row], rivals: list[Row]) -> float | None:
        values = [value for row in band for rival in rivals if (value := self.against(row, rival)) is not None]
        return fmean(values) if values else None
