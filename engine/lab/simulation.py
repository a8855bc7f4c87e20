"""Plays many games with one bot, with two on the same luck, or under each treatment of a sweep."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, overload

from engine.contract import Engine
from engine.lab.comparison import Differences
from engine.lab.errors import LabError
from engine.lab.figures import draw_tally
from engine.lab.output import Destination, are_one_file, writing
from engine.lab.plans import DEFAULT_GAMES as DEFAULT_GAMES
from engine.lab.plans import GAME_COLUMNS as GAME_COLUMNS
from engine.lab.plans import MOST_TRACES as MOST_TRACES
from engine.lab.plans import Chunk, Plan, chunks_of, count_games
from engine.lab.players import BotGiven, labels
from engine.lab.report import Report, Sheet
from engine.lab.runner import Runner
from engine.lab.setup import Setup, StateGiven, prepare
from engine.lab.summary import Summary
from engine.lab.sweep import Sweep
from engine.lab.tally import Tally
from engine.lab.treatments import SweepGiven, axes_of, design_of, plan_of, treatments_of
from engine.spreadsheets import csv_pieces
from engine.text import counted, listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@overload
def simulate(engine: Engine | str, games: int | None = None, *, sweep: SweepGiven, **keywords: Any) -> Sweep: ...
@overload
def simulate(engine: Engine | str, games: int | None = None, **keywords: Any) -> "Simulation": ...
def simulate(
    engine: Engine | str,
    games: int | None = None,
    *,
    bot: BotGiven | None = None,
    against: BotGiven | None = None,
    opponents: str | Iterable[BotGiven] = (),
    state: StateGiven = None,
    settings: Mapping[str, Any] | None = None,
    sweep: SweepGiven | None = None,
    record: str | Iterable[str] = (),
    outcome: str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    games_csv: Destination | None = None,
    rounds_csv: Destination | None = None,
    trace: bool = False,
    runner: Runner | None = None,
    **options: Any,
) -> Report:
    """Play `games` games with `bot`, and each again with `against` or under each treatment of `sweep`.

    `record` names series to keep by round, and `outcome` what to compare. See docs/lab.md.
    """
    set_up = partial(prepare, "simulate", engine, runner=runner or Runner(workers), options=options)
    if not (sweep or record or outcome or rounds_csv):
        setup = set_up(state, settings, seed)
        return _play_plainly(setup, plan_of(setup, bot, against, opponents, bool(games_csv)), games, games_csv, trace)

    given = {"state": state, "bot": bot, "against": against, "opponents": opponents}
    setup, treatments = treatments_of(set_up, axes_of(sweep or {}), given, settings or {}, seed)
    design = design_of(treatments, record, outcome, bool(games_csv), bool(rounds_csv))
    if trace and design.swept:
        raise LabError("trace: A sweep cannot be traced. Trace one treatment, with the same seed.")
    if are_one_file(games_csv, rounds_csv):
        raise LabError("The games and the rounds need a file each.")
    result = Sweep(setup, design, min(count_games(games, one.starts, trace) for one in treatments))
    with writing(games_csv) as games_file, writing(rounds_csv) as rounds_file:
        games_file.writelines(csv_pieces([design.game_columns()]))
        rounds_file.writelines(csv_pieces([design.round_columns()]))
        for game_rows, round_rows in result.play():
            games_file.write(game_rows)
            rounds_file.write(round_rows)
    if design.swept:
        return result
    simulation = Simulation(setup, treatments[0].plan, result.games_asked)
    simulation.tally, simulation.recording = result.treatments[0].tally, result
    if trace:
        simulation.traces = list(treatments[0].plan.traces(simulation.games, treatments[0].starts))
    return simulation


def _play_plainly(
    setup: Setup, plan: Plan, asked: int | None, games_csv: Destination | None, trace: bool
) -> "Simulation":
    starts = setup.kit.given_starts(setup.start, setup.options)
    games = count_games(asked, starts, trace)
    size = setup.kit.games_in_a_chunk(setup.start, plan.lineup(plan.players[0], 0))
    simulation = Simulation(setup, plan, games)
    with writing(games_csv) as file:
        file.writelines(csv_pieces([plan.columns()]))
        for result in setup.runner.map(partial(play_chunk, plan), chunks_of(games, size, starts), -(-games // size)):
            simulation.add(result)
            file.write(result["rows"])
    if trace:
        simulation.traces = list(plan.traces(simulation.games, starts))
    return simulation


def play_chunk(plan: Plan, chunk: Chunk) -> dict[str, Any]:
    batches = [plan.play(player, chunk) for player in plan.players]
    return {
        "tallies": [plan.tally(batch).as_json() for batch in batches],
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
        self.recording: Sweep | None = None
        """Its series, as a sweep of one treatment."""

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
        if self.recording:
            document |= self.recording.about_measures() | self.recording.treatments[0].measured()
        if self.traces:
            document["traces"] = [
                {"title": sheet.title, "columns": list(sheet.columns), "rows": [list(row) for row in sheet.rows]}
                for sheet in self.traces
            ]
        return document

    def tables(self) -> list[Sheet]:
        comparison = [self.differences.table(self.names, self.tally, self.rival)] if self.rival and self.games else []
        own = super().tables()
        recorded = self.recording.tables() if self.recording else []
        return [*self.traces, *comparison, *recorded, *(own[:1] if self.traces else own)]

    def figure(self) -> "Figure":
        if self.recording and self.recording.design.series:
            return self.recording.figure()
        return draw_tally(self.tally, self.heading(), (self.names[1], self.rival) if self.rival else None)
