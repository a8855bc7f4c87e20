"""What the site asks of an engine's presentation."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.utils.translation import gettext, gettext_noop

from engine.contract import Decisions, Engine, State
from engine.events import Notice
from engine.hindsight import Hindsight, Past
from engine.text import rounded
from engine.variables import Variable
from main.configurations.installation import events_file_of
from main.configurations.rules import Rules
from main.models import Game
from main.presentation.goals import Grading
from main.presentation.places import Place, places_at
from main.presentation.scoring import Scoring
from main.presentation.slots import Slots
from main.presentation.state_advice import StateAdvice

FORM_MACHINERY = ("csrfmiddlewaretoken", "turn")
"""The fields of every turn's form that are not decisions."""

_WHOLE_NUMBER = re.compile(r"[+-]?(\d{1,30}|[1-9]\d{0,2}([,\s]\d{3}){1,9})(\.0)?")


class Fault(NamedTuple):
    label: str
    message: str


class EventExamples(NamedTuple):
    """What the form for writing an event suggests."""

    message: str = "It is now {after.NAME}."
    condition: str = "after.NAME > before.NAME"
    for_each: str = "after.NAME"


@dataclass
class Submission:
    """A posted form. Text that is not of its decision's type stays text, for the UserInput's schema to refuse."""

    shape: Variable
    typed: dict[str, Any]
    """The form as it was filled in, to show again."""
    decisions: Decisions = field(default_factory=dict)

    def by_field(self, faults: dict[str, str]) -> dict[str, Fault]:
        located = [(*self.field_of(path), message) for path, message in faults.items()]
        return {name: Fault(label, message) for name, label, message in located}

    def field_of(self, path: str) -> tuple[str, str]:
        """The name and label of the form's field for a path in the decisions."""
        decision = self.shape.attributes_by_name.get(path.partition(".")[0])
        return path, gettext(decision.caption) if decision else ""


class Draft(NamedTuple):
    """What the game page knows about its form."""

    submission: Submission | None
    faults: dict[str, Fault]
    equations_url: str
    """Followed by a name and a slash, it is the address of that variable's equations."""


def whole_number(text: str) -> int | str:
    """Reads 1200, 1,200 and 1 200. Anything else, such as the ambiguous 1.200, is returned as it came."""
    match = _WHOLE_NUMBER.fullmatch(text.strip())
    return int(re.sub(r"[,\s]|\.0$", "", match[0])) if match else text


class Presenter(ABC):
    """Its methods get a seat's view, never the state, and return what its templates need."""

    folder: str
    """In templates/: board.html, form.html, report.html and, with a forecast, forecast.html."""
    stylesheets: tuple[str, ...] = ()
    scripts: tuple[str, ...] = ()
    picture = "site/game.svg"
    """The static file, 8 wide to 5 high, that stands for a game in My games."""
    scenario_pictures: Mapping[str, str] = {}
    """By the key of a shipped scenario, one that takes its place."""
    listed_under = ""
    """The name of another engine, if lists of starting states should show this one's among that one's."""
    has_forecast = False
    has_quick_turns = False
    """The form has its own buttons, and leads straight back to the board, with the last turn's notices.

    templates/games/quick_turn.html says what such a folder holds.
    """
    has_news = False
    """Ending a turn leads straight to the next, whose page shows the folder's news.html with `report` and `notices`."""
    most_repeats = 0
    """How many quiet turns one click may play. It takes `has_news`, `suggested_plan` and `looks_safe`."""
    key_series: tuple[str, ...] = ()
    """The one or two series that a debrief quotes for each round, beside the score."""
    series_ending_at_zero: tuple[str, ...] = ()
    """Those that fall to 0 in the round in which they stop, as `health/Fatou` does when she dies. Name it `health`."""
    end_charge_part = ""
    """The part of the score, if any, that only a finished game is charged."""
    routine_decisions: tuple[str, ...] = ()
    """Those made anew each turn, yet much the same each time. A debrief tells only how they changed."""
    one_off_parts: tuple[str, ...] = ()
    """Parts of those, such as a visit to the doctor, that a debrief tells of every time."""
    naming_decisions: tuple[str, ...] = ()
    """Lists whose texts are not the player's own, but name things in the state. A class's debrief counts each name."""
    choice_labels: Mapping[str, Mapping[Any, str]] = {}
    """By decision, a debrief's words for choices whose names would mean nothing to a player."""
    slots: Mapping[str, Slots] = {}
    """By variable or coefficient, the lists that the state editor shows with a name on each place."""
    event_examples = EventExamples()
    advice = StateAdvice()
    scoring = Scoring()
    grading = Grading()
    yardstick_rivals: tuple[str, ...] = ()
    """Bots that take the strong bot's place as a debrief's yardstick, in a game in which they score more."""

    seat_name = gettext_noop("Player")
    """With its number, a seat's label in a live game."""
    game: Game | None = None
    """The game that is being shown, if `presenter_for` was given one."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    @property
    def seat(self) -> int:
        """Whose view the methods get."""
        return self.game.seat if self.game else 0

    @property
    def is_live(self) -> bool:
        return bool(self.game and self.game.match_id)

    @cached_property
    def places(self) -> list[Place]:
        """By seat, who is at a live game's table. Any other game has none."""
        if not (self.game and self.game.match):
            return []
        match = self.game.match
        return places_at(match.seats.all(), self.seat, match.is_finished, self.seat_label)

    def seat_label(self, seat: int) -> str:
        return f"{gettext(self.seat_name)} {seat + 1}"

    def describe_table(self, start: State, seats: int) -> str:
        """A size of table, as an instructor chooses it in the lobby."""
        return str(seats) if seats > 1 else gettext("1: each student alone")

    def events_file(self) -> Path | None:
        return events_file_of(self.engine)

    def corrected(self, notices: list[Notice]) -> list[Notice]:
        """Stored notices as pages show them. A game keeps the events that it began with, even one worded wrongly."""
        return notices

    def describe_move(self, decisions: Decisions) -> str | None:
        """A played move in a debrief's words. With None, the debrief lists the decisions that changed."""
        return self.engine.tell(decisions) or None

    def rounded(self, series: str, value: float) -> float:
        """A series' value as the report shows it. Graphs, files and debriefs then show the same."""
        return rounded(value)

    def rounded_together(self, series: Mapping[str, float]) -> Mapping[str, int]:
        """Those of a turn's series that are rounded so as to add up to a total. They replace what `rounded` gives."""
        return {}

    def end_charge(self, before: State, after: State) -> float:
        """The points that `end_charge_part` took in a game's last turn."""
        return 0

    @abstractmethod
    def board(self, rules: Rules, view: State) -> Any: ...

    @abstractmethod
    def form(self, rules: Rules, view: State, draft: Draft) -> Any: ...

    @abstractmethod
    def read_form(self, rules: Rules, request: HttpRequest) -> Submission: ...

    @abstractmethod
    def report(self, rules: Rules, before: State, after: State) -> Any: ...

    def fill_blanks(self, view: State, decisions: Decisions) -> None:  # noqa: B027
        """Complete what `read_form` read, where a blank field means more than the rules' default. It is unchecked."""

    def suggested_plan(self, rules: Rules, view: State) -> Decisions:
        """What the form would send if the player changed nothing."""
        return {}

    def filled_in(self, rules: Rules, view: State, decisions: Decisions) -> Submission | None:
        """The form with these settled decisions, for a what-if to start from. None leaves the form as it is."""
        return None

    def hindsight(self, past: Past) -> list[Hindsight]:
        """What went wrong in a finished game, for its ending and its debrief."""
        return []

    def submit_label(self, view: State) -> str:
        """Words for the form's button, where it does something other than end the round."""
        return ""

    def offers_repeats(self, view: State) -> bool:
        return bool(self.most_repeats)

    def why_not_repeat(self, rules: Rules, before: State, after: State) -> str:
        """What a turn brought, apart from its warnings, that calls for a new decision. Empty if nothing did."""
        return ""

    def forecast(self, view: State, decisions: Decisions, seed: int) -> Any:
        """Something with `is_risky`, which makes the page ask before it ends the turn."""
        return None

    def looks_safe(self, view: State, decisions: Decisions, seed: int) -> bool:
        """Whether a quiet turn may be repeated without the player seeing its forecast."""
        return False
