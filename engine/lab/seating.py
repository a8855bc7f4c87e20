"""Deals many players into small random tables."""

import zlib
from collections.abc import Iterator

import numpy as np

from engine.schedule import Seating


def dice(seed: int, purpose: str, number: int = 0) -> np.random.RandomState:
    """NumPy promises never to change this older generator's draws, so a seed keeps its meaning."""
    return np.random.RandomState([*divmod(seed, 2**32), zlib.crc32(purpose.encode()), *divmod(number, 2**32)])


def random_tables(players: int, size: int, games: range, seed: int) -> Iterator[list[Seating]]:
    """For each game, tables at which everyone plays. In `size` games running, each player has each seat.

    The last table's spare seats go to players who then play twice.
    """
    full = players // size
    for game in games:
        deal, turn = divmod(game - games.start, size)
        order = dice(seed, "deal", games.start + deal).permutation(players)
        tables, luck = np.resize(order, (-(-players // size), size)), dice(seed, "tables", game)
        for seat in range(size):
            tables[:full, seat] = luck.permutation(tables[:full, seat])
        yield [tuple(table) for table in np.roll(tables, turn, axis=1).tolist()]
