"""Who meets whom in a class tournament, and on what luck. The lab plays by it, and a replay finds its game in it."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.contract import Engine, State
from engine.luck import SeededLuck, derive_seed

Seating = tuple[int, ...]
"""Players' numbers, by seat."""


def plays_alone(engine: Engine, start: State) -> bool:
    """Whether bots can only be compared, each in a game of its own."""
    return engine.seats(start) == 1 and engine.duel is None


@dataclass(frozen=True)
class Schedule:
    engine: Engine
    start: State
    players: int
    rounds: int
    seed: int
    is_ladder: bool
    rotates: bool = True
    """Whether a ladder's table plays from every seat. Runs stored by release 0.1 played from one."""

    @property
    def is_solo(self) -> bool:
        return plays_alone(self.engine, self.start)

    @property
    def table_size(self) -> int:
        return max(2, self.engine.seats(self.start))

    def luck(self, round_: int) -> int:
        """The seed of every game of a round."""
        return derive_seed(self.seed, f"round#{round_}")

    def both_ways(self, one: int, other: int) -> list[Seating]:
        """In a round robin a pair takes alternate seats and then swaps, so that no seat favours either."""
        return [(pair * self.table_size)[: self.table_size] for pair in ((one, other), (other, one))]

    def tables(self, round_: int) -> list[Seating]:
        """A ladder's random tables. The last one's spare seats go to players who have a table already."""
        if self.players < 2:
            return []
        luck, size = SeededLuck(derive_seed(self.seed, "tables"), round_), self.table_size
        order = sorted(range(self.players), key=lambda player: luck.draw(f"place#{player}", 2**62)) * size
        return [tuple(order[first : first + size]) for first in range(0, self.players, size)]

    def seatings(self, table: Seating) -> list[Seating]:
        """A table's games in one round. On a ladder its players move round it, so that no seat favours any."""
        if not (self.is_ladder and self.rotates):
            return [table]
        return list(dict.fromkeys(table[turn:] + table[:turn] for turn in range(len(table))))

    def meetings(self, one: int, other: int) -> Iterator[tuple[int, Seating]]:
        """The round and the seating of each game that the two played together, or side by side."""
        for round_ in range(self.rounds):
            if self.is_solo:
                yield round_, (one, other)
            elif self.is_ladder:
                shared = [table for table in self.tables(round_) if one in table and other in table]
                yield from ((round_, seating) for table in shared for seating in self.seatings(table))
            else:
                yield from ((round_, table) for table in self.both_ways(one, other))
