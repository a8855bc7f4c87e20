"""Pages for an engine that has none of its own: tables of its view, and a Deform form built from its UserInput."""

from typing import Any, NamedTuple

from django.http import HttpRequest
from markupsafe import Markup

from engine.contract import Decisions, State
from engine.variables import Variable
from main.configurations.rules import Rules
from main.presentation import deform_forms
from main.presentation.base import FORM_MACHINERY, Draft, Presenter, Submission


class Shown(NamedTuple):
    variable: Variable
    value: Any
    was: Any = None


class Board(NamedTuple):
    figures: list[Shown]
    by_seat: list[Shown]
    """The engine's `seat_variables`, but for those that the view has emptied."""
    switches: list[Shown]
    """The rules that an instructor can change during a live game, as they now stand."""


class GenericPresenter(Presenter):
    folder = "generic"
    scripts = ("site/lists.js",)

    def board(self, rules: Rules, view: State) -> Board:
        variables, by_seat = _in_view(rules, view, "variables"), self.engine.seat_variables
        return Board(
            [shown for shown in variables if shown.variable.name not in by_seat],
            [shown for shown in variables if shown.variable.name in by_seat and shown.value],
            [shown for shown in _in_view(rules, view, "coefficients") if shown.variable.name in self.engine.switches],
        )

    def form(self, rules: Rules, view: State, draft: Draft) -> Markup:
        messages = {path: fault.message for path, fault in draft.faults.items()}
        shape = rules.input_shape
        defaults = {decision.name: decision.fresh_default() for decision in shape.attributes}
        typed = draft.submission.typed if draft.submission else deform_forms.to_text(shape, defaults)
        return Markup().join(deform_forms.Fields(shape).render(typed, messages).values())

    def read_form(self, rules: Rules, request: HttpRequest) -> Submission:
        typed = deform_forms.read(request, ignore=FORM_MACHINERY)
        return Submission(rules.input_shape, typed, deform_forms.from_text(rules.input_shape, typed))

    def filled_in(self, rules: Rules, view: State, decisions: Decisions) -> Submission:
        shape = rules.input_shape
        own = {one.name: decisions.get(one.name, one.fresh_default()) for one in shape.attributes}
        return Submission(shape, deform_forms.to_text(shape, own))

    def report(self, rules: Rules, before: State, after: State) -> list[Shown]:
        figures = self.board(rules, after).figures
        changes = [shown._replace(was=before["variables"].get(shown.variable.name)) for shown in figures]
        return [change for change in changes if change.value != change.was]


def _in_view(rules: Rules, view: State, part: str) -> list[Shown]:
    declared = rules.state_shape.attributes_by_name[part].attributes
    return [Shown(variable, view[part][variable.name]) for variable in declared if variable.name in view[part]]
