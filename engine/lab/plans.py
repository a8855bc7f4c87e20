"""Who plays from which start, and the chunks in which their games are handed to workers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.contract import Bot, State
from engine.lab.errors import LabError
from engine.lab.kit import Batch, Kit, joined
from engine.lab.options import whole_number
from engine.lab.players import BotGiven, Player, blaming, resolve_bot, resolve_bots
from engine.lab.recording import Rounds, record_game
from engine.lab.report import Sheet
from engine.lab.setup import MOST_GAMES, Setup, checked, game_seeds
from engine.lab.tally import Tally
from engine.spreadsheets import csv_pieces

DEFAULT_GAMES = 1000
MOST_TRACES = 100
GAME_COLUMNS = ("outcome", "turns", "score")


class Chunk(NamedTuple):
    first: int
    games: int
    starts: Sequence[State] | None


def chunks_of(games: int, size: int, starts: Sequence[State] | None) -> Iterator[Chunk]:
    for first in range(0, games, size):
        last = min(first + size, games)
        yield Chunk(first, last - first, starts[first:last] if starts else None)


@dataclass(frozen=True)
class Plan:
    """What the chunks of a run share."""

    kit: Kit
    start: State
    seed: int
    players: list[Player]
    """The bot, and the one that it is compared with."""
    opponents: list[Player]
    keeps_rows: bool = False
    rotates: bool = True
    """Whether the table turns by a seat with each game. If not, the player has the first."""

    @property
    def seats(self) -> int:
        return len(self.opponents) + 1

    def seat_in(self, game: int) -> int:
        return game % self.seats if self.rotates else 0

    def lineup(self, player: Player, seat: int) -> list[Bot]:
        """The whole table turned, so that the player has this seat."""
        bots = [one.bot(self.kit.engine) for one in (player, *self.opponents)]
        return bots[-seat:] + bots[:-seat]

    def play(self, player: Player, chunk: Chunk) -> Batch:
        """The player's own column of results."""
        seeds, shape = game_seeds(self.seed, chunk.first, chunk.games), (chunk.games, 1)
        own = Batch(np.empty(shape, np.int8), np.empty(shape), np.empty(chunk.games, np.int32), Counter())
        for offset in range(min(self.seats, chunk.games)):
            seat, games = self.seat_in(chunk.first + offset), slice(offset, None, self.seats)
            bots, their_seeds = self.lineup(player, seat), np.ascontiguousarray(seeds[games])
            with blaming([player, *self.opponents]):
                if chunk.starts:
                    batch = self.kit.play_given(chunk.starts[games], bots, their_seeds)
                else:
                    batch = self.kit.play(self.start, bots, their_seeds)
            own.endings[games, 0], own.scores[games, 0] = batch.endings[:, seat], batch.scores[:, seat]
            own.rounds[games] = batch.rounds
            if self.seats == 1:  # A batch has only the first seat's.
                own.setbacks.update(batch.setbacks)
        return own

    def record(self, player: Player, chunk: Chunk, series: Sequence[str]) -> tuple[Batch, list[Rounds]]:
        """As `play`, with the player's series in each game. No kernel is used, as none has them."""
        batches, recorded = [], []
        for at, seed in enumerate(game_seeds(self.seed, chunk.first, chunk.games).tolist()):
            seat, start = self.seat_in(chunk.first + at), chunk.starts[at] if chunk.starts else self.start
            with blaming([player, *self.opponents]):
                game = record_game(self.kit, start, self.lineup(player, seat), seed, seat, series)
            endings, scores, rounds, setbacks = self.kit.batch_of([game.last_state], self.seats)
            batches.append(
                Batch(endings[:, [seat]], scores[:, [seat]], rounds, Counter() if self.opponents else setbacks)
            )
            recorded.append(game.rounds)
        return joined(batches), recorded

    def tally(self, batch: Batch) -> Tally:
        tally = Tally.of(list(self.kit.engine.endings), batch.endings[:, 0], batch.rounds, batch.scores[:, 0])
        tally.setbacks = batch.setbacks
        return tally

    def columns(self) -> list[str]:
        rivals = [f"against_{column}" for column in GAME_COLUMNS if len(self.players) > 1]
        return ["game", *(["seat"] if self.opponents else []), *GAME_COLUMNS, *rivals]

    def rows(self, chunk: Chunk, batches: Sequence[Batch]) -> str:
        numbers, names = np.arange(chunk.first, chunk.first + chunk.games), np.array(list(self.kit.engine.endings))
        columns = [numbers + 1, *([numbers % self.seats + 1] if self.opponents else [])]
        for batch in batches:
            columns += [names[batch.endings[:, 0]], batch.rounds, batch.scores[:, 0]]
        return "".join(csv_pieces(zip(*(column.tolist() for column in columns), strict=True)))

    def traces(self, games: int, starts: Sequence[State] | None) -> Iterator[Sheet]:
        for game, seed in enumerate(game_seeds(self.seed, 0, games).tolist()):
            for player in self.players:
                bots = self.lineup(player, self.seat_in(game))
                sheet = self.kit.trace(starts[game] if starts else self.start, bots, seed)
                seat = f" in seat {self.seat_in(game) + 1}" if self.opponents else ""
                yield sheet._replace(title=f"Game {game + 1}, {player.name}{seat}: {sheet.title}")


def opponents_for(setup: Setup, given: str | Iterable[BotGiven]) -> list[Player]:
    kit, wanted = setup.kit, setup.kit.engine.seats(setup.start) - 1
    opponents = resolve_bots(kit, given)
    if opponents and not wanted:
        raise LabError(f"opponents: {kit.engine.key} is a game for one. To compare two bots, use “against”.")
    if len(opponents) <= 1:
        return (opponents or [resolve_bot(kit, kit.engine.ladder[1])]) * wanted
    if len(opponents) != wanted:
        raise LabError(f"opponents: The game has {wanted + 1} seats, so name one bot for each other seat, or just one.")
    return opponents


def count_games(given: int | None, starts: Sequence[State] | None, trace: bool) -> int:
    if starts is not None and not starts:
        raise LabError("The options give no game to play.")
    if given is None:
        games = len(starts) if starts else 1 if trace else DEFAULT_GAMES
    else:
        games = checked("games", whole_number(1, MOST_GAMES), given)
    games = min(games, len(starts)) if starts else games
    if trace and games > MOST_TRACES:
        raise LabError(f"trace: At most {MOST_TRACES} games can be traced. Ask for fewer games.")
    return games
