"""Plays a class tournament's schedule. It stays quick with hundreds of players, at tables of any size."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from engine.contract import Bot
from engine.lab.kit import Kit, Seeds, kit_for
from engine.lab.players import Player, copies
from engine.lab.ratings import LadderRatings
from engine.lab.runner import Runner
from engine.schedule import Schedule, Seating
from engine.ties import averaged, ranks

SECONDS_IN_A_CHUNK = 0.2
"""What `Kit.games_in_a_chunk` aims at. Estimates come from it, not from a clock, so that they are the same anywhere."""
SECONDS_TO_SEAT = 0.0002
SECONDS_IN_A_PIECE = 0.5


class Fixture(NamedTuple):
    seating: Seating
    rounds: range


def play_league(schedule: Schedule, players: Sequence[Player], seconds: float, runner: Runner) -> dict[str, Any]:
    """Plain JSON: `ranking`, a `grid` of each player against each other, and how many `rounds` fitted in `seconds`."""
    kit = kit_for(schedule.engine)
    costs = [_seconds_a_game(kit, schedule, player) for player in players]
    a_round = sum(_seconds_to_play(schedule, one, costs) for one in _fixtures(replace(schedule, rounds=1)))
    if a_round * schedule.rounds > seconds:
        schedule = replace(schedule, rounds=max(1, int(seconds / a_round)))

    pieces, totals = list(_pieces(schedule, costs)), Totals(schedule, copies(players))
    for at, played in enumerate(runner.map(partial(play_piece, schedule, players), pieces, len(pieces))):
        for fixture, sums in zip(pieces[at], played, strict=True):
            totals.add(fixture, *sums)
    return {"rounds": schedule.rounds, "ranking": totals.ranking(), "grid": totals.grid()}


def _seconds_a_game(kit: Kit, schedule: Schedule, player: Player) -> float:
    bots = [player.bot(kit.engine)] * kit.engine.seats(schedule.start)
    return SECONDS_IN_A_CHUNK / kit.games_in_a_chunk(schedule.start, bots)


def _seconds_to_play(schedule: Schedule, fixture: Fixture, costs: Sequence[float]) -> float:
    return len(fixture.rounds) * len(schedule.seatings(fixture.seating)) * max(costs[at] for at in fixture.seating)


def _fixtures(schedule: Schedule) -> Iterator[Fixture]:
    players, rounds = range(schedule.players), range(schedule.rounds)
    if schedule.is_solo:
        return (Fixture((player,), rounds[at : at + 1]) for at in rounds for player in players)
    if schedule.is_ladder:
        return (Fixture(table, rounds[at : at + 1]) for at in rounds for table in schedule.tables(at))
    return (Fixture(table, rounds) for pair in combinations(players, 2) for table in schedule.both_ways(*pair))


def _pieces(schedule: Schedule, costs: Sequence[float]) -> Iterator[list[Fixture]]:
    piece, seconds = [], 0.0
    for fixture in _fixtures(schedule):
        piece.append(fixture)
        seconds += SECONDS_TO_SEAT + _seconds_to_play(schedule, fixture, costs)
        if seconds >= SECONDS_IN_A_PIECE:
            yield piece
            piece, seconds = [], 0
    if piece:
        yield piece


def play_piece(schedule: Schedule, players: Sequence[Player], piece: Sequence[Fixture]) -> list[list[list[float]]]:
    """For each fixture and seat, the total score, and the games in which it outscored every other player.

    Where the game has cooperation, the rounds in which each cooperated and the rounds that each played follow.
    """
    kit = kit_for(schedule.engine)
    bots = [player.bot(kit.engine) for player in players]
    seeds = np.array([schedule.luck(round_) for round_ in range(schedule.rounds)], np.uint64)
    played = []
    for table, rounds in piece:
        luck = seeds[rounds.start : rounds.stop]
        turns = [_play(kit, schedule, bots, seating, luck) for seating in schedule.seatings(table)]
        # Players rotate through the seats. Each figure is their mean, filed under the seat that they began in.
        played.append(np.mean([np.roll(sums, turn, axis=1) for turn, sums in enumerate(turns)], axis=0).tolist())
    return played


def _play(kit: Kit, schedule: Schedule, bots: Sequence[Bot], seating: Seating, seeds: Seeds) -> list[Sequence[float]]:
    seated = [bots[at] for at in seating]
    if schedule.is_solo:
        batch, cooperated = kit.play(schedule.start, seated, seeds), None
    else:
        batch, cooperated = kit.meet_and_count(schedule.start, seated, seeds)
    wins = [0.0] * len(seating)
    for scores in batch.scores.tolist():
        if len(leaders := _leaders(seating, scores)) == 1:
            wins[seating.index(leaders.pop())] += 1
    moves = [cooperated, [int(batch.rounds.sum())] * len(seating)] if cooperated else []
    return [batch.scores.sum(axis=0).tolist(), wins, *moves]


def _leaders(seating: Seating, scores: Sequence[float]) -> set[int]:
    level = max(scores) - 1e-6
    return {player for player, score in zip(seating, scores, strict=True) if score >= level}


class Totals:
    def __init__(self, schedule: Schedule, strategies: Sequence[Hashable] = ()) -> None:
        """Players with equal `strategies` are copies of each other, and share the mean of their results."""
        count = schedule.players
        self.schedule, self.is_solo, self.strategies = schedule, schedule.is_solo, strategies or range(count)
        self.scores, self.seats, self.games, self.wins = [0.0] * count, [0] * count, [0] * count, [0.0] * count
        self.cooperated, self.moves = [0.0] * count, [0.0] * count
        self.scores_against, self.seats_against = np.zeros((2, count, count))
        self.alone = np.zeros((count, schedule.rounds))
        self.ratings = LadderRatings(self.strategies)
        self._round: list[tuple[Seating, set[int]]] = []
        self._seated: set[int] = set()

    def add(
        self,
        fixture: Fixture,
        scores: Sequence[float],
        wins: Sequence[float],
        cooperated: Sequence[float] = (),
        moves: Sequence[float] = (),
    ) -> None:
        seating, games = fixture.seating, len(fixture.rounds)
        # A spare seat on a ladder counts only for its rivals, and in the grid.
        counted = set(seating) - self._seated
        for player in counted:
            self.games[player] += games
        for seat, player in enumerate(seating):
            for rival in set(seating) - {player}:
                self.scores_against[player, rival] += scores[seat]
                self.seats_against[player, rival] += games
            if player in counted:
                self.scores[player] += scores[seat]
                self.seats[player] += games
                self.wins[player] += wins[seat]
                if moves:
                    self.cooperated[player] += cooperated[seat]
                    self.moves[player] += moves[seat]
        if self.is_solo:
            self._add_alone(seating[0], fixture.rounds[0], scores[0])
        elif self.schedule.is_ladder:
            self._rate(seating, scores)

    def _add_alone(self, player: int, round_: int, score: float) -> None:
        self.alone[player, round_] = score
        if self.schedule.is_ladder and player == self.schedule.players - 1:
            for table in self.schedule.tables(round_):
                self._rate(table, self.alone[list(table), round_].tolist())

    def _rate(self, table: Seating, scores: Sequence[float]) -> None:
        """A player with two seats at a table has the mean of them, and not the better."""
        self._round.append((table, _leaders(table, averaged(scores, table))))
        self._seated.update(table)
        if len(self._seated) == self.schedule.players:
            self.ratings.add_round(self._round)
            self._round, self._seated = [], set()

    def ranking(self) -> list[dict[str, Any]]:
        """Equal players share a rank. A ladder's `games`, `wins`, `draws` and `losses` count its tables."""
        is_ladder, records = self.schedule.is_ladder, self.ratings.records()
        means, cooperation = self._rates(self.scores, self.seats), self._rates(self.cooperated, self.moves)
        merits = [round(rating.cautious, 6) for rating in self.ratings.ratings()] if is_ladder else means
        rows: list[dict[str, Any]] = [
            {
                "player": player,
                "rank": rank,
                "merit": merits[player],
                "score": means[player],
                "games": self.games[player],
                "wins": None if self.is_solo else int(self.wins[player]),
                **(records[player]._asdict() if is_ladder else {}),
                **({"cooperation": cooperation[player]} if self.moves[player] else {}),
            }
            for player, rank in enumerate(ranks(merits))
        ]
        return sorted(rows, key=lambda row: row["rank"])

    def _rates(self, totals: Sequence[float], counts: Sequence[float]) -> list[float]:
        """Rounding keeps the order of adding from breaking a tie."""
        rates = [total / max(1, count) for total, count in zip(totals, counts, strict=True)]
        return [round(rate, 6) for rate in averaged(rates, self.strategies)]

    def grid(self) -> list[list[float | None]]:
        """The row's mean score against the column. Alone: the percentage of rounds in which it did better."""
        if self.is_solo:
            grid = np.array([50 + 50 * np.sign((own - self.alone).round(6)).mean(axis=1) for own in self.alone])
            np.fill_diagonal(grid, np.nan)
        else:
            grid = self.scores_against / np.where(self.seats_against, self.seats_against, np.nan)
        return [[None if np.isnan(cell) else cell for cell in row] for row in grid.round(2).tolist()]
