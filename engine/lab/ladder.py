"""A tournament of small random tables, rated by TrueSkill."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from engine.contract import State
from engine.lab.contest import Outcome
from engine.lab.fitness import winners
from engine.lab.histories import draw_ladder
from engine.lab.kit import Kit
from engine.lab.players import Player, blaming, labels
from engine.lab.ratings import Ratings
from engine.lab.report import Report, Sheet
from engine.lab.seating import random_tables
from engine.lab.setup import Setup, game_seeds
from engine.lab.summary import INTERVAL
from engine.text import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_SNAPSHOTS = 200
MOST_TABLES_IN_A_PIECE = 200
"""Rating a table takes longer than a kernel needs to play it."""

Result = tuple[Sequence[int], Sequence[int]]
"""Who sat at a table, and which of them won."""


@dataclass(frozen=True)
class League:
    kit: Kit
    start: State
    seed: int
    players: list[Player]

    def games_in_a_piece(self) -> int:
        """Whole turns of the seats. Where pieces end changes no result."""
        kit, size = self.kit, self.kit.table_size(self.start)
        seats = kit.engine.seats(self.start)
        tables = min(kit.games_in_a_chunk(self.start, [one.bot(kit.engine)] * seats) for one in self.players)
        return size * max(1, min(tables, MOST_TABLES_IN_A_PIECE) // len(self.players))


def climb(setup: Setup, players: list[Player], games: int) -> "Ladder":
    league = League(setup.kit, setup.start, setup.seed, players)
    ladder, size = Ladder(setup, labels(players), games), league.games_in_a_piece()
    firsts = range(0, games, size)
    pieces = (range(at, min(at + size, games)) for at in firsts)
    for played in setup.runner.map(partial(play_tables, league), pieces, len(firsts)):
        for results in played:
            ladder.add(results)
    return ladder


def play_tables(league: League, games: range) -> list[list[Result]]:
    kit, start, played = league.kit, league.start, []
    together = kit.bots_meet(start)
    size = kit.table_size(start)
    turns = (games[first : first + size] for first in range(0, len(games), size))
    deals = (tables for turn in turns for tables in random_tables(len(league.players), size, turn, league.seed))
    for game, tables in zip(games, deals, strict=True):
        results: list[Result] = []
        seeds = game_seeds(league.seed, game, 1)
        for table in tables:
            seated = [league.players[at] for at in table]
            with blaming(seated):
                batch = kit.meet(start, [player.bot(kit.engine) for player in seated], seeds)
            outcomes = map(Outcome, (batch.endings[0] == 0).tolist(), batch.scores[0].tolist())
            results.append((table, sorted(winners(list(zip(table, outcomes, strict=True)), "ending", together))))
        played.append(results)
    return played


class Ladder(Report):
    """It is a whole report after each game that is added."""

    def __init__(self, setup: Setup, names: list[str], planned: int) -> None:
        self.setup, self.names, self.games = setup, names, 0
        self.ratings = Ratings(len(names))
        self.played, self.won = [0] * len(names), [0] * len(names)
        self._snapshots = {0: list(self.ratings.ratings)}
        self._between_snapshots = -(-planned // MOST_SNAPSHOTS)

    def add(self, results: Sequence[Result]) -> None:
        """A game for everyone."""
        for table, won in results:
            self.ratings.record(table, won)
            for player in set(table):
                self.played[player] += 1
                self.won[player] += player in won and len(won) < len(set(table))
        self.games += 1
        if self.games % self._between_snapshots == 0:
            self._snapshots[self.games] = list(self.ratings.ratings)

    def ranking(self) -> list[dict[str, Any]]:
        ratings = self.ratings.ratings
        rows: list[dict[str, Any]] = [
            {
                "rank": 1 + sum(other.cautious > rating.cautious for other in ratings),
                "bot": name,
                "rating": rating.cautious,
                "mu": rating.mu,
                "sigma": rating.sigma,
                "interval": list(rating.interval),
                "games": played,
                "wins": won,
            }
            for name, rating, played, won in zip(self.names, ratings, self.played, self.won, strict=True)
        ]
        return sorted(rows, key=lambda row: row["rank"])

    def history(self) -> dict[str, Any]:
        snapshots = self._snapshots | {self.games: self.ratings.ratings}
        return {"games": list(snapshots)} | {
            part: {name: [getattr(all_[at], part) for all_ in snapshots.values()] for at, name in enumerate(self.names)}
            for part in ("mu", "sigma")
        }

    def heading(self) -> str:
        kit, games = self.setup.kit, counted(self.games, "game")
        tables = f"random tables of {kit.table_size(self.setup.start)}"
        return f"{kit.engine.title}: {len(self.names)} bots, {games} each at {tables}. Seed {self.setup.seed}."

    def as_json(self) -> dict[str, Any]:
        return self.setup.as_json() | {"games": self.games, "ranking": self.ranking(), "history": self.history()}

    def tables(self) -> list[Sheet]:
        columns = ("Rank", "Bot", "Rating", "Skill", "Uncertainty", *INTERVAL, "Games", "Wins")
        rows = [
            (r["rank"], r["bot"], r["rating"], r["mu"], r["sigma"], *r["interval"], r["games"], r["wins"])
            for r in self.ranking()
        ]
        return [Sheet("Ladder", columns, rows, note="The rating is the TrueSkill less three times its uncertainty.")]

    def figure(self) -> "Figure":
        return draw_ladder(self.heading(), self.ranking(), self.history())
