"""Events: conditions over a turn, each of which becomes a notice in its report."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypedDict

from engine.contract import State
from engine.expressions import Evaluator, Expression, ExpressionError, as_text
from engine.faults import Faults
from engine.text import gettext as _
from engine.text import quoted
from engine.variables import Variable

SEVERITIES = ("critical", "warning", "good", "info")
LONGEST_NAME = 100
LONGEST_MESSAGE = 1000
LONGEST_NOTICE = 2000
MOST_EVENTS = 500


@dataclass(frozen=True)
class Event:
    name: str
    condition: str
    message: str
    severity: str
    scope: str
    for_each: str = ""
    """A list, such as `after.people`. The event is tried once for each entry, as `item`."""


class Notice(TypedDict):
    name: str
    severity: str
    scope: str
    message: str


class Report(TypedDict):
    notices: list[Notice]
    failures: dict[str, str]
    """The events that could not be evaluated, with the reason."""


class InvalidEvent(ValueError):
    def __init__(self, faults: Faults) -> None:
        super().__init__(" ".join(f"{field}: {message}" for field, message in faults.items()))
        self.faults = faults


class CompiledEvent:
    """An event checked against a state's shape. Raises InvalidEvent with each field at fault."""

    def __init__(self, event: Event, state_shape: Variable, scopes: Sequence[str]) -> None:
        self.event = event
        self._faults = Faults()
        for field in (
            Variable("name", "str", min_length=1, max_length=LONGEST_NAME),
            Variable("severity", "str", choices=SEVERITIES),
            Variable("scope", "str", choices=tuple(scopes)),
        ):
            field.clean(getattr(event, field.name), field.name, self._faults)

        variables, coefficients = state_shape.attributes
        self._shapes = {"before": variables, "after": variables, "coefficients": coefficients}
        self.for_each = self._compile_for_each()
        if not self._faults.touch("for_each"):
            self.condition = self._compile("condition", event.condition)
            self.message = self._compile_message()
        if self._faults:
            raise InvalidEvent(self._faults)

    def notices(self, evaluator: Evaluator) -> list[Notice]:
        event = self.event
        notices: list[Notice] = []
        for item in evaluator.value(self.for_each) if self.for_each else [None]:
            evaluator.names["item"] = item
            if evaluator.value(self.condition):
                parts = [part if isinstance(part, str) else as_text(evaluator.value(part)) for part in self.message]
                message = "".join(parts)[:LONGEST_NOTICE]
                notices.append(Notice(name=event.name, severity=event.severity, scope=event.scope, message=message))
        return notices

    def _compile(self, field: str, source: str) -> Expression:
        try:
            return Expression(source, self._shapes)
        except ExpressionError as error:
            self._faults.add(field, str(error) if source.strip() else _("This is missing."))
            return Expression("False", {})

    def _compile_for_each(self) -> Expression | None:
        if not self.event.for_each:
            return None
        expression = self._compile("for_each", self.event.for_each)
        if expression.shape.listof:
            self._shapes["item"] = expression.shape.listof
        else:
            self._faults.add("for_each", _("%s is not a list.") % quoted(self.event.for_each))
        return expression

    def _compile_message(self) -> list[str | Expression]:
        """Text and `{expressions}`, alternating."""
        if not 0 < len(self.event.message.strip()) <= LONGEST_MESSAGE:
            self._faults.add("message", _("Must have 1 to %d characters.") % LONGEST_MESSAGE)
            return []
        parts = re.split(r"\{([^{}]*)\}", self.event.message)
        if any(brace in text for text in parts[::2] for brace in "{}"):
            self._faults.add("message", _("Each { needs its own }, around one value."))
        return [self._compile("message", part) if index % 2 else part for index, part in enumerate(parts)]


def report(events: Iterable[CompiledEvent], before: State, after: State) -> Report:
    """The notices of a turn, the gravest first. Give it a seat's views, so that no notice reveals anything hidden."""
    evaluator = Evaluator(
        {"before": before["variables"], "after": after["variables"], "coefficients": after["coefficients"]}
    )
    notices: list[Notice] = []
    failures = {}
    for event in events:
        try:
            notices += event.notices(evaluator)
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            failures[event.event.name] = _reason(error)
    notices.sort(key=lambda notice: SEVERITIES.index(notice["severity"]))
    return {"notices": notices, "failures": failures}


def _reason(error: Exception) -> str:
    if isinstance(error, ZeroDivisionError):
        return _("It divided by zero.")
    if isinstance(error, KeyError):
        return _("%s had no value that the player could see.") % quoted(error.args[0])
    if isinstance(error, ValueError) and "empty" in str(error):
        return _("It took the min or max of an empty list.")
    return _("It could not be worked out: %s.") % error
