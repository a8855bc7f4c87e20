"""Risk on the engine contract."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from engine.contract import Bot, Decisions, Engine, State
from engine.faults import Faults
from engine.luck import Luck
from engine.records import declare
from engine.risk import checks, classmates, rules, series, telling
from engine.risk.bots import adjourn, at_random
from engine.risk.equations import EQUATIONS
from engine.risk.genetic import EVOLVED, LINEAR, STRATEGIST
from engine.risk.missions import MISSIONS
from engine.risk.scenarios import SCENARIOS
from engine.risk.variables import NOBODY, Coefficients, History, PlayingTogether, Progress, Variables, YourMove
from engine.risk.world import COLOURS
from engine.series import Mark
from engine.text import gettext_noop

LEVELS = ("easy", "medium", "hard")
"""The opponents that faculty choose from: the bots of the ladder, in order."""


class Risk(Engine):
    key = "risk"
    version = 1
    holds_bare_key = True
    title = gettext_noop("Risk")
    round_name = gettext_noop("Turn")
    rounds_name = gettext_noop("turns")

    variables = (*declare(Variables), *declare(PlayingTogether))
    coefficients = declare(Coefficients)
    decisions = tuple(YourMove.defaults)
    transient = (*YourMove.defaults, *Progress.defaults, *History.defaults, "classmates")
    equations = EQUATIONS

    endings = {
        "win": gettext_noop("Mission accomplished"),
        "loss": gettext_noop("Defeated"),
        "timeout": gettext_noop("Out of time"),
    }
    score_labels = {
        "territories": gettext_noop("Territories held"),
        "mission": gettext_noop("Progress on the mission"),
        "win": gettext_noop("Winning"),
    }
    derived = series.DERIVED
    presets = series.PRESETS
    mark_kinds = series.MARK_KINDS
    marks_each_turn = True
    table_figures = series.TABLE_FIGURES
    bots = {"random": at_random, **EVOLVED}
    ladder = ("random", "linear", "champion")
    genomes = (STRATEGIST, LINEAR)
    kit = "engine.risk.kit:RiskKit"
    scenarios = SCENARIOS
    events_file = Path(__file__).with_name("events.csv")

    def check_start(self, state: State, faults: Faults) -> None:
        checks.check_start(state, faults)

    def settle(self, state: State, seat: int, given: Decisions, faults: Faults) -> Decisions:
        return checks.settle(state, given, faults)

    def start(self, state: State, luck: Luck) -> State:
        return rules.start(state, luck)

    def seats(self, state: State) -> int:
        return int(state["coefficients"]["players"])

    def to_move(self, state: State) -> Sequence[int]:
        return (state["variables"]["current"],)

    def is_out(self, state: State, seat: int) -> bool:
        return bool(state["variables"]["phase"]) and seat not in state["variables"]["owners"]

    def step(self, state: State, seat: int, decisions: Decisions, luck: Luck) -> State:
        if not state["variables"]["phase"]:
            return rules.start(state, luck)
        if "classmates" in state["variables"]:
            return classmates.play(state, seat, decisions, luck)
        return rules.play(state, decisions, luck)

    def view(self, state: State, seat: int) -> State:
        """Until the end, a rival's mission is "" and its hand is an empty list."""
        if "classmates" in state["variables"]:
            state = classmates.seen_from(state, seat)
        v = state["variables"]
        if v["phase"] == "over":
            return state
        missions = [mission if holder == seat else "" for holder, mission in enumerate(v["missions"])]
        cards: list[list[int]] = [hand if holder == seat else [] for holder, hand in enumerate(v["cards"])]
        return {**state, "variables": {**v, "missions": missions, "cards": cards}}

    def seat_name(self, seat: int) -> str:
        return COLOURS[seat].capitalize()

    def tell(self, decisions: Decisions) -> str:
        return telling.tell(decisions)

    def opponent(self, state: State, seat: int) -> Bot:
        """Once the student is eliminated, the bots do not play on."""
        v = state["variables"]
        if v["phase"] == "attack" and 0 not in v["owners"] and "classmates" not in v:
            return adjourn
        return self.stand_in(state, seat)

    def stand_in(self, state: State, seat: int) -> Bot:
        levels = state["coefficients"]["opponents"]
        return self.bots[self.ladder[LEVELS.index(levels[(seat - 1) % len(levels)])]]

    def ending(self, state: State, seat: int) -> str | None:
        """In a game without a winner, the eliminated have still lost."""
        v = state["variables"]
        if v["phase"] != "over":
            return None
        if v["winner"] == NOBODY and seat in v["owners"]:
            return "timeout"
        return "win" if v["winner"] == seat else "loss"

    def score_parts(self, view: State, seat: int) -> Mapping[str, float]:
        v, c = view["variables"], view["coefficients"]
        held, won = v["owners"].count(seat), v["winner"] == seat
        progress = MISSIONS[v["missions"][seat]].progress(rules.board_of(view), seat) if held and v["phase"] else 0
        return {
            "territories": c["points_per_territory"] * held,
            "mission": int(c["points_for_mission"] * progress),
            "win": c["points_for_winning"] * won,
        }

    def games_a_second(self, start: State) -> float:
        return float(2000 * min(1, 1500 / start["coefficients"]["turn_limit"]))

    def recorded_games_a_second(self, start: State) -> float:
        return self.games_a_second(start) / 400

    def rounds(self, view: State) -> int:
        return int(view["variables"]["turns"])

    def derived_series(self, view: State) -> Mapping[str, float]:
        return series.derived_series(view) if view["variables"]["phase"] else {}

    def marks(self, view: State) -> Sequence[Mark]:
        return series.marks(view)

    def setbacks(self, view: State) -> Mapping[str, int]:
        return series.setbacks(view)

    def table_sizes(self, start: State) -> Sequence[int]:
        return classmates.table_sizes(start)

    def seated(self, start: State, seats: int) -> State:
        return classmates.seated(start, seats)

    def stopped(self, state: State) -> State:
        """Nobody wins, and the missions and cards are shown."""
        return state | {"variables": state["variables"] | {"phase": "over"}}

    def table_series(self, state: State) -> Mapping[str, float]:
        return series.table_series(state)

    def default_state(self) -> State:
        return _for_one_student(super().default_state())

    def restart(self, state: State) -> State:
        return _for_one_student(super().restart(state))


def _for_one_student(start: State) -> State:
    return start | {"variables": {name: value for name, value in start["variables"].items() if name != "classmates"}}
