"""Risk's pages."""

from django.http import HttpRequest

from engine.contract import State
from engine.risk.world import NAMES
from engine.text import gettext_noop
from main.presentation.base import Draft, EventExamples, Presenter, Submission
from main.presentation.risk.orders import Orders, orders_for, read_orders
from main.presentation.risk.table import Table
from main.rules import Rules


class RiskPresenter(Presenter):
    folder = "risk"
    stylesheets = ("risk/risk.css",)
    scripts = ("risk/map.js",)
    has_quick_turns = True
    choice_labels = {
        "source": dict(enumerate(NAMES)),
        "target": dict(enumerate(NAMES)),
        "move": {"blitz": gettext_noop("attack to the end"), "attack": gettext_noop("roll once")},
    }
    event_examples = EventExamples("That was turn {after.turns}.", "after.turns > before.turns", "after.log")

    def board(self, rules: Rules, view: State) -> Table:
        return Table(view)

    def form(self, rules: Rules, view: State, draft: Draft) -> Orders:
        return orders_for(rules, view, draft.submission)

    def read_form(self, rules: Rules, request: HttpRequest) -> Submission:
        return read_orders(rules, request)

    def report(self, rules: Rules, before: State, after: State) -> Table:
        return Table(after)
