"""What the student sees of the game: the map, the players, a mission and a hand."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from engine.contract import State
from engine.risk.cards import Cards
from engine.risk.classmates import viewer
from engine.risk.missions import MISSIONS
from engine.risk.rules import board_of
from engine.risk.variables import Coefficients, Entry, Variables
from engine.risk.world import COLOURS, CONTINENTS, NAMES, NEIGHBOURS, title
from main.presentation.places import Place
from main.presentation.risk.account import account_of
from main.presentation.risk.drawing import DRAWING


class Player(NamedTuple):
    seat: int
    played_by: str
    """A bot's level or, in a live game, "stand-in". Empty for a student."""
    territories: int
    armies: int
    reinforcements: int
    cards: int
    mission: str
    """Empty while it is a secret, as is the hand."""
    progress: float
    hand: Cards


class Holding(NamedTuple):
    name: str
    held: int
    needed: int


class Table:
    drawing = DRAWING
    names = NAMES
    neighbours = NEIGHBOURS
    continents = CONTINENTS

    def __init__(self, view: State, places: Sequence[Place] = (), is_current: bool = True) -> None:
        self.seat, self.places = viewer(view), places
        self.v, self.c = Variables.load(view["variables"]), Coefficients.load(view["coefficients"])
        self.position = board_of(view)
        self.colours = [_(colour).capitalize() for colour in COLOURS]
        self.players = [self._player(seat) for seat in range(self.c.players)]
        self.me = self.players[self.seat]
        self.goal = MISSIONS[self.v.missions[self.seat]].held_by(self.seat)
        # A student whose time ran out has seen none of what the stand-in did before its last move.
        self.was_stood_in = is_current and bool(places) and places[self.seat].is_stand_in
        earlier = view["variables"].get("classmates", {}).get("earlier", []) if self.was_stood_in else []
        self.account = account_of(earlier + self.v.log)
        self.just_lost = {target for turn in self.account for target in turn.taken.get(self.seat, ())}
        self.holdings = [
            Holding(title(name), [self.v.owners[at] for at in territories].count(self.seat), len(territories))
            for name, _bonus, territories in CONTINENTS
        ]

    def named(self, territories: Iterable[int]) -> list[str]:
        return [NAMES[territory] for territory in territories]

    @property
    def turns_left(self) -> int:
        """The student's remaining turns, this one included, if nobody else is eliminated."""
        return -(-(self.c.turn_limit - self.v.turns) // len(set(self.v.owners)))

    @property
    def turns_played(self) -> int | None:
        """The student's turns so far. They cannot be derived from all players' turns once one is eliminated."""
        if len(set(self.v.owners)) < self.c.players:
            return None
        return len(range(self.seat, self.v.turns, self.c.players))

    @property
    def plays_after(self) -> int:
        """The seat whose turn comes just before the student's."""
        return max(set(self.v.owners), key=lambda seat: (seat - self.seat) % self.c.players)

    @property
    def battle_in_progress(self) -> Entry | None:
        """The latest attack of the turn that is being played."""
        latest = next((entry for entry in reversed(self.v.log) if entry["kind"] in ("attack", "turn")), None)
        return latest if latest and latest["kind"] == "attack" else None

    @property
    def mission_parts(self) -> list[Holding]:
        goal = self.goal
        if goal.territories:
            held = sum(self.v.armies[at] >= goal.armies_each for at in self.position.territories(self.seat))
            return [Holding(_("Territories"), held, goal.territories)]
        parts = [self.holdings[index] for index in goal.continents]
        if goal.any_third:
            others = (holding for holding in self.holdings if holding not in parts)
            nearest = min(others, key=lambda holding: holding.needed - holding.held)
            parts.append(nearest._replace(name=_("A third, such as %s") % nearest.name))
        return parts

    def _played_by(self, seat: int) -> str:
        if seat == self.seat:
            return ""
        if self.places:
            return "stand-in" if self.places[seat].is_stand_in else ""
        return self.c.opponents[(seat - 1) % len(self.c.opponents)]

    def _player(self, seat: int) -> Player:
        mission, position = MISSIONS.get(self.v.missions[seat]), self.position
        return Player(
            seat,
            self._played_by(seat),
            self.v.owners.count(seat),
            position.total_armies(seat),
            position.reinforcements(seat),
            self.v.card_counts[seat],
            mission.describe(seat) if mission else "",
            mission.progress(position, seat) if mission else 0,
            Cards(*self.v.cards[seat]),
        )
