"""Plays a class tournament's schedule. It stays quick with hundreds of players, at tables of any size."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from engine.lab.kit import Kit, kit_for
from engine.lab.players import Player
from engine.lab.ratings import Ratings
from engine.lab.runner import Runner
from engine.schedule import Schedule, Seating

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
    a_round = sum(max(costs[at] for at in one.seating) for one in _fixtures(replace(schedule, rounds=1)))
    if a_round * schedule.rounds > seconds:
        schedule = replace(schedule, rounds=max(1, int(seconds / a_round)))

    pieces, totals = list(_pieces(schedule, costs)), Totals(schedule)
    for at, played in enumerate(runner.map(partial(play_piece, schedule, players), pieces, len(pieces))):
        for fixture, (scores, wins) in zip(pieces[at], played, strict=True):
            totals.add(fixture, scores, wins)
    return {"rounds": schedule.rounds, "ranking": totals.ranking(), "grid": totals.grid()}


def _seconds_a_game(kit: Kit, schedule: Schedule, player: Player) -> float:
    bots = [player.bot(kit.engine)] * kit.engine.seats(schedule.start)
    return SECONDS_IN_A_CHUNK / kit.games_in_a_chunk(schedule.start, bots)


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
        seconds += SECONDS_TO_SEAT + len(fixture.rounds) * max(costs[at] for at in fixture.seating)
        if seconds >= SECONDS_IN_A_PIECE:
            yield piece
            piece, seconds = [], 0
    if piece:
        yield piece


def play_piece(schedule: Schedule, players: Sequence[Player], piece: Sequence[Fixture]) -> list[list[list[float]]]:
    """For each fixture and seat, the total score, and the games in which it outscored every other player."""
    kit, played = kit_for(schedule.engine), []
    bots = [player.bot(kit.engine) for player in players]
    seeds = np.array([schedule.luck(round_) for round_ in range(schedule.rounds)], np.uint64)
    play = kit.play if schedule.is_solo else kit.meet
    for seating, rounds in piece:
        games = play(schedule.start, [bots[at] for at in seating], seeds[rounds.start : rounds.stop]).scores.tolist()
        wins = [0.0] * len(seating)
        for scores in games:
            if len(leaders := _leaders(seating, scores)) == 1:
                wins[seating.index(leaders.pop())] += 1
        played.append([[sum(column) for column in zip(*games, strict=True)], wins])
    return played


def _leaders(seating: Seating, scores: Sequence[float]) -> set[int]:
    level = max(scores) - 1e-6
    return {player for player, score in zip(seating, scores, strict=True) if score >= level}


class Totals:
    def __init__(self, schedule: Schedule) -> None:
        count = schedule.players
        self.schedule, self.is_solo = schedule, schedule.is_solo
        self.scores, self.seats, self.games, self.wins = [0.0] * count, [0] * count, [0] * count, [0.0] * count
        self.scores_against, self.seats_against = np.zeros((2, count, count))
        self.alone = np.zeros((count, schedule.rounds))
        self.ratings = Ratings(count)

    def add(self, fixture: Fixture, scores: Sequence[float], wins: Sequence[float]) -> None:
        seating, games = fixture.seating, len(fixture.rounds)
        for player in set(seating):
            self.games[player] += games
        for player, score, won in zip(seating, scores, wins, strict=True):
            self.scores[player] += score
            self.seats[player] += games
            self.wins[player] += won
            for rival in set(seating) - {player}:
                self.scores_against[player, rival] += score
                self.seats_against[player, rival] += games
        if self.is_solo:
            self._add_alone(seating[0], fixture.rounds[0], scores[0])
        elif self.schedule.is_ladder:
            self.ratings.record(seating, _leaders(seating, scores))

    def _add_alone(self, player: int, round_: int, score: float) -> None:
        self.alone[player, round_] = score
        if self.schedule.is_ladder and player == self.schedule.players - 1:
            for table in self.schedule.tables(round_):
                self.ratings.record(table, _leaders(table, self.alone[list(table), round_].tolist()))

    def ranking(self) -> list[dict[str, Any]]:
        """Equal players share a rank. Rounding keeps the order of adding from breaking their tie."""
        means = [round(total / max(1, seats), 6) for total, seats in zip(self.scores, self.seats, strict=True)]
        merits = [round(rating.cautious, 6) for rating in self.ratings.ratings] if self.schedule.is_ladder else means
        return [
            {
                "player": player,
                "rank": 1 + sum(merit > merits[player] for merit in merits),
                "merit": merits[player],
                "score": means[player],
                "games": self.games[player],
                "wins": None if self.is_solo else int(self.wins[player]),
            }
            for player in sorted(range(len(merits)), key=lambda player: -merits[player])
        ]

    def grid(self) -> list[list[float | None]]:
        """The row's mean score against the column. Alone: the percentage of rounds in which it did better."""
        if self.is_solo:
            grid = np.array([50 + 50 * np.sign((own - self.alone).round(6)).mean(axis=1) for own in self.alone])
            np.fill_diagonal(grid, np.nan)
        else:
            grid = self.scores_against / np.where(self.seats_against, self.seats_against, np.nan)
        return [[None if np.isnan(cell) else cell for cell in row] for row in grid.round(2).tolist()]
