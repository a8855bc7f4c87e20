"""Plays many games with one bot, or with two on the same luck."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from engine.contract import Bot, Engine, State
from engine.lab.comparison import Differences
from engine.lab.errors import LabError
from engine.lab.figures import draw_tally
from engine.lab.kit import Batch, Kit
from engine.lab.options import whole_number
from engine.lab.output import Destination, writing
from engine.lab.players import BotGiven, Player, blaming, labels, resolve_bot, resolve_bots
from engine.lab.report import Sheet
from engine.lab.runner import Runner
from engine.lab.setup import MOST_GAMES, Setup, StateGiven, checked, game_seeds, prepare
from engine.lab.summary import Summary
from engine.lab.tally import Tally
from engine.spreadsheets import csv_pieces
from engine.text import counted, listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DEFAULT_GAMES = 1000
MOST_TRACES = 100
GAME_COLUMNS = ("outcome", "turns", "score")


def simulate(
    engine: Engine | str,
    games: int | None = None,
    *,
    bot: BotGiven | None = None,
    against: BotGiven | None = None,
    opponents: str | Iterable[BotGiven] = (),
    state: StateGiven = None,
    settings: Mapping[str, Any] | None = None,
    seed: int | None = None,
    workers: int | None = None,
    games_csv: Destination | None = None,
    trace: bool = False,
    runner: Runner | None = None,
    **options: Any,
) -> "Simulation":
    """Play `games` games with `bot`, and each again with `against` if that is given. See docs/lab.md."""
    setup = prepare("simulate", engine, state, settings, seed, runner or Runner(workers), options)
    kit = setup.kit
    players = resolve_bots(kit, [bot or kit.default_bot(), *([against] if against else [])])
    plan = Plan(kit, setup.start, setup.seed, players, _opponents(setup, opponents), games_csv is not None)
    starts = kit.given_starts(setup.start, setup.options)
    games = _count_games(games, starts, trace)
    size = kit.games_in_a_chunk(setup.start, plan.lineup(players[0], 0))
    firsts = range(0, games, size)
    chunks = (Chunk(at, min(size, games - at), starts[at : min(at + size, games)] if starts else None) for at in firsts)

    simulation = Simulation(setup, plan, games)
    with writing(games_csv) as file:
        file.writelines(csv_pieces([plan.columns()]))
        for result in setup.runner.map(partial(play_chunk, plan), chunks, len(firsts)):
            simulation.add(result)
            file.write(result["rows"])
    if trace:
        simulation.traces = list(plan.traces(simulation.games, starts))
    return simulation


class Chunk(NamedTuple):
    first: int
    games: int
    starts: Sequence[State] | None


@dataclass(frozen=True)
class Plan:
    """What the chunks of a run share."""

    kit: Kit
    start: State
    seed: int
    players: list[Player]
    """The bot, and the one that it is compared with."""
    opponents: list[Player]
    keeps_rows: bool

    @property
    def seats(self) -> int:
        return len(self.opponents) + 1

    def lineup(self, player: Player, seat: int) -> list[Bot]:
        """The whole table turned, so that the player has this seat."""
        bots = [one.bot(self.kit.engine) for one in (player, *self.opponents)]
        return bots[-seat:] + bots[:-seat]

    def play(self, player: Player, chunk: Chunk) -> Batch:
        """The player's own column of results. Game n has it in seat n, counting round the table."""
        seeds, shape = game_seeds(self.seed, chunk.first, chunk.games), (chunk.games, 1)
        own = Batch(np.empty(shape, np.int8), np.empty(shape), np.empty(chunk.games, np.int32), Counter())
        for offset in range(min(self.seats, chunk.games)):
            seat, games = (chunk.first + offset) % self.seats, slice(offset, None, self.seats)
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
                bots = self.lineup(player, game % self.seats)
                sheet = self.kit.trace(starts[game] if starts else self.start, bots, seed)
                seat = f" in seat {game % self.seats + 1}" if self.opponents else ""
                yield sheet._replace(title=f"Game {game + 1}, {player.name}{seat}: {sheet.title}")


def play_chunk(plan: Plan, chunk: Chunk) -> dict[str, Any]:
    batches = [plan.play(player, chunk) for player in plan.players]
    tallies = []
    for batch in batches:
        tally = Tally.of(list(plan.kit.engine.endings), batch.endings[:, 0], batch.rounds, batch.scores[:, 0])
        tally.setbacks = batch.setbacks
        tallies.append(tally.as_json())
    return {
        "tallies": tallies,
        "differences": Differences.of(*batches).as_json() if len(batches) == 2 else None,
        "rows": plan.rows(chunk, batches) if plan.keeps_rows else "",
    }


class Simulation(Summary):
    """The results so far, which can be reported after any chunk."""

    def __init__(self, setup: Setup, plan: Plan, games_asked: int) -> None:
        super().__init__(Tally(setup.kit.engine.endings))
        self.setup, self.games_asked = setup, games_asked
        self.names = labels(plan.players)
        self.opponents = [player.name for player in plan.opponents]
        self.rival = Tally(setup.kit.engine.endings) if len(plan.players) > 1 else None
        self.differences = Differences()
        self.traces: list[Sheet] = []

    def add(self, result: dict[str, Any]) -> None:
        self.tally.merge(Tally.from_json(result["tallies"][0]))
        if self.rival:
            self.rival.merge(Tally.from_json(result["tallies"][1]))
            self.differences.merge(Differences.from_json(result["differences"]))

    def heading(self) -> str:
        part = f"{self.games:,} of " if self.games < self.games_asked else ""
        games = part + counted(self.games_asked, "game")
        rival = f", compared with {self.names[1]}" if self.rival else ""
        table = f", facing {listed(self.opponents)}" if self.opponents else ""
        return f"{self.setup.title}: {games} by {self.names[0]}{rival}{table}. Seed {self.setup.seed}."

    def as_json(self) -> dict[str, Any]:
        document = self.setup.as_json() | {"bot": self.names[0], "opponents": self.opponents} | super().as_json()
        if self.rival:
            document["against"] = {"bot": self.names[1]} | Summary(self.rival).as_json()
            document["difference"] = self.differences.as_json()
        if self.traces:
            document["traces"] = [
                {"title": sheet.title, "columns": list(sheet.columns), "rows": [list(row) for row in sheet.rows]}
                for sheet in self.traces
            ]
        return document

    def tables(self) -> list[Sheet]:
        comparison = [self.differences.table(self.names, self.tally, self.rival)] if self.rival and self.games else []
        own = super().tables()
        return [*self.traces, *comparison, *(own[:1] if self.traces else own)]

    def figure(self) -> "Figure":
        return draw_tally(self.tally, self.heading(), (self.names[1], self.rival) if self.rival else None)


def _opponents(setup: Setup, given: str | Iterable[BotGiven]) -> list[Player]:
    kit, wanted = setup.kit, setup.kit.engine.seats(setup.start) - 1
    opponents = resolve_bots(kit, given)
    if opponents and not wanted:
        raise LabError(f"opponents: {kit.engine.key} is a game for one. To compare two bots, use “against”.")
    if len(opponents) <= 1:
        return (opponents or [resolve_bot(kit, kit.engine.ladder[1])]) * wanted
    if len(opponents) != wanted:
        raise LabError(f"opponents: The game has {wanted + 1} seats, so name one bot for each other seat, or just one.")
    return opponents


def _count_games(given: int | None, starts: Sequence[State] | None, trace: bool) -> int:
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
