"""Mod10: a solitaire game of triplets that sum to a multiple of 10, after Mike Craig's mod10-analytics."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from engine.contract import Decisions, Engine, State
from engine.faults import Faults
from engine.luck import Luck
from engine.mod10 import checks, rules, series
from engine.mod10.bots import BOTS
from engine.mod10.equations import EQUATIONS
from engine.mod10.genome import FIXED_ORDER
from engine.mod10.scenarios import SCENARIOS
from engine.mod10.variables import Coefficients, LastMove, Memory, Progress, Variables, YourMove
from engine.records import declare
from engine.series import Mark
from engine.text import gettext_noop

_HIDDEN = ("deck", "positions_seen")


class Mod10(Engine):
    key = "mod10"
    version = 1
    holds_bare_key = True
    title = gettext_noop("Mod10")
    round_name = gettext_noop("Turn")
    rounds_name = gettext_noop("turns")

    variables = declare(Variables)
    coefficients = declare(Coefficients)
    decisions = tuple(YourMove.defaults)
    transient = (*YourMove.defaults, *Progress.defaults, *LastMove.defaults, *Memory.defaults)
    equations = EQUATIONS

    endings = {
        "win": gettext_noop("Every pile cleared"),
        "loss": gettext_noop("The deck ran out"),
        "timeout": gettext_noop("Out of time"),
        "filtered": gettext_noop("Given up after a poor start"),
        "loop": gettext_noop("Caught in a loop"),
    }
    score_labels = {"piles": gettext_noop("Piles cleared"), "win": gettext_noop("Winning")}
    derived = series.DERIVED
    presets = series.PRESETS
    mark_kinds = series.MARK_KINDS
    marks_each_turn = True
    bots = BOTS
    ladder = ("random", "standard", "lookahead")
    genomes = (FIXED_ORDER,)
    kit = "engine.mod10.kit:Mod10Kit"
    scenarios = SCENARIOS
    events_file = Path(__file__).with_name("events.csv")

    def check_start(self, state: State, faults: Faults) -> None:
        checks.check_start(state, faults)

    def settle(self, state: State, seat: int, given: Decisions, faults: Faults) -> Decisions:
        return checks.settle(state, given, faults)

    def start(self, state: State, luck: Luck) -> State:
        return rules.start(state, luck)

    def step(self, state: State, seat: int, decisions: Decisions, luck: Luck) -> State:
        return rules.play(state if state["variables"]["piles"] else rules.start(state, luck), decisions)

    def view(self, state: State, seat: int) -> State:
        """The deck stays hidden even at the end: the next player may be dealt the same one."""
        return {**state, "variables": {name: v for name, v in state["variables"].items() if name not in _HIDDEN}}

    def ending(self, state: State, seat: int) -> str | None:
        return state["variables"]["outcome"] or None

    def score_parts(self, view: State, seat: int) -> Mapping[str, float]:
        v, c = view["variables"], view["coefficients"]
        return {
            "piles": c["points_per_pile"] * v["piles_cleared"],
            "win": c["points_for_winning"] * (v["outcome"] == "win"),
        }

    def games_a_second(self, start: State) -> float:
        if start["variables"]["piles"]:  # The kernel plays only from the first deal.
            return 100
        return float(200_000 * min(1, 2000 / start["coefficients"]["turn_limit"]))

    def rounds(self, view: State) -> int:
        return int(view["variables"]["turns"])

    def derived_series(self, view: State) -> Mapping[str, float]:
        return series.derived_series(view)

    def marks(self, view: State) -> Sequence[Mark]:
        return series.marks(view)
