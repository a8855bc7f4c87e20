"""What is on sale is worth having, though not always."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from benchmarks.lessons.games import (
    GOOD_BOTS,
    VILLAGE,
    Finding,
    changed,
    histories,
    part_of,
    scenario,
    scores,
    seeds,
)
from engine.contract import Bot, Decisions, State
from engine.luck import Luck
from engine.table import Table
from engine.text import words
from engine.village.goods import FARM_SUPPLIES, NET
from engine.village.v2.goods import Prices
from engine.village.v2.season import read

LEAST_POINTS = 0.1
BUYERS = (("champion", 2), ("novice", 1))
"""To whom a thing may prove its worth, in the order of trying, and what each divides the games by."""


def without(start: State, name: str) -> State:
    """The same village, where this good is not sold or this project cannot be built."""
    c = start["coefficients"]
    market = [entry for entry in c["market"] if entry["item"] != name]
    return changed(start, market=market, projects=[entry for entry in c["projects"] if entry["project"] != name])


@dataclass(frozen=True)
class WithNets:
    """Buys this many nets before anything else, and leaves the bot no others to buy."""

    bot: Bot
    nets: int

    def __call__(self, view: State, seat: int, luck: Luck) -> Decisions:
        v, c = read(view)
        price = Prices(v, c).item(NET)
        count = max(0, min(self.nets - len(v.bednet_ages), int(v.cash // price)))
        after = changed(without(view, NET), cash=v.cash - count * price, bednet_ages=v.bednet_ages + [0] * count)
        plan = self.bot(after, seat, luck)
        return plan | {"buy": [*plan.get("buy", ()), {"item": NET, "quantity": count}]}


def each_net_helps(games: int) -> Iterator[Finding]:
    start = scenario("malaria")
    for name in GOOD_BOTS:
        sick, points = [], []
        for nets in range(3):
            played = list(histories(start, WithNets(VILLAGE.bots[name], nets), seeds(part_of(games, 2))))
            ledgers = (ledger for history in played for season in history for ledger in season["health_ledgers"])
            sick.append(sum("malaria" in ledger["illnesses"] for ledger in ledgers) / len(played))
            points.append(fmean(history[-1]["score"] for history in played))
        yield Finding(
            f"Each net helps the {name}",
            f"with 0, 1 and 2 nets: {', '.join(f'{one:.1f}' for one in sick)} person-seasons of malaria; "
            f"mean score {', '.join(f'{one:.1f}' for one in points)}",
            "fewer with each",
            all(more > fewer for more, fewer in pairwise(sick)),
        )


def first_living(start: State, decisions: Decisions, seed: int) -> float:
    table = Table.begin(VILLAGE, start, seed)
    table.submit(0, decisions)
    return float(table.state["variables"]["living"])


def profit(start: State, item: str, games: int) -> float:
    """What it adds to the first season's living, under the starting plan."""
    order = {"buy": [{"item": item, "quantity": 1}]}
    return fmean(first_living(start, order, seed) - first_living(start, {}, seed) for seed in seeds(games))


def inputs_need_rain(games: int) -> Iterator[Finding]:
    normal = scenario("default", droughts_enabled=False)
    dry = scenario("default", droughts_after=0, max_rainfall=normal["coefficients"]["drought_rainfall"] - 1)
    for item in FARM_SUPPLIES:
        in_rain, in_drought = profit(normal, item, games), profit(dry, item, games)
        yield Finding(
            f"Buying {item} is a bet on rain",
            f"{in_rain:+,.0f} CFA in normal rain, {in_drought:+,.0f} in drought",
            "gain, loss",
            in_rain > 0 > in_drought,
        )


def is_clear(gains: NDArray[np.float64]) -> bool:
    """Large enough to matter, and at least twice its standard error."""
    return bool(gains.mean() >= max(LEAST_POINTS, 2 * gains.std(ddof=1) / len(gains) ** 0.5))


def nothing_is_useless(games: int) -> Iterator[Finding]:
    start = scenario("default")
    c = start["coefficients"]
    doubted = [*(entry["item"] for entry in c["market"]), *(entry["project"] for entry in c["projects"])]
    for player, divisor in BUYERS:
        bot, played = VILLAGE.bots[player], seeds(part_of(games, divisor))
        with_all = scores(start, bot, played)
        gains = {name: with_all - scores(without(start, name), bot, played) for name in doubted}
        doubted = [name for name in doubted if not is_clear(gains[name])]
        if useful := [f"{words(name)} {gains[name].mean():.1f}" for name in gains if name not in doubted]:
            yield Finding(f"Worth having, to the {player}", ", ".join(useful), f"{LEAST_POINTS} points", True)
    yield Finding("Nothing is always useless", f"left over: {', '.join(doubted) or 'nothing'}", "nothing", not doubted)
