"""A game in progress: gives each step its luck, and lets bots take their seats."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypedDict

from engine.contract import Bot, Decisions, Engine, State
from engine.logic import Turn
from engine.luck import SeededLuck, derive_seed


class Move(TypedDict):
    seat: int
    decisions: Decisions


@dataclass
class Table:
    engine: Engine
    state: State
    seed: int
    steps: int = 0
    """Submissions so far by all seats, or rounds if they move at once. With the seed, it fixes the next luck."""
    moves: list[Move] = field(default_factory=list)
    """The submissions made at this table."""

    @classmethod
    def begin(cls, engine: Engine, starting_state: State, seed: int) -> Self:
        return cls(engine, engine.start(starting_state, SeededLuck(seed, 0)), seed)

    @property
    def finished(self) -> bool:
        return self.engine.ending(self.state, 0) is not None

    def submit(self, seat: int, decisions: Mapping[str, Any]) -> None:
        outcome = Turn(self.engine, self.state, decisions, SeededLuck(self.seed, self.steps + 1), seat).go()
        self.steps += not self.engine.is_simultaneous or self._rounds(outcome.state) > self._rounds(self.state)
        self.state = outcome.state
        self.moves.append({"seat": seat, "decisions": outcome.decisions})

    def _rounds(self, state: State) -> int:
        return self.engine.rounds(self.engine.view(state, 0))

    def move_bot(self, seat: int, bot: Bot) -> None:
        luck = SeededLuck(derive_seed(self.seed, f"bot#{seat}"), self.steps + 1)
        self.submit(seat, bot(self.engine.view(self.state, seat), seat, luck))

    def play_out(self, bot_for: Callable[[State, int], Bot], until_seat: int | None = None) -> None:
        """Let bots move until the game ends, or until `until_seat` is needed."""
        while not self.finished and until_seat not in (to_move := self.engine.to_move(self.state)):
            self.move_bot(to_move[0], bot_for(self.state, to_move[0]))
