"""Mod10's pages."""

from typing import NamedTuple

from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from engine.contract import State
from engine.mod10.cards import VALUE, is_real_choice, split, valid_triplets
from engine.mod10.variables import Coefficients, Variables
from main.configurations.rules import Rules
from main.presentation.base import Draft, EventExamples, Presenter, Submission
from main.presentation.buttons import read_button
from main.presentation.goals import Grading, ReadyGoal


class Card(NamedTuple):
    code: str

    @property
    def rank(self) -> str:
        return self.code[0].replace("T", "10")

    @property
    def suit(self) -> str:
        return self.code[1]

    @property
    def value(self) -> int:
        return VALUE[self.code]

    @property
    def name(self) -> str:
        ranks = {"A": _("ace"), "J": _("jack"), "Q": _("queen"), "K": _("king")}
        suits = {"c": _("clubs"), "d": _("diamonds"), "h": _("hearts"), "s": _("spades")}
        return _("%(rank)s of %(suit)s") % {"rank": ranks.get(self.rank, self.rank), "suit": suits[self.suit]}


class Triplet(NamedTuple):
    move: str
    cards: list[Card]
    left: list[Card]


class Played(NamedTuple):
    turn: int
    pile: int
    """Counted from 1."""
    is_deal: bool
    cards: list[Card]
    cleared: bool


class Board:
    def __init__(self, view: State) -> None:
        self.v, self.c = Variables.load(view["variables"]), Coefficients.load(view["coefficients"])
        self.piles = [_cards(pile) for pile in self.v.piles]
        current = self.v.piles[self.v.current_pile].split()
        self.is_real_choice = is_real_choice(current)
        self.triplets = [_triplet(current, move) for move in self.v.valid_triplets]
        # Only the current pile is ever examined, and not after the move that ends the game.
        self.untaken = [_triplet(current, move) for move in valid_triplets(current)] if self.v.outcome else []
        self.played = [
            Played(move["turn"], move["pile"] + 1, move["move"] == "deal", _cards(move["cards"]), move["cleared"])
            for move in self.v.last_moves
        ]

    def triplets_with(self, card: Card) -> list[str]:
        return [triplet.move for triplet in self.triplets if card in triplet.cards]


class Controls(NamedTuple):
    """A UserInput may withhold either decision."""

    can_choose: bool
    can_skip: bool


GRADING = Grading(
    goals=(
        ReadyGoal("two-piles", gettext_noop("Two piles are cleared"), "after.piles_cleared >= 2", "once"),
        ReadyGoal("four-piles", gettext_noop("Four piles are cleared"), "after.piles_cleared >= 4", "once"),
    ),
    weak_bot=None,
)


class Mod10Presenter(Presenter):
    folder = "mod10"
    grading = GRADING
    picture = "mod10/picture.svg"
    stylesheets = ("mod10/mod10.css",)
    has_quick_turns = True
    key_series = ("cards_in_deck", "piles_cleared")
    choice_labels = {
        "move": {
            "deal": gettext_noop("deal a card"),
            "old": gettext_noop("take the two oldest cards and the newest"),
            "mixed": gettext_noop("take the oldest card and the two newest"),
            "new": gettext_noop("take the three newest cards"),
        }
    }
    event_examples = EventExamples(
        "The deck has {quantity(after.cards_in_deck, 'cards')}.",
        "after.piles_cleared > before.piles_cleared",
        "after.last_cleared",
    )

    def board(self, rules: Rules, view: State) -> Board:
        return Board(view)

    def form(self, rules: Rules, view: State, draft: Draft) -> Controls:
        permitted = rules.input_shape.attributes_by_name
        return Controls("move" in permitted, "skip" in permitted)

    def read_form(self, rules: Rules, request: HttpRequest) -> Submission:
        return read_button(rules, request)

    def report(self, rules: Rules, before: State, after: State) -> Board:
        return Board(after)


def _triplet(pile: list[str], move: str) -> Triplet:
    taken, left = split(pile, move)
    return Triplet(move, [Card(card) for card in pile if card in taken], [*map(Card, left)])


def _cards(text: str) -> list[Card]:
    return [Card(code) for code in text.split()]
