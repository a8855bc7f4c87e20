"""Events: conditions over a turn, each of which becomes a notice in its report."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from engine.contract import State
from engine.expressions import Decides, Evaluator, Expression, ExpressionError, TooManySteps
from engine.faults import Faults
from engine.text import gettext as _
from engine.text import ngettext, number, quoted
from engine.variables import Variable

SEVERITIES = ("critical", "warning", "good", "info")
LONGEST_NAME = 100
LONGEST_MESSAGE = 1000
LONGEST_NOTICE = 2000
MOST_EVENTS = 500
# For all of one turn's events together. Steps are counted and not timed, so a report is the same on every machine.
MOST_STEPS = 150_000
MOST_NOTICES = 1000
MOST_CHARACTERS = 200_000
_SEAT = Variable("seat", "int")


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
    stopped_at: NotRequired[str]
    """The event at which the turn reached a limit, if it did. Its entry in `failures` says what was left out."""


@dataclass
class Usage:
    """What reports have taken, of the things that are limited."""

    steps: int = 0
    notices: int = 0
    characters: int = 0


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
        self._shapes = {"before": variables, "after": variables, "coefficients": coefficients, "seat": _SEAT}
        self.for_each = self._compile_for_each()
        if not self._faults.touch("for_each"):
            self.condition = self._compile("condition", event.condition)
            self.message = self._compile_message()
        if self._faults:
            raise InvalidEvent(self._faults)

    def notices(self, evaluator: Evaluator) -> list[Notice]:
        return list(self.each_notice(evaluator))

    def each_notice(self, evaluator: Evaluator) -> Iterator[Notice]:
        event = self.event
        for item in evaluator.value(self.for_each) if self.for_each else [None]:
            evaluator.names["item"] = item
            if evaluator.value(self.condition):
                parts = [part if isinstance(part, str) else evaluator.text(part) for part in self.message]
                message = "".join(parts)[:LONGEST_NOTICE]
                yield Notice(name=event.name, severity=event.severity, scope=event.scope, message=message)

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


class _TooManyNotices(Exception):
    pass


def report(
    events: Iterable[CompiledEvent],
    before: State,
    after: State,
    usage: Usage | None = None,
    decides: Decides | None = None,
    seat: int = 0,
) -> Report:
    """The notices of a turn, the gravest first. Give it a seat's views, so that no notice reveals anything hidden.

    Events are tried in that order too, so a turn that reaches a limit loses its least grave notices.
    What the turn took is added to `usage`. Without `decides`, the player is taken to make every decision.
    """
    names = {"before": before["variables"], "after": after["variables"], "coefficients": after["coefficients"]}
    evaluator = Evaluator(names | {"seat": seat}, MOST_STEPS, decides)
    gravest_first = sorted(events, key=lambda compiled: SEVERITIES.index(compiled.event.severity))
    result: Report = {"notices": [], "failures": {}}
    notices, characters = result["notices"], 0
    for position, compiled in enumerate(gravest_first, 1):
        name, count_before, characters_before = compiled.event.name, len(notices), characters
        try:
            for notice in compiled.each_notice(evaluator):
                if len(notices) == MOST_NOTICES or characters + len(notice["message"]) > MOST_CHARACTERS:
                    raise _TooManyNotices
                notices.append(notice)
                characters += len(notice["message"])
        except (TooManySteps, _TooManyNotices) as limit:
            result["failures"][name] = _left_out(limit, untried=len(gravest_first) - position)
            result["stopped_at"] = name
            break
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            del notices[count_before:]
            characters = characters_before
            result["failures"][name] = failure_reason(error)
    if usage:
        usage.steps += evaluator.steps
        usage.notices += len(notices)
        usage.characters += characters
    return result


def _left_out(limit: Exception, untried: int) -> str:
    if isinstance(limit, TooManySteps):
        cause = _("Together, the turn’s events took more than the %s steps of work allowed.") % number(MOST_STEPS)
    else:
        cause = _("Together, the turn’s events passed the limit of %(notices)s notices or %(characters)s characters.")
        cause %= {"notices": number(MOST_NOTICES), "characters": number(MOST_CHARACTERS)}
    if not untried:
        return f"{cause} {_('The rest of this event was left out.')}"
    lost = ngettext(
        "The rest of this event was left out, and so was %d other that is no graver.",
        "The rest of this event was left out, and so were %d others that are no graver.",
        untried,
    )
    return f"{cause} {lost % untried}"


def failure_reason(error: Exception) -> str:
    if isinstance(error, ZeroDivisionError):
        return _("It divided by zero.")
    if isinstance(error, KeyError):
        return _("%s had no value that the player could see.") % quoted(error.args[0])
    if isinstance(error, ValueError) and "empty" in str(error):
        return _("It took the min or max of an empty list.")
    return _("It could not be worked out: %s.") % error
