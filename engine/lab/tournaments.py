"""Sets bots against each other: every table that they can make, in every rotation, on the same luck."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations, permutations
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.contract import Engine, State
from engine.lab.errors import LabError
from engine.lab.figures import draw_ranking
from engine.lab.kit import Kit
from engine.lab.ladder import climb
from engine.lab.options import whole_number
from engine.lab.players import BotGiven, Player, blaming, copies, in_order_of_name, labels, resolve_bots
from engine.lab.report import Report, Sheet
from engine.lab.runner import Runner
from engine.lab.setup import MOST_GAMES, Setup, StateGiven, checked, game_seeds, prepare
from engine.lab.statistics import Moments, Numbers, wilson
from engine.lab.summary import INTERVAL
from engine.text import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DEFAULT_GAMES = 100
MOST_BOTS = 100
MOST_TABLES = 5000
MEASURES = ("points", "hoped_for", "score")


def tournament(
    engine: Engine | str,
    bots: str | Iterable[BotGiven] | None = None,
    games: int | None = None,
    *,
    trueskill: bool = False,
    state: StateGiven = None,
    settings: Mapping[str, Any] | None = None,
    seed: int | None = None,
    workers: int | None = None,
    runner: Runner | None = None,
    **options: Any,
) -> Report:
    """Rank `bots`, or all of the engine's, over `games` games for each seating, or by `trueskill`. See docs/lab.md."""
    setup = prepare("tournament", engine, state, settings, seed, runner or Runner(workers), options)
    kit = setup.kit
    players = resolve_bots(kit, kit.engine.bots if bots is None else bots)
    if not 2 <= len(players) <= MOST_BOTS:
        raise LabError(f"bots: A tournament takes from 2 to {MOST_BOTS} bots.")
    games = None if games is None else checked("games", whole_number(1, MOST_GAMES), games)
    if trueskill:
        return climb(setup, players, games or DEFAULT_GAMES)
    with blaming(players):
        if own := kit.tournament(setup, players, games):
            return own

    order = in_order_of_name(players)
    seatings = [tuple(order[place] for place in places) for places in _seatings(kit, setup.start, len(players))]
    schedule = Schedule(kit, setup.start, setup.seed, players, seatings)
    games, size = games or DEFAULT_GAMES, schedule.seeds_in_a_chunk()
    firsts = range(0, games, size)
    chunks = (range(at, min(at + size, games)) for at in firsts)
    standings = Standings(setup, schedule)
    for result in setup.runner.map(partial(play_seatings, schedule), chunks, len(firsts)):
        standings.add(result)
    return standings


@dataclass(frozen=True)
class Schedule:
    kit: Kit
    start: State
    seed: int
    players: list[Player]
    seatings: list[tuple[int, ...]]
    """Positions in `players`, by seat."""

    def seeds_in_a_chunk(self) -> int:
        """A chunk has every seating, so a tournament that is cut short is still fair."""
        bots = [player.bot(self.kit.engine) for player in self.players]
        seats = self.kit.engine.seats(self.start)
        tables = [table for seating in self.seatings for table in zip(*[iter(seating)] * seats, strict=True)]
        cost = sum(1 / self.kit.games_in_a_chunk(self.start, [bots[at] for at in table]) for table in tables)
        return max(1, int(1 / cost))

    def meetings(self) -> Numbers:
        """How often each pair meets under one seed."""
        met = np.zeros((len(self.players),) * 2, int)
        for seating in self.seatings:
            for one, other in permutations(seating, 2):
                met[one, other] += one != other
        return met


def _seatings(kit: Kit, start: State, players: int) -> list[tuple[int, ...]]:
    if kit.engine.seats(start) == 1:
        return [tuple(range(players))]
    size = kit.table_size(start)
    if math.comb(players, size) > MOST_TABLES:
        raise LabError(f"bots: They make more than {MOST_TABLES:,} tables of {size}. Name fewer.")
    if players >= size:
        tables = list(combinations(range(players), size))
    else:  # Each has its turn at the spare seats.
        tables = [tuple((first + seat) % players for seat in range(size)) for first in range(players)]
    return list(dict.fromkeys(table[turn:] + table[:turn] for table in tables for turn in range(size)))


def play_seatings(schedule: Schedule, games: range) -> dict[str, Any]:
    """Games under one seed are not independent, so a bot's average under a seed counts as one observation."""
    kit, players = schedule.kit, schedule.players
    seeds = game_seeds(schedule.seed, games.start, len(games))
    points, hoped_for, scores = np.zeros((3, len(players), len(games)))
    beaten, seats_taken = np.zeros((len(players),) * 2), np.zeros((len(players), 1))
    for seating in schedule.seatings:
        with blaming([players[at] for at in seating]):
            batch = kit.meet(schedule.start, [players[at].bot(kit.engine) for at in seating], seeds)
        hoped, score = (batch.endings == 0).T.astype(int), batch.scores.T
        for seat, player in enumerate(seating):
            seats_taken[player] += 1
            hoped_for[player] += hoped[seat]
            scores[player] += score[seat]
        for (seat, player), (other, rival) in permutations(enumerate(seating), 2):
            if player != rival:
                won = (np.sign(2 * (hoped[seat] - hoped[other]) + np.sign(score[seat] - score[other])) + 1) / 2
                points[player] += won
                beaten[player, rival] += won.sum()
    averages = (points / schedule.meetings().sum(axis=1, keepdims=True), hoped_for / seats_taken, scores / seats_taken)
    # Copies of a bot have different neighbours at a table, so they share the mean of their results.
    firsts = np.array(copies(players))
    return {"beaten": beaten.tolist()} | {
        measure: [Moments.of(rows[firsts == first].mean(axis=0)).as_json() for first in firsts]
        for measure, rows in zip(MEASURES, averages, strict=True)
    }


def _share_interval(share: Moments) -> list[float]:
    """A bot whose results are all equal has no variance, but its interval must still have some width."""
    interval = (
        share.interval if share.interval and share.stdev > 1e-9 else wilson(share.mean * share.count, share.count)
    )
    return [min(1.0, max(0.0, end)) for end in interval]


class Standings(Report):
    """The standings so far, which can be reported after any chunk."""

    def __init__(self, setup: Setup, schedule: Schedule) -> None:
        self.setup, self.schedule = setup, schedule
        self.names = labels(schedule.players)
        self.measures = {measure: [Moments() for _name in self.names] for measure in MEASURES}
        self.beaten = np.zeros((len(self.names),) * 2)

    def add(self, result: dict[str, Any]) -> None:
        self.beaten += result["beaten"]
        for measure, moments in self.measures.items():
            for total, saved in zip(moments, result[measure], strict=True):
                total.merge(Moments.from_json(saved))

    @property
    def games(self) -> int:
        """For each seating."""
        return self.measures["points"][0].count

    def ranking(self) -> list[dict[str, Any]]:
        points, hoped_for, scores = self.measures.values()
        merits = [(round(one.mean, 12), round(score.mean, 9)) for one, score in zip(points, scores, strict=True)]
        rows: list[dict[str, Any]] = [
            {
                "rank": 1 + sum(merit > merits[at] for merit in merits),
                "bot": name,
                "games": self.games * sum(seating.count(at) for seating in self.schedule.seatings),
                "points": points[at].mean,
                "interval": _share_interval(points[at]),
                "hoped_for": hoped_for[at].mean,
                "score": scores[at].mean,
            }
            for at, name in enumerate(self.names)
        ]
        return sorted(rows, key=lambda row: row["rank"]) if self.games else []

    def head_to_head(self) -> dict[str, dict[str, float]]:
        """The share of their meetings that each bot won against each other."""
        met = self.schedule.meetings() * self.games
        return {
            name: {rival: float(self.beaten[a, b] / met[a, b]) for b, rival in enumerate(self.names) if met[a, b]}
            for a, name in enumerate(self.names)
        }

    def heading(self) -> str:
        games = counted(self.games, "game")
        each = f"in each of {count:,} seatings" if (count := len(self.schedule.seatings)) > 1 else "each"
        return f"{self.setup.title}: {len(self.names)} bots, {games} {each}. Seed {self.setup.seed}."

    def as_json(self) -> dict[str, Any]:
        results = {"games": self.games, "ranking": self.ranking(), "head_to_head": self.head_to_head()}
        return self.setup.as_json() | results

    def tables(self) -> list[Sheet]:
        ranking, shares = self.ranking(), self.head_to_head()
        hoped, order = self.setup.kit.engine.hoped_for, [row["bot"] for row in ranking]
        return [
            Sheet(
                "Ranking",
                ("Rank", "Bot", "Games", "Points", *INTERVAL, hoped.capitalize(), "Mean score"),
                [
                    (r["rank"], r["bot"], r["games"], r["points"], *r["interval"], r["hoped_for"], r["score"])
                    for r in ranking
                ],
                ("", "", "", *[".2%"] * 4),
                f"Points are the share of rivals beaten: by reaching “{hoped}”, or else on score. A tie counts half.",
            ),
            Sheet(
                "Head to head: how often the row beat the column",
                ("Bot", *order),
                [(name, *map(shares[name].get, order)) for name in order],
                ("", *[".1%"] * len(order)),
            ),
        ]

    def figure(self) -> "Figure":
        estimates = [(row["bot"], row["points"], row["interval"]) for row in self.ranking()]
        return draw_ranking(estimates, self.heading(), "Share of rivals beaten, with 95% intervals")
