"""The pages of the prisoner's dilemma."""

from typing import NamedTuple

from django.http import HttpRequest
from django.utils.translation import gettext_noop

from engine.contract import State
from engine.dilemma import STRATEGIES, describe
from engine.dilemma.strategies import title_of
from engine.dilemma.variables import Coefficients, PlayedMatch, Secret, Variables
from main.configurations.rules import Rules
from main.presentation.base import Draft, EventExamples, Presenter, Submission
from main.presentation.buttons import read_button
from main.presentation.goals import Grading, ReadyGoal

MOST_TURNS_SHOWN = 60


class Exchange(NamedTuple):
    """One turn's moves as they came out, each C or D."""

    number: int
    mine: str
    theirs: str
    mine_flipped: bool
    theirs_flipped: bool


class Unmasked(NamedTuple):
    name: str
    description: str
    tit_for_tat_points: float
    tit_for_tat_exchanges: list[Exchange]


class Match(NamedTuple):
    number: int
    points: float
    their_points: float
    turns: int
    exchanges: list[Exchange]
    opponent: Unmasked | None
    """Known once the series is over."""


class Choices(NamedTuple):
    moves: tuple[str, ...]
    chosen: str
    """In a live game, the move that is waiting for the round to close."""


class Board:
    def __init__(self, view: State) -> None:
        self.v, self.c = Variables.load(view["variables"]), Coefficients.load(view["coefficients"])
        secrets = view["variables"].get("secrets") or [None] * len(self.v.matches)
        self.matches = [
            _match(number, *pair) for number, pair in enumerate(zip(self.v.matches, secrets, strict=True), start=1)
        ]


class TwoButtons(Presenter):
    """What the game with one seat and the game between classmates share."""

    picture = "dilemma/picture.svg"
    stylesheets = ("dilemma/dilemma.css",)
    has_quick_turns = True
    key_series = ("their_payoff", "cooperation")
    routine_decisions = ("move",)
    event_examples = EventExamples(
        "That earned you {quantity(after.payoff, 'points')}.", "after.their_move == 'defect'", "after.matches"
    )

    def form(self, rules: Rules, view: State, draft: Draft) -> Choices:
        is_sent = self.is_live and not draft.faults
        chosen = draft.submission.typed.get("move", "") if draft.submission and is_sent else ""
        return Choices(("cooperate", "defect"), chosen)

    def read_form(self, rules: Rules, request: HttpRequest) -> Submission:
        return read_button(rules, request)


BEATS_DEADLOCK = ReadyGoal(
    "beats-deadlock",
    gettext_noop("You earn more than if both sides always defected"),
    "after.points > after.turns_played * coefficients.punishment",
)
NEVER_FIRST = ReadyGoal(
    "never-first",
    gettext_noop("You never defect in a match’s first turn"),
    "after.move == 'cooperate' or not (before.match_ended or before.turns_played == 0)",
    "throughout",
)
GRADING = Grading(
    goals=(
        BEATS_DEADLOCK,
        ReadyGoal("level", gettext_noop("You do at least as well as tit for tat"), "ending != 'behind'"),
        NEVER_FIRST,
    ),
)


class DilemmaPresenter(TwoButtons):
    folder = "dilemma"
    grading = GRADING

    def board(self, rules: Rules, view: State) -> Board:
        return Board(view)

    def report(self, rules: Rules, before: State, after: State) -> Board:
        return Board(after)


def _match(number: int, played: PlayedMatch, secret: Secret | None) -> Match:
    mine, theirs = played["mine"], played["theirs"]
    exchanges = exchanges_of(mine, theirs, played["meant"], secret["meant"] if secret else theirs)
    opponent = _unmasked(secret, exchanges) if secret else None
    return Match(number, played["points"], played["their_points"], len(mine), exchanges, opponent)


def _unmasked(secret: Secret, played: list[Exchange]) -> Unmasked:
    name, moves, replies = secret["opponent"], secret["tit_for_tat_moves"], secret["tit_for_tat_replies"]
    # It had the player's luck, so the same turns were flipped.
    exchanges = [turn._replace(mine=moves[turn.number - 1], theirs=replies[turn.number - 1]) for turn in played]
    return Unmasked(title_of(name), describe(STRATEGIES[name]), secret["tit_for_tat_points"], exchanges)


def exchanges_of(mine: str, theirs: str, i_meant: str, they_meant: str) -> list[Exchange]:
    return [
        Exchange(at + 1, mine[at], theirs[at], mine[at] != i_meant[at], theirs[at] != they_meant[at])
        for at in range(len(mine))[-MOST_TURNS_SHOWN:]
    ]
