"""Which named strategy a player's choices were most like."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from engine.arithmetic import total
from engine.dilemma.moves import C, Chance, D, History, Move, Strategy, history
from engine.dilemma.strategies import STRATEGIES
from engine.dilemma.variables import PlayedMatch

FEWEST_MOVES = 5
CLOSE = 0.75
"""A lower agreement is no real likeness: among twenty strategies, one often fits coin tosses nearly this well."""
MOST_TURNS_COMPARED = 200
"""Of each match. Some strategies read their whole history every turn."""


class Choice(NamedTuple):
    mine: History
    theirs: History
    meant: Move


class Resemblance(NamedTuple):
    moves: int
    """How many choices were compared."""
    agreement: dict[str, float]
    """By strategy, the best first: the share of those that it would have made too. Empty if they are too few."""
    never_met: Move | None
    """A partner's move that the player never had to answer, though many strategies differ only in their answer."""

    @property
    def closest(self) -> list[str]:
        best = max(self.agreement.values(), default=0)
        return [name for name, share in self.agreement.items() if share == best]

    @property
    def is_close(self) -> bool:
        return max(self.agreement.values(), default=0) >= CLOSE


def resemblance(matches: Sequence[PlayedMatch], own_turns: Container[int] | None = None) -> Resemblance:
    """Each strategy is asked what it would choose after the moves that the player had seen in that match.

    `own_turns`, counted from 1 through all the matches, leaves out those that someone else played for them.
    """
    choices, before = [], 0
    for match in matches:
        mine, theirs = history(match["mine"]), history(match["theirs"])
        for at, meant in enumerate(history(match["meant"][:MOST_TURNS_COMPARED])):
            if own_turns is None or before + at + 1 in own_turns:
                choices.append(Choice(mine[:at], theirs[:at], meant))
        before += len(mine)
    if len(choices) < FEWEST_MOVES:
        return Resemblance(len(choices), {}, None)
    # Rounded, so that equal shares tie whatever the order in which their chances were added.
    shares = {
        name: round(total(_agreement(strategy, choice) for choice in choices) / len(choices), 9)
        for name, strategy in STRATEGIES.items()
    }
    answered = {choice.theirs[-1] for choice in choices if choice.theirs}
    never_met = next((move for move in (D, C) if move not in answered), None)
    return Resemblance(len(choices), dict(sorted(shares.items(), key=lambda entry: -entry[1])), never_met)


def _agreement(strategy: Strategy, choice: Choice) -> float:
    """The chance that it would have chosen the same."""
    answer = strategy(choice.mine, choice.theirs)
    cooperates = answer.of_cooperating if isinstance(answer, Chance) else float(answer == C)
    return cooperates if choice.meant is C else 1 - cooperates
