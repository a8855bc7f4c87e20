"""The dilemma as an engine with one seat."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from engine.contract import Decisions, Engine, State
from engine.dilemma import rules, series
from engine.dilemma.bots import BOTS
from engine.dilemma.duel import duel
from engine.dilemma.equations import EQUATIONS
from engine.dilemma.genome import CHAMPION, MEMORY_ONE, STATE_MACHINE
from engine.dilemma.scenarios import SCENARIOS
from engine.dilemma.scoring import tally
from engine.dilemma.variables import HIDDEN, TRANSIENT, Coefficients, Variables
from engine.faults import Faults
from engine.luck import Luck
from engine.records import declare
from engine.series import Mark
from engine.text import gettext as _
from engine.text import gettext_noop


class Dilemma(Engine):
    key = "dilemma"
    version = 1
    holds_bare_key = True
    title = gettext_noop("The prisoner’s dilemma")
    round_name = gettext_noop("Turn")
    rounds_name = gettext_noop("turns")
    turn_is_round = True

    variables = declare(Variables)
    coefficients = declare(Coefficients)
    decisions = ("move",)
    transient = TRANSIENT
    equations = EQUATIONS

    endings = {
        "ahead": gettext_noop("Ahead of tit for tat"),
        "level": gettext_noop("Level with tit for tat"),
        "behind": gettext_noop("Behind tit for tat"),
    }
    score_labels = series.SCORE_LABELS
    derived = series.DERIVED
    presets = series.PRESETS
    mark_kinds = series.MARK_KINDS
    setbacks_name = gettext_noop("Costly turns")
    bots = BOTS | {"champion": CHAMPION}
    ladder = ("cooperator", "random", "tit-for-tat")
    genomes = (MEMORY_ONE, STATE_MACHINE)
    duel = staticmethod(duel)
    kit = "engine.dilemma.kit:DilemmaKit"
    scenarios = SCENARIOS
    events_file = Path(__file__).with_name("events.csv")

    def check_start(self, state: State, faults: Faults) -> None:
        for name in TRANSIENT:
            if name not in self.decisions and state["variables"][name] != Variables.defaults[name]:
                faults.add(f"variables.{name}", _("This is filled in during play. Leave it at its default."))

    def settle(self, state: State, seat: int, given: Decisions, faults: Faults) -> Decisions:
        return {"move": Variables.defaults["move"]} | given

    def start(self, state: State, luck: Luck) -> State:
        return rules.start(state, luck)

    def step(self, state: State, seat: int, decisions: Decisions, luck: Luck) -> State:
        return rules.play_turn(state, rules.MOVES[decisions["move"]], luck)

    def view(self, state: State, seat: int) -> State:
        if rules.is_over(state):
            return state
        return {**state, "variables": {name: value for name, value in state["variables"].items() if name not in HIDDEN}}

    def ending(self, state: State, seat: int) -> str | None:
        return rules.ending(state)

    def score_parts(self, view: State, seat: int) -> Mapping[str, float]:
        return series.score_parts(view)

    def bots_meet(self, start: State) -> bool:
        return True

    def games_a_second(self, start: State) -> float:
        return 20_000_000 / (rules.mean_match(start) + 20) / len(start["variables"]["opponents"])

    def rounds(self, view: State) -> int:
        return int(view["variables"]["turns_played"])

    def length(self, view: State) -> int | None:
        if view["coefficients"]["continuation"]:
            return None
        return int(view["coefficients"]["turns"] * view["variables"]["match_count"]) or None

    def series(self, view: State) -> dict[str, float]:
        """Without settings, and what is seen only at the end: neither makes a line."""
        left_out = ("shuffled", "match_count", *HIDDEN, *(() if self.rounds(view) else ("payoff", "their_payoff")))
        return {name: value for name, value in super().series(view).items() if name not in left_out}

    def derived_series(self, view: State) -> Mapping[str, float]:
        return series.derived_series(view)

    def marks(self, view: State) -> Sequence[Mark]:
        return series.marks(view)

    def setbacks(self, view: State) -> Mapping[str, int]:
        _cooperated, betrayals, _betraying, deadlocks = tally(*rules.all_moves(view["variables"]["matches"]))
        return series.setbacks(betrayals, deadlocks)
