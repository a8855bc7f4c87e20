"""Sorts a player's games, and what they may start, by what needs them first."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from main.live.open_rooms import OpenRoom
from main.models import Assignment, Game
from main.models.assignments import Terms


class Choice(NamedTuple):
    assignment: Assignment
    terms: Terms
    attempts_used: int
    obstacle: str
    length: int | None


class Due(NamedTuple):
    """A game to finish, or else one to start."""

    closes: datetime
    game: Game | None = None
    choice: Choice | None = None


class Agenda(NamedTuple):
    rooms: Sequence[OpenRoom]
    due: list[Due]
    """The soonest first."""
    under_way: list[Game]
    past: list[Game]
    choices: list[Choice]
    """Those that are neither due nor closed."""
    closed: list[Choice]

    @property
    def next_up(self) -> OpenRoom | Game | Choice | None:
        """What the page's one primary button is for."""
        due = [one.game or one.choice for one in self.due]
        games = [game for game in self.under_way if not game.original_id]
        choices = [choice for choice in self.choices if not choice.obstacle]
        return next(iter([*self.rooms, *due, *games, *choices]), None)


def agenda_of(games: list[Game], choices: list[Choice], has_deadlines: bool, rooms: Sequence[OpenRoom] = ()) -> Agenda:
    """An assignment is due from when it opens until it closes, or until the player has finished a game of it."""
    listed = [game for game in games if not game.is_removed and all(one.game is not game for one in rooms)]
    going = [game for game in listed if not (game.finished or game.has_closed) and game.configuration.is_installed]
    settled = {game.offering_id for game in games if game.finished and not (game.is_practice or game.match_id)}
    due = []
    for game in going:
        if game.closes and game.offering_id not in settled:
            due.append(Due(game.closes, game=game))
            settled.add(game.offering_id)
    for choice in choices if has_deadlines else ():
        if choice.terms.closes and not (choice.obstacle or choice.terms.is_excused or choice.assignment.pk in settled):
            due.append(Due(choice.terms.closes, choice=choice))
    others = [choice for choice in choices if all(one.choice is not choice for one in due)]
    closed = [choice for choice in others if has_deadlines and choice.terms.has_closed]
    return Agenda(
        rooms,
        sorted(due, key=lambda one: one.closes),
        [game for game in going if all(one.game is not game for one in due)],
        [game for game in listed if game not in going],
        [choice for choice in others if choice not in closed],
        closed,
    )
