"""The village, version 2: one to eight families, scored by their well-being."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from engine.contract import Bot, Decisions, Delay, State
from engine.equations import Equation
from engine.faults import Faults
from engine.luck import Luck
from engine.records import declare
from engine.series import Mark
from engine.simultaneous import Simultaneous
from engine.village import Village
from engine.village.bots import idle
from engine.village.v2 import (
    advice,
    council,
    families,
    fishers,
    meeting,
    rules,
    series,
    starting_state,
    steward,
    together,
)
from engine.village.v2.bots import at_random
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.equations import EQUATIONS
from engine.village.v2.equations.inventions import of_inventions
from engine.village.v2.goods import Prices
from engine.village.v2.matters import is_about_fishing, left_to_family
from engine.village.v2.scenarios import SCENARIOS
from engine.village.v2.season import Season, read
from engine.village.v2.steward import family_rule
from engine.village.v2.variables import DECISIONS, ONE_SEASON, RESULTS, Neighbours, Score, Variables


class VillageV2(Simultaneous, Village):
    version = 2
    holds_bare_key = False

    variables = declare(Variables)
    coefficients = declare(Coefficients)
    decisions = DECISIONS
    season_type = Season
    try_season = staticmethod(rules.try_season)
    transient = (
        *("seasons_played", "departed", "deaths", "lake_lowest", "forest_lowest"),
        *(ONE_SEASON | RESULTS | Score.defaults | Neighbours.defaults),
    )
    equations = EQUATIONS

    score_labels = series.SCORE_LABELS
    derived = series.DERIVED
    presets = series.PRESETS
    mark_kinds = series.MARK_KINDS
    bots = {
        "random": at_random,
        "idle": idle,
        "novice": steward.novice,
        "steward": steward.steward,
        "champion": steward.champion,
        "restrained": fishers.restrained,
        "greedy": fishers.greedy,
        "conditional": fishers.conditional,
    }
    ladder = ("random", "novice", "steward")
    genomes = (steward.GENOME,)
    kit = "engine.village.v2.kit:VillageV2Kit"
    switches = together.SWITCHES
    table_figures = together.FIGURES
    conduct = together.CONDUCT
    extremes = together.EXTREMES
    scenarios = SCENARIOS
    events_file = Path(__file__).with_name("events.csv")

    def check_start(self, state: State, faults: Faults) -> None:
        starting_state.check_start(state, faults)

    def settle(self, state: State, seat: int, given: Decisions, faults: Faults) -> Decisions:
        view = families.view_of(state, seat)
        if motions := meeting.agenda(view):
            return meeting.settle_vote(view, motions, given, faults)
        return family_rule.settle(view, given | view["variables"]["ballot"], faults)

    def equations_for(self, view: State) -> Sequence[Equation]:
        return (*of_inventions(view["coefficients"]), *self.equations)

    def foreign_state(self, given: dict[str, Any]) -> None:
        """Columbia's files describe version 1."""

    def foreign_events(self, text: str) -> None:
        """Columbia's files describe version 1."""

    def start(self, state: State, luck: Luck) -> State:
        v, c = read(state)
        worth = v.cash + Prices(v, c).collateral - v.loan_balance
        at_the_start = {"net_worth": worth, "subsidy_offers": council.subsidies_by_now(v, c)}
        return state | {"variables": state["variables"] | at_the_start}

    def seats(self, state: State) -> int:
        return int(state["coefficients"]["families"])

    def games_a_second(self, start: State) -> float:
        coefficients = start["coefficients"]
        seasons_a_second = 700 if coefficients["left_to_family"] else 2000
        return float(seasons_a_second / coefficients["game_length"] / coefficients["families"])

    def is_out(self, state: State, seat: int) -> bool:
        return seat in state["variables"]["families_out"]

    def joint_step(self, state: State, moves: Mapping[int, Decisions], luck: Luck) -> State:
        if meeting.agenda(state):
            return meeting.hold_vote(state, moves)
        return rules.play_season(state, moves, luck)

    def is_mid_round(self, view: State) -> bool:
        return bool(view["variables"]["resolution"])

    def seat_view(self, state: State, seat: int) -> State:
        return families.view_of(state, seat)

    def player_decides(self, view: State, allowed: Collection[str], decision: str, part: str = "") -> bool:
        """`decision` may also be a whole matter."""
        v, c = read(view)
        matter, decision = advice.matter_and_decision(decision, part, Prices(v, c))
        return matter not in left_to_family(v, c) and super().player_decides(view, allowed, decision, part)

    def opponent(self, state: State, seat: int) -> Bot:
        names = state["coefficients"]["neighbour_bots"]
        return self.bots[names[(seat - 1) % len(names)]]

    def table_sizes(self, start: State) -> Sequence[int]:
        return together.table_sizes(start)

    def seated(self, start: State, seats: int) -> State:
        return start | {"coefficients": start["coefficients"] | {"families": seats}}

    def stand_in(self, state: State, seat: int) -> Bot:
        return self.bots["restrained" if is_about_fishing(*read(state)) else "steward"]

    def switched(self, state: State, changes: Mapping[str, Any]) -> State:
        return together.switched(state, changes)

    def delayed_switches(self, state: State) -> Mapping[str, Delay]:
        return together.delayed_switches(state)

    def table_series(self, state: State) -> Mapping[str, float]:
        return together.table_series(state)

    def ending(self, state: State, seat: int) -> str | None:
        return families.ending(state, seat)

    def score_parts(self, view: State, seat: int) -> Mapping[str, float]:
        return dict(view["variables"]["score_parts"])

    def series(self, view: State) -> dict[str, float]:
        numbers = super().series(view)
        if not self.rounds(view):
            del numbers["wellbeing"], numbers["living"]  # Neither has been measured yet.
        return numbers

    def derived_series(self, view: State) -> Mapping[str, float]:
        return series.derived_series(view)

    def marks(self, view: State) -> Sequence[Mark]:
        return () if self.is_mid_round(view) else series.marks(view)
