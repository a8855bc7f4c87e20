"""Plays a pool of genes on common luck: against each other, against a field, or alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.contract import State
from engine.genes import Genes, Genome
from engine.lab.kit import Kit
from engine.lab.players import Player, blaming
from engine.lab.runner import Runner
from engine.lab.seating import random_tables
from engine.lab.setup import game_seeds
from engine.schedule import Seating

FEWEST_PIECES = 12
"""So that several workers can share even a quick generation."""


class Outcome(NamedTuple):
    """One player's, in one game. The greater is the better."""

    hoped_for: bool
    score: float


class Fixture(NamedTuple):
    seating: Seating
    """Positions in the pool. The field's are negative: -1 is its first."""
    games: range


class Piece(NamedTuple):
    genes: Mapping[int, Genes]
    fixtures: Sequence[Fixture]


class Game(NamedTuple):
    number: int
    outcomes: list[tuple[int, Outcome]]
    """Of those at the table who are in the pool, each with its position there."""


@dataclass(frozen=True)
class Contest:
    kit: Kit
    start: State
    seed: int
    genome: Genome
    field: Sequence[Player]

    @property
    def is_within_pool(self) -> bool:
        return not self.field and self.kit.engine.seats(self.start) > 1

    @property
    def table_size(self) -> int:
        return self.kit.table_size(self.start)

    def games_in_a_chunk(self) -> int:
        bots = [self.genome.bot(self.genome.defaults())] * self.kit.engine.seats(self.start)
        return self.kit.games_in_a_chunk(self.start, bots)

    def play(self, pool: Sequence[Genes], games: range, runner: Runner) -> Iterator[Game]:
        """Everyone plays each of these games, whose number decides its luck. It ends early if interrupted."""
        total = len(pool) * len(games) // (self.table_size if self.is_within_pool else 1)
        size = max(1, min(self.games_in_a_chunk(), total // FEWEST_PIECES))
        pieces = list(_pieces(pool, self._fixtures(len(pool), games), size))
        for at, played in enumerate(runner.map(partial(play_piece, self), pieces, len(pieces))):
            for (seating, numbers), (hoped_for, scores) in zip(pieces[at].fixtures, played, strict=True):
                for number, *row in zip(numbers, hoped_for, scores, strict=True):
                    seats = zip(seating, *row, strict=True)
                    yield Game(number, [(player, Outcome(*outcome)) for player, *outcome in seats if player >= 0])

    def _fixtures(self, players: int, games: range) -> Iterator[Fixture]:
        if self.is_within_pool:
            for game, tables in zip(games, random_tables(players, self.table_size, games, self.seed), strict=True):
                yield from (Fixture(table, range(game, game + 1)) for table in tables)
        elif not self.field:
            yield from (Fixture((player,), games) for player in range(players))
        else:  # Each game uses the field's next bot. After the last of them, the player moves to the next seat.
            size, count = self.table_size, len(self.field)
            for offset, game in enumerate(games[: size * count]):
                rivals, seat = [~((game + at) % count) for at in range(size - 1)], game // count % size
                for player in range(players):
                    table = (player, *rivals)
                    yield Fixture(table[-seat:] + table[:-seat], games[offset :: size * count])


def _pieces(pool: Sequence[Genes], fixtures: Iterator[Fixture], size: int) -> Iterator[Piece]:
    def piece() -> Piece:
        return Piece({at: pool[at] for fixture in batch for at in fixture.seating if at >= 0}, batch)

    batch: list[Fixture] = []
    count = 0
    for seating, games in fixtures:
        for first in range(0, len(games), size):
            batch.append(Fixture(seating, games[first : first + size]))
            count += len(batch[-1].games)
            if count >= size:
                yield piece()
                batch, count = [], 0
    if batch:
        yield piece()


def play_piece(contest: Contest, piece: Piece) -> list[list[list[list[float]]]]:
    """For each fixture, who reached the hoped-for ending and the scores: a row for each game."""
    kit, played = contest.kit, []
    bots = {at: contest.genome.bot(genes) for at, genes in piece.genes.items()}
    bots |= {~at: player.bot(kit.engine) for at, player in enumerate(contest.field)}
    first = min(games[0] for _seating, games in piece.fixtures)
    seeds = game_seeds(contest.seed, first, max(games[-1] for _seating, games in piece.fixtures) - first + 1)
    with blaming(contest.field):
        for seating, games in piece.fixtures:
            theirs = np.ascontiguousarray(seeds[games[0] - first : games[-1] - first + 1 : games.step])
            batch = (kit.meet if len(seating) > 1 else kit.play)(contest.start, [bots[at] for at in seating], theirs)
            played.append([(batch.endings == 0).tolist(), batch.scores.tolist()])
    return played
