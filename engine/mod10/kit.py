"""Mod10 in the lab: its options, and its kernel for the bots that ship with it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.contract import Bot, State
from engine.files import read_text
from engine.lab.kit import Batch, Kit, Seeds
from engine.lab.options import Option, whole_number
from engine.lab.report import Sheet
from engine.mod10.bots import FixedOrder, at_random, look_ahead
from engine.mod10.cards import TRIPLETS, VALUE, read_cards
from engine.mod10.deals import read_deals
from engine.mod10.rules import Game
from engine.mod10.trace import trace
from engine.mod10.variables import PILES
from engine.table import Table

_FILTER = Option(
    "filter", "give up at turn 7 unless K piles are gone", whole_number(0, PILES), metavar="K", sets="filter"
)
_LOOPS = Option("detect_loops", "end a game as a loop when a position comes back", None, sets="detect_loops")
_DEALS = Option(
    "deals",
    "play each deck in the deck column of a CSV file, in order",
    lambda path: read_deals(read_text(Path(path))),
    metavar="FILE",
)


class Mod10Kit(Kit):
    def options(self, command: str) -> Sequence[Option]:
        return (_DEALS, _FILTER, _LOOPS) if command == "simulate" else (_FILTER, _LOOPS)

    def given_starts(self, start: State, options: Mapping[str, Any]) -> Sequence[State] | None:
        if not options.get("deals"):
            return None
        return [{**start, "variables": start["variables"] | {"deck": deck, "piles": []}} for deck in options["deals"]]

    def games_in_a_chunk(self, start: State, bots: Sequence[Bot]) -> int:
        return 100_000 if _kernel_can_play(start, bots) else 50

    def play(self, start: State, bots: Sequence[Bot], seeds: Seeds) -> Batch:
        if not _kernel_can_play(start, bots):
            return super().play(start, bots, seeds)
        deck = _values(start)
        return _play(start, bots[0], seeds, np.tile(deck, (len(seeds) if len(deck) else 0, 1)))

    def play_given(self, starts: Sequence[State], bots: Sequence[Bot], seeds: Seeds) -> Batch:
        rules = starts[0]["coefficients"]
        if not all(_kernel_can_play(s, bots) and s["variables"]["deck"] and s["coefficients"] == rules for s in starts):
            return super().play_given(starts, bots, seeds)
        return _play(starts[0], bots[0], seeds, np.array([_values(start) for start in starts]))

    def states(self, start: State, bots: Sequence[Bot], seed: int) -> Iterator[State]:
        """A step may skip through many turns, so each is followed again to give the state after every deal."""
        table = Table.begin(self.engine, start, seed)
        yield table.state
        while not table.finished:
            game = Game(table.state)
            table.move_bot(0, bots[0])
            yield from (game.state() for one in game.follow(table.moves[-1]["decisions"]) if one["move"] == "deal")
            yield table.state

    def trace(self, start: State, bots: Sequence[Bot], seed: int) -> Sheet:
        return trace(self.engine, start, bots[0], seed)


def _kernel_can_play(start: State, bots: Sequence[Bot]) -> bool:
    """It knows our bots, and plays from the first deal."""
    v = start["variables"]
    known = all(type(bot) is FixedOrder or bot in (look_ahead, at_random) for bot in bots)
    return known and not (v["piles"] or v["turns"] or v["positions_seen"])


def _values(start: State) -> NDArray[np.uint8]:
    return np.array([VALUE[card] % 10 for card in read_cards(start["variables"]["deck"])], np.uint8)


def _play(start: State, bot: Bot, seeds: Seeds, decks: NDArray[np.uint8]) -> Batch:
    from engine.mod10 import kernel  # Here, so that the kit works without it.

    c = start["coefficients"]
    method = None if isinstance(bot, FixedOrder) else kernel.LOOK_AHEAD if bot is look_ahead else kernel.AT_RANDOM
    order = [kernel.OLDEST_TAKEN[triplet] for triplet in (bot.order if isinstance(bot, FixedOrder) else TRIPLETS)]
    picks = np.array([next((bit for bit in order if valid >> bit & 1), 0) for valid in range(8)], np.uint64)
    rules = (picks, c["turn_limit"], c["filter"], method)
    endings, turns, cleared = kernel.play(seeds, decks, *rules, None)
    if c["detect_loops"]:
        # Watching for loops is slow. A bot without luck never leaves one, so only its timeouts need be played again.
        again = (endings == kernel.TIMEOUT) | (bot is at_random)
        endings[again], turns[again], cleared[again] = kernel.play(
            seeds[again], decks[again] if len(decks) else decks, *rules, kernel.new_memory(c["turn_limit"])
        )
    scores = cleared * float(c["points_per_pile"]) + (endings == kernel.WIN) * float(c["points_for_winning"])
    return Batch(endings[:, None], scores[:, None], turns, Counter())
