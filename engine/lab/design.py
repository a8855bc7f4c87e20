"""What a sweep plays and measures, and the piece of it that a worker does: a few games under every treatment."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from engine.contract import State
from engine.lab.kit import Batch, Kit
from engine.lab.plans import GAME_COLUMNS, Chunk, Plan, chunks_of
from engine.lab.recording import Rounds
from engine.lab.report import Cell
from engine.lab.series import SCORE, SUMMARIES, Measure
from engine.lab.statistics import Means, Numbers
from engine.spreadsheets import csv_pieces

CHUNKS_IN_A_PIECE = 4
"""With more treatments than this, a piece has fewer games of each, so that it does not take longer."""


class Treatment(NamedTuple):
    values: Mapping[str, Any]
    """By the swept names."""
    plan: Plan
    starts: Sequence[State] | None = None
    baseline: int = 0
    """The position of the treatment that it is compared with."""

    def cells(self) -> list[Cell]:
        """Its values for a table. A yes or no, a list and an object are written as JSON."""
        values = self.values.values()
        return [one if type(one) in (str, int, float) else json.dumps(one, ensure_ascii=False) for one in values]


class Played(NamedTuple):
    """One treatment's games in one piece. The arrays have a row for each game, and NaN for no value."""

    batch: Batch
    rounds: list[Rounds]
    measures: Numbers
    by_round: Numbers


@dataclass(frozen=True)
class Design:
    treatments: Sequence[Treatment]
    series: Sequence[str]
    measures: Sequence[Measure]
    """The outcome comes first."""
    keeps_games: bool = False
    keeps_rounds: bool = False

    @property
    def swept(self) -> list[str]:
        return list(self.treatments[0].values)

    @property
    def games_in_a_piece(self) -> int:
        """It does not depend on the machine, as sums depend on it."""
        sizes = []
        for plan in (one.plan for one in self.treatments):
            kits = [plan.kit, Kit(plan.kit.engine)] if self.series else [plan.kit]
            sizes += [kit.games_in_a_chunk(plan.start, plan.lineup(plan.players[0], 0)) for kit in kits]
        return max(1, min(sizes) * CHUNKS_IN_A_PIECE // max(CHUNKS_IN_A_PIECE, len(self.treatments)))

    def pieces(self, games: int) -> Iterator[tuple[Chunk, ...]]:
        size = self.games_in_a_piece
        return zip(*(chunks_of(games, size, one.starts) for one in self.treatments), strict=True)

    def game_columns(self) -> list[str]:
        seat = ["seat"] if self._has_seats else []
        return self.after_swept(["game", *seat, *GAME_COLUMNS, *(self.measures[at].key for at in self._of_series)])

    def round_columns(self) -> list[str]:
        return self.after_swept(["game", "round", *self.series])

    def after_swept(self, columns: Sequence[str]) -> list[str]:
        """The swept names, then these. No two columns have one name: a swept `cash` gives way as `swept_cash`."""
        return [*(f"swept_{name}" if name in columns else name for name in self.swept), *columns]

    def play(self, treatment: Treatment, chunk: Chunk) -> Played:
        plan, player = treatment.plan, treatment.plan.players[0]
        batch, rounds = plan.record(player, chunk, self.series) if self.series else (plan.play(player, chunk), [])
        by_round = np.full((chunk.games, max(map(max, rounds), default=0), len(self.series)), np.nan)
        for game, rows in enumerate(rounds):
            by_round[game, np.array(list(rows)) - 1] = np.array(list(rows.values()), np.float64)
        columns = [self._measured(measure, batch, rounds, by_round) for measure in self.measures]
        return Played(batch, rounds, np.array(columns, np.float64).T, by_round)

    def game_rows(self, chunk: Chunk, played: Sequence[Played]) -> Iterator[list[Cell]]:
        endings, of_series = list(self.treatments[0].plan.kit.engine.endings), self._of_series
        cells = [one.cells() for one in self.treatments]
        for game, number in enumerate(range(chunk.first, chunk.first + chunk.games)):
            for treatment, values, (batch, _rounds, measures, _by_round) in zip(
                self.treatments, cells, played, strict=True
            ):
                seat = [treatment.plan.seat_in(number) + 1] if self._has_seats else []
                own = [endings[batch.endings[game, 0]], int(batch.rounds[game]), float(batch.scores[game, 0])]
                further = (None if np.isnan(value := measures[game, at]) else float(value) for at in of_series)
                yield [*values, number + 1, *seat, *own, *further]

    def round_rows(self, chunk: Chunk, played: Sequence[Played]) -> Iterator[list[Cell]]:
        cells = [one.cells() for one in self.treatments]
        for game in range(chunk.games):
            for values, one in zip(cells, played, strict=True):
                for number, row in one.rounds[game].items():
                    yield [*values, chunk.first + game + 1, number, *row]

    @property
    def _has_seats(self) -> bool:
        return any(one.plan.opponents for one in self.treatments)

    @property
    def _of_series(self) -> list[int]:
        return [at for at, measure in enumerate(self.measures) if measure.kind in SUMMARIES]

    def _measured(self, measure: Measure, batch: Batch, rounds: Sequence[Rounds], by_round: Numbers) -> Any:
        if measure.kind == "ending":
            return batch.endings[:, 0] == list(self.treatments[0].plan.kit.engine.endings).index(measure.name)
        if measure.kind == "result":
            return batch.scores[:, 0] if measure.name == SCORE else batch.rounds
        values = by_round[:, :, self.series.index(measure.name)]
        if measure.kind == "last":
            return [values[game, max(rows) - 1] for game, rows in enumerate(rounds)]
        counts, totals = np.isfinite(values).sum(axis=1), np.nansum(values, axis=1)
        return np.where(counts, totals / np.maximum(counts, 1) if measure.kind == "mean" else totals, np.nan)


def play_piece(design: Design, chunks: Sequence[Chunk]) -> dict[str, Any]:
    """Games are paired here, so that only sums travel on and memory stays constant."""
    played = [design.play(treatment, chunk) for treatment, chunk in zip(design.treatments, chunks, strict=True)]
    results = []
    for treatment, own in zip(design.treatments, played, strict=True):
        base = played[treatment.baseline]
        arrays = {"measures": own.measures, "rounds": own.by_round}
        if own is not base:
            shared = min(own.by_round.shape[1], base.by_round.shape[1])
            arrays["differences"] = own.measures - base.measures
            arrays["round_differences"] = own.by_round[:, :shared] - base.by_round[:, :shared]
        means = {name: Means.of(values).cells.tolist() for name, values in arrays.items() if values.size}
        results.append({"tally": treatment.plan.tally(own.batch).as_json(), "means": means})
    return {
        "treatments": results,
        "games": "".join(csv_pieces(design.game_rows(chunks[0], played))) if design.keeps_games else "",
        "rounds": "".join(csv_pieces(design.round_rows(chunks[0], played))) if design.keeps_rounds else "",
    }
