"""The village's pages."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from engine.contract import Decisions, State
from engine.hindsight import Hindsight, Past
from engine.text import rounded
from engine.village import Village
from engine.village.expectations import worth_of
from engine.village.forecast import forecast
from engine.village.hindsight import as_given, hindsight
from engine.village.v2 import meeting
from engine.village.v2.forecast import forecast as forecast_v2
from main.configurations.rules import Rules
from main.presentation.base import Draft, EventExamples, Presenter, Submission
from main.presentation.village.advice import VillageAdvice
from main.presentation.village.advice_v2 import VillageV2Advice
from main.presentation.village.asked import Asked
from main.presentation.village.board import Board
from main.presentation.village.commons import Commons
from main.presentation.village.figures import ROUNDING, ROUNDING_V2, lost_to_unpaid_loan, whole_wellbeing_series
from main.presentation.village.form import Form, PlanForm, starting_plan
from main.presentation.village.goals import GRADING, GRADING_V2
from main.presentation.village.outlook import Outlook, OutlookV2
from main.presentation.village.outlook_shared import SharedOutlook
from main.presentation.village.posted import as_typed, fill_blank_rations, read_plan
from main.presentation.village.quiet import why_not_repeat
from main.presentation.village.report import SeasonReport
from main.presentation.village.report_v2 import SeasonReportV2
from main.presentation.village.resolution import ballot_in_words
from main.presentation.village.scoring import Wellbeing
from main.presentation.village.voting import VoteForm, VoteOutlook, starting_ballot

_PICTURES = {
    "fever": "net",
    "malaria": "net",
    "lake": "lake",
    "shared-lake": "lake",
    "governed-lake": "lake",
    "long": "baobab",
    "trap": "dry",
    "trap-transfer": "oxen",
}
FORECAST_SEED = 0
"""Always the same, so that a forecast changes only when the plan does, and the server's check agrees with the page."""


class VillagePresenter(Presenter):
    engine: Village
    folder = "village"
    stylesheets: tuple[str, ...] = (
        "village/scene.css",
        "village/village.css",
        "village/forecast.css",
        "village/plan.css",
    )
    scripts = ("village/plan.js",)
    picture = "village/pictures/village.svg"
    scenario_pictures = {scenario: f"village/pictures/{name}.svg" for scenario, name in _PICTURES.items()}
    has_forecast = True
    has_news = True
    most_repeats = 5
    key_series = ("mean_health", "cash")
    series_ending_at_zero = ("health", "mean_health")
    end_charge_part = "unpaid_loan"
    routine_decisions = ("family_plan",)
    one_off_parts = ("doctor",)
    grading = GRADING
    yardstick_rivals = ("steward", "champion")
    event_examples = EventExamples(
        "Only {after.rainfall} mm of rain fell.", "after.cash < 500 and not after.drought", "after.people"
    )
    advice = VillageAdvice()
    rounding = ROUNDING
    report_type = SeasonReport

    def rounded(self, series: str, value: float) -> float:
        return self.rounding.get(series.partition("/")[0], rounded)(value)

    def end_charge(self, before: State, after: State) -> float:
        return lost_to_unpaid_loan(before, after)

    def board(self, rules: Rules, view: State) -> Board:
        return Board(view)

    def form(self, rules: Rules, view: State, draft: Draft) -> Form:
        return PlanForm(self.engine, view, self._asked(rules, view), draft)

    def _asked(self, rules: Rules, view: State) -> Asked:
        season = self.engine.season_type
        return Asked(season.prices_type(*season.read(view)), rules.input_shape.attributes_by_name)

    def fill_blanks(self, view: State, decisions: Decisions) -> None:
        if self.engine.version == 1:
            fill_blank_rations(view, decisions)

    def suggested_plan(self, rules: Rules, view: State) -> Decisions:
        asked = self._asked(rules, view)
        return {name: value for name, value in starting_plan(self.engine, view, asked).items() if name in asked.fields}

    def filled_in(self, rules: Rules, view: State, decisions: Decisions) -> Submission:
        return Submission(rules.input_shape, as_typed(as_given(self.engine, view, decisions)))

    def hindsight(self, past: Past) -> list[Hindsight]:
        return hindsight(self.engine, past)

    def why_not_repeat(self, rules: Rules, before: State, after: State) -> str:
        return why_not_repeat(self._asked(rules, before), self._asked(rules, after))

    def read_form(self, rules: Rules, request: HttpRequest) -> Submission:
        return read_plan(rules.input_shape, request.POST)

    def report(self, rules: Rules, before: State, after: State) -> SeasonReport:
        return self.report_type(before, after)

    def forecast(self, view: State, decisions: Decisions, seed: int) -> Outlook:
        return Outlook(view, forecast(view, decisions, FORECAST_SEED))

    def looks_safe(self, view: State, decisions: Decisions, seed: int) -> bool:
        outlook = self.forecast(view, decisions, seed)
        return not outlook.f.plan_kills_in and outlook.verdict.tone != "critical"


class VillageV2Presenter(VillagePresenter):
    advice = VillageV2Advice()
    scoring = Wellbeing()
    grading = GRADING_V2
    naming_decisions = ("buy", "sell", "build", "plant")
    key_series = ("wellbeing", "cash")
    end_charge_part = ""
    rounding = ROUNDING_V2
    report_type = SeasonReportV2
    stylesheets = (*VillagePresenter.stylesheets, "village/commons.css")
    seat_name = gettext_noop("Family")

    def rounded_together(self, series: Mapping[str, float]) -> Mapping[str, int]:
        return whole_wellbeing_series(series)

    def end_charge(self, before: State, after: State) -> float:
        return 0

    def board(self, rules: Rules, view: State) -> Board:
        return Board(view, Commons(view, self.seat, self.places, self.seat_label) if _has_neighbours(view) else None)

    def form(self, rules: Rules, view: State, draft: Draft) -> Form:
        if meeting.agenda(view):
            return VoteForm(view, self._asked(rules, view), draft, worth_of(self.engine, view))
        return super().form(rules, view, draft)

    def submit_label(self, view: State) -> str:
        return _("Cast your vote") if meeting.agenda(view) else ""

    def suggested_plan(self, rules: Rules, view: State) -> Decisions:
        return (
            starting_ballot(self._asked(rules, view)) if meeting.agenda(view) else super().suggested_plan(rules, view)
        )

    def describe_move(self, decisions: Decisions) -> str | None:
        return ballot_in_words(decisions) if decisions and set(decisions) <= set(meeting.VOTES) else None

    def offers_repeats(self, view: State) -> bool:
        return not _has_neighbours(view)

    def why_not_repeat(self, rules: Rules, before: State, after: State) -> str:
        if _has_neighbours(after):
            return _("The neighbours may change their plans.")
        return super().why_not_repeat(rules, before, after)

    def forecast(self, view: State, decisions: Decisions, seed: int) -> Any:
        if meeting.agenda(view):
            return VoteOutlook(view, decisions)
        tried = forecast_v2(view, decisions, FORECAST_SEED)
        return SharedOutlook(view, decisions, tried) if _has_neighbours(view) else OutlookV2(view, tried)


def _has_neighbours(view: State) -> bool:
    return bool(view["coefficients"]["families"] > 1)
