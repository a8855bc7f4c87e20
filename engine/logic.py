"""The one way into every engine.

state = default_state("village")
outcome = Turn("village", state, {"hours_fishing": 4}, SeededLuck(seed=1)).go()
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from engine.contract import Decisions, Engine, State
from engine.faults import Faults, IllegalDecision
from engine.luck import Luck, SeededLuck
from engine.registry import get_engine
from engine.text import gettext as _
from engine.variables import Variable

__all__ = ["WHOLE_TURN", "IllegalDecision", "Outcome", "SeededLuck", "Turn", "check_starting_state", "default_state"]

WHOLE_TURN = "turn"
"""The key in `IllegalDecision.errors` for a fault that belongs to no one field."""


class Outcome(NamedTuple):
    state: State
    finished: bool
    decisions: Decisions
    """As played, with whatever was left out filled in."""


class Turn:
    """One seat's submission. Without a `seat`, it is that of the first seat to move."""

    def __init__(
        self, engine: Engine | str, state: State, decisions: Mapping[str, Any], luck: Luck, seat: int | None = None
    ) -> None:
        self.engine = _resolve(engine)
        self.state = state
        self.decisions = decisions
        self.luck = luck
        self.seat = seat

    def go(self) -> Outcome:
        """Play the turn, or raise IllegalDecision. Neither changes the state or decisions given."""
        seat, decisions = self.check()
        state = self.engine.step(self.state, seat, decisions, self.luck)
        return Outcome(state, self.engine.ending(state, seat) is not None, decisions)

    def check(self) -> tuple[int, Decisions]:
        """The seat and its complete decisions, or IllegalDecision with every fault. Draws no luck."""
        engine, state = self.engine, self.state
        if engine.ending(state, 0) is not None:
            raise IllegalDecision({WHOLE_TURN: _("The game is over.")})
        to_move = engine.to_move(state)
        seat = to_move[0] if self.seat is None else self.seat
        if seat not in to_move:
            raise IllegalDecision({WHOLE_TURN: _("It is another player's turn.")})
        if not isinstance(self.decisions, Mapping):
            raise IllegalDecision({WHOLE_TURN: _("Decisions must be a set of named values.")})
        faults = Faults()
        decisions = engine.settle(state, seat, engine.decisions_shape.clean(self.decisions, "", faults), faults)
        if faults:
            raise IllegalDecision(faults)
        return seat, decisions


def default_state(engine: Engine | str) -> State:
    return _resolve(engine).default_state()


def check_starting_state(engine: Engine | str, state: Any, shape: Variable | None = None) -> Faults:
    """Every reason why a game cannot start from this state, by path. Empty if it can.

    `shape` stands in for the engine's own declarations, where a site has narrowed or added to them.
    """
    engine, faults = _resolve(engine), Faults()
    cleaned = (shape or engine.state_shape).clean(state, "", faults)
    if not faults.keys() & {"", "variables", "coefficients"}:
        engine.check_start(cleaned, faults)
    return faults


def _resolve(engine: Engine | str) -> Engine:
    return get_engine(engine) if isinstance(engine, str) else engine
