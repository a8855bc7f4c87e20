"""A finished run, as one reader may see it."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from django.contrib.auth.models import User

from engine.ties import averaged, ranks
from main.models import Job, Tournament
from main.naming import display_name
from main.tournaments.entrants import Entrant, schedule_of, strategy_of
from main.tournaments.names import distinct_names

MOST_CELLS_ACROSS = 16
SHADES = 6


@dataclass(frozen=True)
class Row:
    place: int
    """From 1, in the ranking. Unlike a rank it is never shared, so addresses use it."""
    entrant: Entrant
    name: str
    """No other row has it."""
    real_name: str
    """Empty for a house bot, or if the reader may not know it."""
    is_mine: bool
    player: int
    rank: int
    merit: float
    """What is ranked: the mean score, or a ladder's rating."""
    score: float
    games: int
    wins: float | None
    draws: float | None = None
    losses: float | None = None
    cooperation: float | None = None
    """The share of its moves."""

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


def ranking_of(job: Job) -> list[dict[str, Any]]:
    """As stored, but for a ladder of release 0.1, which split identical entries and equal records."""
    rows: list[dict[str, Any]] = job.result.get("ranking", [])
    if job.parameters["format"] != Tournament.Format.LADDER or all("draws" in row for row in rows):
        return rows
    strategies = [strategy_of(job.parameters["entrants"][row["player"]]) for row in rows]
    scores = [round(score, 6) for score in averaged([row["score"] for row in rows], strategies)]
    # It kept no draws or losses, so a record is the mean score and the share of games won.
    won = averaged([(row["wins"] or 0) / max(1, row["games"]) for row in rows], strategies)
    records = list(zip(scores, won, strict=True))
    merits = [round(merit, 6) for merit in averaged([row["merit"] for row in rows], records)]
    mended = [
        row | {"rank": rank, "merit": merit, "score": score}
        for row, rank, merit, score in zip(rows, ranks(merits), merits, scores, strict=True)
    ]
    return sorted(mended, key=lambda row: row["rank"])


class Standings:
    def __init__(self, job: Job, reader: User, names_students: bool) -> None:
        self.job = job
        entrants = job.parameters["entrants"]
        named = User.objects.filter(pk__in=[one.get("student") for one in entrants if names_students])
        names = {user.pk: display_name(user) for user in named}
        self.rows, titles = [], distinct_names(entrants)
        ranking = sorted(ranking_of(job), key=lambda row: (row["rank"], titles[row["player"]].casefold()))
        for place, result in enumerate(ranking, start=1):
            entrant, title = entrants[result["player"]], titles[result["player"]]
            student = entrant.get("student")
            self.rows.append(Row(place, entrant, title, names.get(student, ""), student == reader.pk, **result))
        self.schedule = schedule_of(job, job.result["rounds"])

    @cached_property
    def mine(self) -> Row | None:
        return next((row for row in self.rows if row.is_mine), None)

    @cached_property
    def by_cooperation(self) -> tuple[float, float] | None:
        """The mean score of the half that cooperated most, and of the half that did least, if the two differ."""
        ordered = sorted((row.cooperation, row.score) for row in self.rows if row.cooperation is not None)
        half = len(ordered) // 2
        if half < 2 or ordered[half - 1][0] == ordered[-half][0]:
            return None
        return fmean(score for _share, score in ordered[-half:]), fmean(score for _share, score in ordered[:half])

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
