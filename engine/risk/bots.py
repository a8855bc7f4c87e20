"""The random player, and the move with which bots leave a game that the student is out of."""

from collections.abc import Sequence
from typing import TypeVar

from engine.contract import Decisions, State
from engine.luck import Luck
from engine.risk.cards import Cards
from engine.risk.rules import board_of

CAUTIOUS_BELOW = 50
T = TypeVar("T")


def at_random(view: State, seat: int, luck: Luck) -> Decisions:
    """Places single armies anywhere, turns in a set half the time, and attacks and fortifies at random."""
    board = board_of(view)
    match view["variables"]["phase"]:
        case "cards":
            hand = Cards(*view["variables"]["cards"][seat])
            if hand.must_turn_in or luck.draw("turn_in", 1):
                return {"move": "turn_in", "card_set": _any(list(hand.sets()), luck)}
            return {"move": "keep_cards"}
        case "attack":
            stops = luck.draw("stop", 9) == 0 and board.total_armies(seat) < CAUTIOUS_BELOW
            if stops or not (attacks := board.possible_attacks(seat)):
                return {"move": "end_attacks"}
            source, target, armies = _any(attacks, luck)
            return {"move": "attack", "source": source, "target": target, "amount": armies}
        case "fortify":
            if not (moves := board.possible_fortifications(seat)):
                return {"move": "end_turn"}
            source, target, armies = _any(moves, luck)
            return {"move": "fortify", "source": source, "target": target, "amount": 1 + luck.draw("size", armies - 1)}
    return {"move": "place", "target": _any(board.territories(seat), luck), "amount": 1}


def adjourn(view: State, seat: int, luck: Luck) -> Decisions:
    return {"move": "adjourn"}


def _any(options: Sequence[T], luck: Luck) -> T:
    return options[luck.draw("choice", len(options) - 1)]
