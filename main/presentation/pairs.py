"""The pages of the dilemma between classmates. They build on those of the dilemma."""

from functools import cached_property
from typing import Literal, NamedTuple

from django.utils.translation import gettext as _

from engine.contract import State
from engine.dilemma import STRATEGIES, describe
from engine.dilemma.pairs.game import STAND_IN, sparring_partner
from engine.dilemma.pairs.resemblance import FEWEST_MOVES, Resemblance, resemblance
from engine.dilemma.pairs.variables import Variables
from engine.dilemma.strategies import title_of
from engine.dilemma.variables import Coefficients
from main.configurations.rules import Rules
from main.models import Game
from main.presentation.dilemma import BEATS_DEADLOCK, NEVER_FIRST, Match, TwoButtons, exchanges_of
from main.presentation.goals import Grading


class Named(NamedTuple):
    title: str
    description: str


def named(strategy: str) -> Named:
    return Named(title_of(strategy), describe(STRATEGIES[strategy]))


class Partner(NamedTuple):
    """Never a student's name."""

    kind: Literal["strategy", "stand-in", "classmate", "unknown"]
    strategy: Named | None = None
    stood_in: int = 0
    """How many of a classmate's moves in the match the stand-in made."""


class Board:
    stand_in = named(STAND_IN)
    fewest_moves = FEWEST_MOVES
    named = staticmethod(named)

    def __init__(self, view: State, game: Game | None) -> None:
        self.v, self.c = Variables.load(view["variables"]), Coefficients.load(view["coefficients"])
        self._game = game
        self.matches = []
        for at, played in enumerate(self.v.matches):
            mine, theirs = played["mine"], played["theirs"]
            they_meant = self.v.partners[at]["meant"] if self.v.partners else theirs
            exchanges = exchanges_of(mine, theirs, played["meant"], they_meant)
            self.matches.append(Match(at + 1, played["points"], played["their_points"], len(mine), exchanges, None))

    @cached_property
    def partners(self) -> list[Partner]:
        """One for each match, once the game is over."""
        partners, before = [], 0
        for match, partner in zip(self.matches, self.v.partners, strict=False):
            partners.append(self._partner(partner["seat"], range(before + 1, before + match.turns + 1)))
            before += match.turns
        return partners

    @cached_property
    def resemblance(self) -> Resemblance:
        game = self._game
        return resemblance(self.v.matches, self._turns_by_students.get(game.seat, ()) if game and game.match else None)

    def _partner(self, seat: int, turns: range) -> Partner:
        if not self._game:
            return Partner("unknown")
        if strategy := self._seated.get(seat) if self._game.match else sparring_partner(seat):
            return Partner("strategy", named(strategy))
        stood_in = len(set(turns) - self._turns_by_students.get(seat, set()))
        return Partner("stand-in", self.stand_in) if stood_in == len(turns) else Partner("classmate", None, stood_in)

    @cached_property
    def _seated(self) -> dict[int, str]:
        match = self._game and self._game.match
        return dict(match.seats.values_list("number", "bot")) if match else {}

    @cached_property
    def _turns_by_students(self) -> dict[int, set[int]]:
        """By seat, the turns on which a student made the move."""
        match = self._game and self._game.match
        turns: dict[int, set[int]] = {}
        for turn, moves in match.steps.values_list("rounds", "moves") if match else ():
            for move in moves:
                if move["by"] == "student":
                    turns.setdefault(move["seat"], set()).add(turn)
        return turns


GRADING = Grading(goals=(BEATS_DEADLOCK, NEVER_FIRST), weak_bot=None)


class PairsPresenter(TwoButtons):
    folder = "pairs"
    grading = GRADING
    listed_under = "dilemma"

    def describe_table(self, start: State, seats: int) -> str:
        if seats == 2:
            return _("2: one partner throughout")
        if seats > start["variables"]["match_count"]:
            return _("%d: a new partner for each match") % seats
        return _("%(seats)d: %(partners)d partners, in rotation") % {"seats": seats, "partners": seats - 1}

    def board(self, rules: Rules, view: State) -> Board:
        return Board(view, self.game)

    def report(self, rules: Rules, before: State, after: State) -> Board:
        return Board(after, self.game)
