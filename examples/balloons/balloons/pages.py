"""The game's pages. Only the site imports this, so the rules and the lab do without Django."""

from typing import NamedTuple

from django.http import HttpRequest

from balloons import Game, Rules
from engine.contract import State
from main.configurations.rules import Rules as SiteRules
from main.presentation.base import Draft, Presenter, Submission
from main.presentation.buttons import read_button


class Board(NamedTuple):
    game: Game
    rules: Rules


class PumpForm(NamedTuple):
    pumps: str
    most: int


class BalloonsPresenter(Presenter):
    folder = "balloons"
    stylesheets = ("balloons/balloons.css",)
    has_quick_turns = True
    key_series = ("earnings",)

    def board(self, rules: SiteRules, view: State) -> Board:
        return Board(Game.load(view["variables"]), Rules.load(view["coefficients"]))

    def form(self, rules: SiteRules, view: State, draft: Draft) -> PumpForm:
        shown = draft.submission.typed if draft.submission else view["variables"]
        return PumpForm(str(shown.get("pumps", "")), view["coefficients"]["strongest"])

    def read_form(self, rules: SiteRules, request: HttpRequest) -> Submission:
        return read_button(rules, request)

    def report(self, rules: SiteRules, before: State, after: State) -> Board:
        return self.board(rules, after)
