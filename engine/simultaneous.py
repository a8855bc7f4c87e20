"""Games in which the seats decide at the same time."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property

from engine.contract import Decisions, Engine, State, state_shape
from engine.luck import Luck
from engine.variables import Variable

PENDING = "pending"
"""The variable that holds the moves made so far, from a step's first move until its last. No view has it."""


class Simultaneous(Engine):
    """A subclass writes `joint_step` in place of `step`, and `seat_view` in place of `view`.

    Seats may submit in any order, and the last one resolves the step. All the steps of a round share that round's luck.
    """

    is_simultaneous = True

    def deciders(self, state: State) -> Sequence[int]:
        """The seats that have a decision to make in this step."""
        return [seat for seat in range(self.seats(state)) if not self.is_out(state, seat)]

    @abstractmethod
    def joint_step(self, state: State, moves: Mapping[int, Decisions], luck: Luck) -> State:
        """Play the settled, legal decisions of all the deciders, which come in the order of their seats."""

    def seat_view(self, state: State, seat: int) -> State:
        """What this seat may know between steps."""
        return state

    def to_move(self, state: State) -> Sequence[int]:
        if PENDING not in state["variables"]:
            return self.deciders(state)
        moved = {move["seat"] for move in state["variables"][PENDING]}
        return [seat for seat in self.deciders(state) if seat not in moved]

    def step(self, state: State, seat: int, decisions: Decisions, luck: Luck) -> State:
        moves = {seat: decisions}
        if earlier := state["variables"].get(PENDING):
            moves = dict(sorted((moves | {move["seat"]: move["decisions"] for move in earlier}).items()))
        if len(moves) == len(self.deciders(state)):
            return self.joint_step(_between_steps(state), moves, luck)
        pending = [{"seat": mover, "decisions": made} for mover, made in moves.items()]
        return state | {"variables": state["variables"] | {PENDING: pending}}

    def view(self, state: State, seat: int) -> State:
        return self.seat_view(_between_steps(state), seat)

    @cached_property
    def state_shape(self) -> Variable:
        move = Variable("entry", "dict", attributes=(Variable("seat", "int"), self.decisions_shape))
        return state_shape([*self.variables, Variable(PENDING, "list", listof=move, optional=True)], self.coefficients)


def _between_steps(state: State) -> State:
    if PENDING not in state["variables"]:
        return state
    return state | {"variables": {name: value for name, value in state["variables"].items() if name != PENDING}}
