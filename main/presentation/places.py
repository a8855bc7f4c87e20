"""Who sits at a live game's table, as far as one of its players may know."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from engine.text import words
from main.models import Seat


class Place(NamedTuple):
    number: int
    label: str
    """Neutral, such as "Player 2": never a student's name."""
    is_you: bool
    is_stand_in: bool
    """Nobody has the seat, or a stand-in played its student's last move."""
    is_out: bool
    bot: str
    """The title of a bot that faculty seated, once the game is over. Until then it passes for a student."""


def bot_title(name: str) -> str:
    return words(name).capitalize()


def places_at(seats: Iterable[Seat], own: int, is_over: bool, label: Callable[[int], str]) -> list[Place]:
    return [
        Place(
            seat.number,
            label(seat.number),
            is_you=seat.number == own,
            is_stand_in=not seat.bot and (seat.game_id is None or seat.missed > 0),
            is_out=seat.is_out,
            bot=bot_title(seat.bot) if is_over and seat.bot else "",
        )
        for seat in seats
    ]
