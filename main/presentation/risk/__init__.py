"""Risk's pages."""

import re

from django.http import HttpRequest
from django.utils.translation import gettext, gettext_noop

from engine.contract import Decisions, State
from engine.events import Notice
from engine.risk.world import COLOURS
from main.configurations.rules import Rules
from main.presentation.base import Draft, EventExamples, Presenter, Submission
from main.presentation.goals import Grading, ReadyGoal
from main.presentation.risk.orders import Choice, Orders, odds_of, orders_for, read_orders
from main.presentation.risk.setup import SLOTS
from main.presentation.risk.table import Table

# Release 0.1's event gave every player's turns as the student's own.
_MISCOUNTED_WIN = re.compile(r"You won after [\d,]+ turns?\.")


GRADING = Grading(
    goals=(
        ReadyGoal("on-the-map", gettext_noop("You still hold a territory when the game ends"), "seat in after.owners"),
        ReadyGoal(
            "a-conquest", gettext_noop("You conquer a territory"), "after.current == seat and after.conquered", "once"
        ),
    ),
    is_chaotic=True,
)


class RiskPresenter(Presenter):
    folder = "risk"
    grading = GRADING
    picture = "risk/picture.svg"
    stylesheets = ("risk/risk.css",)
    scripts = ("risk/map.js",)
    has_forecast = True
    has_quick_turns = True
    slots = SLOTS
    event_examples = EventExamples("That was turn {after.turns}.", "after.turns > before.turns", "after.log")

    def seat_label(self, seat: int) -> str:
        return gettext(COLOURS[seat]).capitalize()

    def corrected(self, notices: list[Notice]) -> list[Notice]:
        return [
            {**notice, "message": "The game is yours."}
            if notice["name"] == "You won" and _MISCOUNTED_WIN.fullmatch(notice["message"])
            else notice
            for notice in notices
        ]

    def board(self, rules: Rules, view: State) -> Table:
        return Table(view, self.places)

    def form(self, rules: Rules, view: State, draft: Draft) -> Orders:
        return orders_for(rules, view, draft.submission)

    def read_form(self, rules: Rules, request: HttpRequest) -> Submission:
        return read_orders(rules, request)

    def report(self, rules: Rules, before: State, after: State) -> Table:
        return Table(after, self.places, is_current=False)

    def forecast(self, view: State, decisions: Decisions, seed: int) -> Choice | None:
        return odds_of(view, decisions)
