"""The village: a family farms, fishes and trades its way out of poverty, one six-month season a turn."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from engine.contract import Decisions, Engine, Scenario, State
from engine.equations import Equation
from engine.faults import Faults
from engine.luck import Luck
from engine.records import declare
from engine.series import Mark
from engine.text import gettext_noop
from engine.village import decisions as decision_rules
from engine.village import rules, score, series, starting_state, steward
from engine.village.bots import at_random, idle
from engine.village.coefficients import Coefficients
from engine.village.columbia.events import translate_events
from engine.village.columbia.state import translate_state
from engine.village.equations import EQUATIONS
from engine.village.forecast import TrySeason
from engine.village.scenarios import SCENARIOS
from engine.village.season import Season
from engine.village.variables import DecisionsForOneSeason, Results, Score, Variables


class Village(Engine):
    key = "village"
    version = 1
    holds_bare_key = True
    title = gettext_noop("The village")
    round_name = gettext_noop("Season")
    rounds_name = gettext_noop("seasons")
    turn_is_round = True

    variables = declare(Variables)
    coefficients = declare(Coefficients)
    decisions = decision_rules.DECISIONS
    transient = ("seasons_played", "departed", *DecisionsForOneSeason.defaults, *Results.defaults, *Score.defaults)
    equations: Sequence[Equation] = EQUATIONS
    season_type: type[Season] = Season
    """It reads this version's states and prices its goods."""
    try_season: TrySeason = staticmethod(rules.try_season)

    endings = {
        "survived": gettext_noop("The family survived"),
        "died": gettext_noop("The family died"),
        "debt": gettext_noop("Ruined by debt"),
    }
    score_labels = {
        "health": gettext_noop("The family’s health"),
        "income": gettext_noop("Income"),
        "purchases": gettext_noop("Goods bought, less goods sold"),
        "projects": gettext_noop("Projects built"),
        "village": gettext_noop("Growth of the village"),
        "unpaid_loan": gettext_noop("Loan left unpaid"),
        "adjustment": gettext_noop("Rounding, or stopping at 0"),
    }
    derived = series.DERIVED
    presets = series.PRESETS
    mark_kinds = series.MARK_KINDS
    setbacks_name = gettext_noop("Causes of death")
    bots = {
        "random": at_random,
        "idle": idle,
        "novice": steward.novice,
        "steward": steward.steward,
        "champion": steward.champion,
    }
    # The champion was bred on the default scenario alone. The steward is the safer judge of any other.
    ladder = ("random", "novice", "steward")
    genomes = (steward.GENOME,)
    kit = "engine.village.kit:VillageKit"
    scenarios: Sequence[Scenario] = SCENARIOS
    event_scopes = ("family", "village")

    def check_start(self, state: State, faults: Faults) -> None:
        starting_state.check_start(state, faults)

    def settle(self, state: State, seat: int, given: Decisions, faults: Faults) -> Decisions:
        return decision_rules.settle(state, given, faults)

    def foreign_state(self, given: dict[str, Any]) -> tuple[State, list[str]] | None:
        return translate_state(given, self)

    def foreign_events(self, text: str) -> tuple[list[tuple[int, dict[str, str]]], list[str]] | None:
        return translate_events(text)

    def step(self, state: State, seat: int, decisions: Decisions, luck: Luck) -> State:
        return rules.play_season(state, decisions, luck)

    def player_decides(self, view: State, allowed: Collection[str], decision: str, part: str = "") -> bool:
        if decision not in allowed or score.ending(view["variables"], view["coefficients"]):
            return False
        if not part or decision not in ("buy", "build"):
            return True
        v, c = self.season_type.read(view)
        prices = self.season_type.prices_type(v, c)
        on_offer = prices.market if decision == "buy" else prices.full_projects
        return part in on_offer and part not in v.equipment and part not in v.built

    def ending(self, state: State, seat: int) -> str | None:
        return score.ending(state["variables"], state["coefficients"])

    def score_parts(self, view: State, seat: int) -> Mapping[str, float]:
        return score.whole_parts(view["variables"])

    def games_a_second(self, start: State) -> float:
        return float(2000 / start["coefficients"]["game_length"])

    def rounds(self, view: State) -> int:
        return int(view["variables"]["seasons_played"])

    def length(self, view: State) -> int:
        return int(view["coefficients"]["game_length"])

    def series(self, view: State) -> dict[str, float]:
        numbers = super().series(view)
        if not self.rounds(view) and not numbers["rainfall"]:
            del numbers["rainfall"]  # No rain has been measured yet, which is not a drought.
        return numbers

    def derived_series(self, view: State) -> Mapping[str, float]:
        return series.derived_series(view)

    def marks(self, view: State) -> Sequence[Mark]:
        return series.marks(view)

    def setbacks(self, view: State) -> Mapping[str, int]:
        return series.causes_of_death(view)
