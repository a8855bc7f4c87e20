"""Sorts a player's games, and what they may start, by what needs them first."""

from datetime import datetime
from typing import NamedTuple

from main.models import Game, Offering


class Choice(NamedTuple):
    offering: Offering
    attempts_used: int
    obstacle: str
    length: int | None


class Due(NamedTuple):
    """A game to finish, or else one to start."""

    closes: datetime
    game: Game | None = None
    choice: Choice | None = None


class Agenda(NamedTuple):
    due: list[Due]
    """The soonest first."""
    under_way: list[Game]
    past: list[Game]
    choices: list[Choice]
    """Those that are not due."""

    @property
    def next_up(self) -> Game | Choice | None:
        """What the page's one primary button is for."""
        due = [one.game or one.choice for one in self.due]
        games = [game for game in self.under_way if not game.original_id]
        return next(iter([*due, *games, *(choice for choice in self.choices if not choice.obstacle)]), None)


def agenda_of(games: list[Game], choices: list[Choice], has_deadlines: bool) -> Agenda:
    """A starting state is due from when it opens until it closes, or until the player has finished a game of it."""
    listed = [game for game in games if not game.is_removed]
    going = [game for game in listed if not (game.finished or game.has_closed) and game.configuration.is_installed]
    settled = {game.starting_state_id for game in games if game.finished and not game.is_practice}
    due = []
    for game in going:
        if game.closes and game.starting_state_id not in settled:
            due.append(Due(game.closes, game=game))
            settled.add(game.starting_state_id)
    for choice in choices if has_deadlines else ():
        if choice.offering.closes and not choice.obstacle and choice.offering.state_id not in settled:
            due.append(Due(choice.offering.closes, choice=choice))
    return Agenda(
        sorted(due, key=lambda one: one.closes),
        [game for game in going if all(one.game is not game for one in due)],
        [game for game in listed if game not in going],
        [choice for choice in choices if all(one.choice is not choice for one in due)],
    )
