"""A tournament of small random tables, rated by TrueSkill."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from engine.contract import State
from engine.lab.contest import Outcome
from engine.lab.fitness import winners
from engine.lab.histories import draw_ladder
from engine.lab.kit import Kit
from engine.lab.players import Player, blaming, copies, in_order_of_name, labels
from engine.lab.ratings import LadderRatings, Ratings
from engine.lab.report import Report, Sheet
from engine.lab.seating import random_tables
from engine.lab.setup import Setup, game_seeds
from engine.lab.summary import INTERVAL
from engine.text import counted
from engine.ties import ranks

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
        """A multiple of the number of seats. How games are split into pieces changes no result."""
        kit, size = self.kit, self.kit.table_size(self.start)
        seats = kit.engine.seats(self.start)
        tables = min(kit.games_in_a_chunk(self.start, [one.bot(kit.engine)] * seats) for one in self.players)
        return size * max(1, min(tables, MOST_TABLES_IN_A_PIECE) // len(self.players))


def climb(setup: Setup, players: list[Player], games: int) -> "Ladder":
    league = League(setup.kit, setup.start, setup.seed, players)
    ladder, size = Ladder(setup, labels(players), games, copies(players)), league.games_in_a_piece()
    firsts = range(0, games, size)
    pieces = (range(at, min(at + size, games)) for at in firsts)
    for played in setup.runner.map(partial(play_tables, league), pieces, len(firsts)):
        for results in played:
            ladder.add(results)
    return ladder


def play_tables(league: League, games: range) -> list[list[Result]]:
    kit, start, played = league.kit, league.start, []
    together = kit.bots_meet(start)
    size, order = kit.table_size(start), in_order_of_name(league.players)
    # With fewer bots than seats, a seat that not all of them can have is spare, and its win is nobody's.
    own_seats = size - size % len(order) if len(order) < size else size
    turns = (games[first : first + size] for first in range(0, len(games), size))
    deals = (deal for turn in turns for deal in enumerate(random_tables(len(order), size, turn, league.seed)))
    for game, (moved, tables) in zip(games, deals, strict=True):
        results: list[Result] = []
        seeds = game_seeds(league.seed, game, 1)
        for places in tables:
            table = [order[place] for place in places]
            seated = [league.players[at] for at in table]
            with blaming(seated):
                batch = kit.meet(start, [player.bot(kit.engine) for player in seated], seeds)
            outcomes = map(Outcome, (batch.endings[0] == 0).tolist(), batch.scores[0].tolist())
            seats = enumerate(zip(table, outcomes, strict=True))
            counting = [outcome for seat, outcome in seats if (seat - moved) % size < own_seats]
            results.append((table, sorted(winners(counting, "ending", together))))
        played.append(results)
    return played


class Ladder(Report):
    """The ratings so far, which can be reported after any game."""

    def __init__(self, setup: Setup, names: list[str], planned: int, strategies: Sequence[Hashable] = ()) -> None:
        """Bots with equal `strategies` are copies of each other."""
        self.setup, self.names, self.games = setup, names, 0
        self._rated = LadderRatings(strategies or range(len(names)))
        self._snapshots = {0: self._rated.ratings()}
        self._between_snapshots = -(-planned // MOST_SNAPSHOTS)

    @property
    def ratings(self) -> Ratings:
        ratings = Ratings(len(self.names))
        ratings.ratings = self._rated.ratings()
        return ratings

    @property
    def played(self) -> list[int]:
        return [self.games] * len(self.names)

    @property
    def won(self) -> list[float]:
        return [record.wins for record in self._rated.records()]

    def add(self, results: Sequence[Result]) -> None:
        """A game for everyone."""
        self._rated.add_round(results)
        self.games += 1
        if self.games % self._between_snapshots == 0:
            self._snapshots[self.games] = self._rated.ratings()

    def ranking(self) -> list[dict[str, Any]]:
        ratings = self._rated.ratings()
        places = ranks([rating.cautious for rating in ratings])
        rows: list[dict[str, Any]] = [
            {
                "rank": rank,
                "bot": name,
                "rating": rating.cautious,
                "mu": rating.mu,
                "sigma": rating.sigma,
                "interval": list(rating.interval),
                "games": self.games,
                **record._asdict(),
            }
            for name, rank, rating, record in zip(self.names, places, ratings, self._rated.records(), strict=True)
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
        return f"{self.setup.title}: {len(self.names)} bots, {games} each at {tables}. Seed {self.setup.seed}."

    def as_json(self) -> dict[str, Any]:
        return self.setup.as_json() | {"games": self.games, "ranking": self.ranking(), "history": self.history()}

    def tables(self) -> list[Sheet]:
        columns = ("Rank", "Bot", "Rating", "Skill", "Uncertainty", *INTERVAL, "Games", "Wins", "Draws", "Losses")
        counts = ("games", "wins", "draws", "losses")
        rows = [
            (r["rank"], r["bot"], r["rating"], r["mu"], r["sigma"], *r["interval"], *(r[count] for count in counts))
            for r in self.ranking()
        ]
        note = "The rating is the TrueSkill less three times its uncertainty. Equal records share a rating."
        return [Sheet("Ladder", columns, rows, note=note)]

    def figure(self) -> "Figure":
        return draw_ladder(self.heading(), self.ranking(), self.history())
