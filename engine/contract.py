"""What an engine gives the site and the lab."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.arithmetic import total
from engine.equations import Equation
from engine.faults import Faults
from engine.luck import Luck
from engine.series import Mark, Preset
from engine.text import gettext_noop
from engine.variables import Variable

if TYPE_CHECKING:
    from engine.genes import Genome

State = dict[str, Any]
"""Plain JSON: `{"variables": {...}, "coefficients": {...}}`. A view has the same shape."""

Decisions = dict[str, Any]

Bot = Callable[[State, int, Luck], Decisions]
"""Decides from a seat's view, the seat's number and luck of its own."""


@dataclass(frozen=True)
class Scenario:
    """A starting state that ships with an engine, as changes to its default state."""

    key: str
    name: str
    description: str
    variables: Mapping[str, Any] = field(default_factory=dict)
    coefficients: Mapping[str, Any] = field(default_factory=dict)
    live_description: str = ""
    """What classmates read in its place, if the description speaks of bots."""
    live_name: str = ""
    """What a room is called, if the name counts the players: a room's tables can have any size."""


@dataclass(frozen=True)
class Delay:
    """A switch comes into force once so many `rounds` have been played, unless it is changed first."""

    rounds: int
    meanwhile: Any


@dataclass(frozen=True)
class Result:
    score: float
    parts: Mapping[str, float]
    """They add up to the score."""
    ending: str | None
    """One of the engine's `endings`, or None while the game goes on."""


@dataclass(frozen=True)
class Play:
    """One player's part in one round of a game between bots."""

    score: float
    """So far."""
    move: str = ""
    """In a word, if it is that simple."""
    is_hostile: bool = False
    notes: Sequence[str] = ()
    decisions: Sequence[Decisions] = ()


Duel = Callable[[State, Bot, Bot, int], Sequence[Sequence[Play]]]
"""Plays two bots against each other from a starting state and a seed, and gives both sides of each round."""


class Engine(ABC):
    """A game's rules. They are pure: they change no argument and use no clock, file or global random state."""

    key: str
    version: int
    """Raised whenever the same state, decisions and luck would give another result."""
    holds_bare_key = False
    """Whether `key` without a version goes on meaning this one when newer ones are installed."""
    title: str
    round_name = gettext_noop("Round")
    rounds_name = gettext_noop("rounds")
    turn_is_round = False
    """Whether each of a player's submissions completes exactly one round, unless it leaves the game `is_mid_round`."""
    is_simultaneous = False
    """True of `engine.simultaneous.Simultaneous`, whose seats decide at the same time."""

    variables: Sequence[Variable]
    coefficients: Sequence[Variable]
    decisions: Sequence[str]
    """The names of the variables that a player may set."""

    transient: Sequence[str] = ()
    """The variables that only record how a game has gone. A starting state has them at their defaults."""
    equations: Sequence[Equation] = ()

    endings: Mapping[str, str]
    """Each way that a game can end, with a few words for the player. The first is the one to hope for."""
    score_labels: Mapping[str, str] = {}
    """Words for the parts of the score whose names do not explain them."""
    derived: Sequence[Variable] = ()
    """Labels and units for `derived_series`. The series `health/Fatou` takes those of `health`."""
    presets: Sequence[Preset] = ()
    mark_kinds: Mapping[str, str] = {}
    """Each kind of mark, with its name for a chart's legend."""
    marks_each_turn = False
    """Whether `marks` tells of the player's last turn and the replies to it, and not of the last whole round."""
    setbacks_name = gettext_noop("Setbacks")
    bots: Mapping[str, Bot]
    """By name. `random` makes random legal decisions."""
    ladder: tuple[str, str, str]
    """The names of the weak, the ordinary and the strong bot."""
    house_bots: Sequence[str] = ()
    """Those that a ready-made tournament seats, if the ladder's three would make a misleading field."""

    genomes: "Sequence[Genome]" = ()
    """Its bots that have genes. The first is the one to evolve unless another is named."""
    duel: Duel | None = None
    """For an engine with one seat whose bots can still meet. It gives the scores that its kit's `meet` does."""
    kit: str = ""
    """`module:Class` of its `engine.lab.kit.Kit`, if it has one. A name, so that only the lab loads a kernel."""

    seat_variables: Sequence[str] = ()
    """The lists with an entry for each seat. Generic pages show them as a table of the players."""
    switches: Sequence[str] = ()
    """The coefficients that an instructor may change while a class plays together."""
    table_figures: Sequence[Variable] = ()
    """Labels and units for `table_series`. The projector charts the first."""
    conduct: Variable | None = None
    """Names and labels the series that tells what a seat took or gave in a round. A class's debrief compares it."""
    extremes: Mapping[str, str] = {}
    """Words, by the name of a bot, for a table of that bot alone: "All cooperate". A class is compared with each."""

    scenarios: Sequence[Scenario]
    events_file: Path | None = None
    event_scopes: Sequence[str] = ("game",)

    # Declarations

    def check_start(self, state: State, faults: Faults) -> None:  # noqa: B027
        """Record what makes a well-typed state unfit to start from, beyond each variable's own bounds."""

    @abstractmethod
    def settle(self, state: State, seat: int, given: Decisions, faults: Faults) -> Decisions:
        """Complete well-typed decisions, any of which may be left out, and record the rules that they break."""

    def equations_for(self, view: State) -> Sequence[Equation]:
        """Its `equations`, with any that only this scenario has."""
        return self.equations

    def foreign_state(self, given: dict[str, Any]) -> tuple[State, list[str]] | None:
        """If this JSON is a state in another program's format: ours, and notes on what had no counterpart.

        The state may leave out what takes its default. Raises UnreadableFile if the format is right but damaged.
        """
        return None

    def foreign_events(self, text: str) -> tuple[list[tuple[int, dict[str, str]]], list[str]] | None:
        """If this table has another program's layout of events: its numbered rows in ours, and notes on the rest.

        A row that cannot be translated is given as `{"column": ..., "fault": ...}`, once for each fault.
        """
        return None

    # Play

    def start(self, state: State, luck: Luck) -> State:
        """Turn a starting state into a game's first state: deal, shuffle."""
        return state

    def seats(self, state: State) -> int:
        return 1

    def to_move(self, state: State) -> Sequence[int]:
        """The seats that may submit now, in a game that has not ended."""
        return (0,)

    def is_out(self, state: State, seat: int) -> bool:
        """Whether this seat will never move again, though others play on."""
        return False

    @abstractmethod
    def step(self, state: State, seat: int, decisions: Decisions, luck: Luck) -> State:
        """Play one seat's settled, legal decisions."""

    def view(self, state: State, seat: int) -> State:
        """What this seat may know. Hidden variables are left out or masked."""
        return state

    def player_decides(self, view: State, allowed: Collection[str], decision: str, part: str = "") -> bool:
        """Whether advice on a decision, or on one part or item of it, is of use to the player in the coming turn.

        `allowed` has the decisions that the game's terms give the player.
        """
        return decision in allowed

    def opponent(self, state: State, seat: int) -> Bot:
        """The bot that fills this seat when a student plays."""
        return self.bots[self.ladder[1]]

    # Results

    @abstractmethod
    def ending(self, state: State, seat: int) -> str | None:
        """How the game ended for this seat. It is None for every seat until the game is over."""

    @abstractmethod
    def score_parts(self, view: State, seat: int) -> Mapping[str, float]:
        """The score so far, as named parts."""

    @abstractmethod
    def rounds(self, view: State) -> int:
        """How many rounds are complete."""

    def is_mid_round(self, view: State) -> bool:
        """Whether the last step was only the first stage of a round, such as a vote. It has no report of its own."""
        return False

    def length(self, view: State) -> int | None:
        """How many rounds the game can last, where that is known."""
        return None

    def derived_series(self, view: State) -> Mapping[str, float]:
        """Numbers worth graphing that are not variables of their own."""
        return {}

    def seat_name(self, seat: int) -> str:
        """If series are named after seats, as in `territories/Red`: this seat's name."""
        return ""

    def marks(self, view: State) -> Sequence[Mark]:
        """What happened in the last round that a chart should point out."""
        return ()

    def setbacks(self, view: State) -> Mapping[str, int]:
        """What has gone wrong so far and how often, such as deaths by cause, under words marked for translation."""
        return {}

    # For a class that plays together

    def together(self, start: State) -> tuple[str, State] | None:
        """If classmates play this game through another engine: its name, and this start as one of its own."""
        return None

    def table_sizes(self, start: State) -> Sequence[int]:
        """The numbers of seats that `seated` can give this start."""
        return (self.seats(start),)

    def seated(self, start: State, seats: int) -> State:
        return start

    def stand_in(self, state: State, seat: int) -> Bot:
        """The bot that plays a spare seat, or the move of a student who is absent."""
        return self.bots[self.ladder[1]]

    def switched(self, state: State, changes: Mapping[str, Any]) -> State:
        """The state with some of its `switches` changed, at the start or between rounds."""
        return state | {"coefficients": state["coefficients"] | dict(changes)}

    def delayed_switches(self, state: State) -> Mapping[str, Delay]:
        """Those of its `switches` whose value is set, but not yet in force."""
        return {}

    def stopped(self, state: State) -> State:
        """The state when the instructor ends the game early. An engine with secrets to reveal can finish it here."""
        return state

    def table_series(self, state: State) -> Mapping[str, float]:
        """The `table_figures` of a table. The whole class sees them during play, so they hold no secret."""
        return {}

    # For the lab's forms, which cannot load a kit

    def bots_meet(self, start: State) -> bool:
        """Whether the lab sets bots against each other in one game."""
        return self.seats(start) > 1

    def games_a_second(self, start: State) -> float:
        """Roughly, on one core and with the slowest bot. It sets how large an experiment may be."""
        return 20

    def recorded_games_a_second(self, start: State) -> float:
        """The same while series are recorded, which no kernel does."""
        return min(100, self.games_a_second(start))

    def tell(self, decisions: Decisions) -> str:
        """Settled decisions in words, for a replay or a debrief. If this is empty, they are listed by name."""
        return ""

    # The same for every engine

    @property
    def hoped_for(self) -> str:
        return next(iter(self.endings))

    def default_state(self) -> State:
        return {
            "variables": {variable.name: variable.fresh_default() for variable in self.variables},
            "coefficients": {variable.name: variable.fresh_default() for variable in self.coefficients},
        }

    def starting_state(self, scenario: Scenario) -> State:
        default = self.default_state()
        changed = {
            "variables": {**default["variables"], **scenario.variables},
            "coefficients": {**default["coefficients"], **scenario.coefficients},
        }
        state: State = self.state_shape.clean(copy.deepcopy(changed), "", faults := Faults())
        if faults:
            raise ValueError(f"Scenario {scenario.key}: {faults}")
        return state

    def restart(self, state: State) -> State:
        """A turn of a game as a starting state."""
        fresh = {
            variable.name: variable.fresh_default() for variable in self.variables if variable.name in self.transient
        }
        return {**state, "variables": state["variables"] | fresh}

    def result(self, state: State, seat: int) -> Result:
        parts = self.score_parts(self.view(state, seat), seat)
        return Result(total(parts.values()), parts, self.ending(state, seat))

    def series(self, view: State) -> dict[str, float]:
        """Everything graphable: the view's numbers and yes/no variables, and the derived series."""
        numbers = {name: value + 0 for name, value in view["variables"].items() if isinstance(value, int | float)}
        return {**numbers, **self.derived_series(view)}

    @cached_property
    def state_shape(self) -> Variable:
        return state_shape(self.variables, self.coefficients)

    @cached_property
    def decisions_shape(self) -> Variable:
        return decisions_shape([variable for variable in self.variables if variable.name in self.decisions])


def state_shape(variables: Sequence[Variable], coefficients: Sequence[Variable]) -> Variable:
    return Variable(
        "state",
        "dict",
        attributes=(
            Variable("variables", "dict", attributes=tuple(variables)),
            Variable("coefficients", "dict", attributes=tuple(coefficients)),
        ),
    )


def decisions_shape(decisions: Sequence[Variable]) -> Variable:
    return Variable("decisions", "dict", attributes=tuple(replace(decision, optional=True) for decision in decisions))
