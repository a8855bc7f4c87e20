"""How an assignment is graded, as plain data.

    {"attempt": "best", "parts": [
        {"kind": "taking_part", "weight": 30},
        {"kind": "goal", "weight": 10, "ready": "everyone-survives"},
        {"kind": "goal", "weight": 10, "name": "Savings", "condition": "after.cash > 5000", "when": "end"},
        {"kind": "score", "weight": 20, "against": "bots"},
        {"kind": "rank", "weight": 5},
        {"kind": "reflection", "weight": 25}]}

A score may instead be `"against": "marks"`, with the scores that earn nothing and everything as `zero` and `full`.
Weights count in proportion. Store `parse_rule(data, configuration).data()`, which has each ready goal written out.
"""

import ast
from dataclasses import dataclass
from typing import Any, Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.expressions import LONGEST_EXPRESSION, Expression, ExpressionError
from engine.faults import Faults
from engine.text import listed, quoted
from engine.variables import Variable
from main.configurations.rules import Rules, current_rules
from main.models import Assignment, Configuration
from main.naming import is_visible
from main.presentation import presenter_for
from main.presentation.goals import ReadyGoal

TAKING_PART, GOAL, SCORE, RANK, REFLECTION = "taking_part", "goal", "score", "rank", "reflection"
LABELS = {
    TAKING_PART: gettext_lazy("Taking part"),
    GOAL: gettext_lazy("Goal"),
    SCORE: gettext_lazy("Score"),
    RANK: gettext_lazy("Rank"),
    REFLECTION: gettext_lazy("Reflection"),
}
ATTEMPTS = {"best": gettext_lazy("The best"), "first": gettext_lazy("The first"), "last": gettext_lazy("The last")}
WHENS = {
    "end": gettext_lazy("At the end"),
    "throughout": gettext_lazy("Throughout"),
    "once": gettext_lazy("At least once"),
}
AGAINST = {"bots": gettext_lazy("The bots’ results"), "marks": gettext_lazy("Fixed marks")}

MOST_GOALS = 10
MOST_PARTS = MOST_GOALS + len(LABELS) - 1
LIGHTEST, HEAVIEST = 0.1, 1000
LONGEST_NAME = 100
LARGEST_MARK = 1e12
FEWEST_POINTS, MOST_POINTS = 1, 10_000
"""The limits of an assignment's `out_of`."""

_KEYS = {GOAL: ("ready", "name", "condition", "when"), SCORE: ("against", "zero", "full")}


class InvalidRule(ValueError):
    def __init__(self, faults: Faults) -> None:
        super().__init__(" ".join(f"{path}: {message}" for path, message in faults.items()))
        self.faults = faults
        """By dotted path, such as `parts.2.condition`."""


@dataclass(frozen=True)
class Part:
    kind: str
    weight: float
    # Of a goal:
    ready: str | None = None
    name: str = ""
    condition: str = ""
    when: str = ""
    # Of the score:
    against: str = ""
    zero: float | None = None
    full: float | None = None

    @property
    def label(self) -> str:
        return self.name or str(LABELS[self.kind])

    @property
    def test(self) -> str:
        """Goals with the same one have the same results."""
        return f"{self.when}: {self.condition}"


@dataclass(frozen=True)
class Rule:
    parts: tuple[Part, ...]
    attempt: str = "best"

    @classmethod
    def stored(cls, data: dict[str, Any]) -> Self:
        """From what `data` gave. It is not checked again."""
        return cls(tuple(Part(**part) for part in data["parts"]), data["attempt"])

    def data(self) -> dict[str, Any]:
        parts = [{key: value for key, value in vars(part).items() if value not in (None, "")} for part in self.parts]
        return {"attempt": self.attempt, "parts": parts}

    def part(self, kind: str) -> Part | None:
        return next((part for part in self.parts if part.kind == kind), None)

    @property
    def goals(self) -> list[Part]:
        return [part for part in self.parts if part.kind == GOAL]


def configuration_of(assignment: Assignment) -> Configuration:
    """A room may play its starting state through another engine."""
    return assignment.room.configuration if assignment.room else assignment.state.configuration


def ready_goals(configuration: Configuration) -> dict[str, ReadyGoal]:
    return presenter_for(configuration.engine).grading.ready_goals(configuration.engine)


def shares_tables(assignment: Assignment) -> bool:
    """Whether students play at one table, where each one's moves bear on the others' goals and scores."""
    return assignment.room is not None and assignment.room.table_size - len(assignment.room.house_bots) > 1


def suggested_rule(assignment: Assignment) -> Rule:
    """One by which no student's play changes another's grade."""
    return Rule((Part(TAKING_PART, 100),)) if shares_tables(assignment) else default_rule(configuration_of(assignment))


def default_rule(configuration: Configuration) -> Rule:
    """Finishing earns half or more, so that ordinary play gets an ordinary grade."""
    goals = [goal.as_part(20) for goal in presenter_for(configuration.engine).grading.goals[:1]]
    taking_part = {"kind": TAKING_PART, "weight": 50 if goals else 70}
    score = {"kind": SCORE, "weight": 30, "against": "bots"}
    return Rule.stored({"attempt": "best", "parts": [taking_part, *goals, score]})


def compile_goal(condition: str, rules: Rules) -> Expression:
    """Raises ExpressionError."""
    variables, coefficients = rules.state_shape.attributes
    shapes = {"before": variables, "after": variables, "coefficients": coefficients, "seat": Variable("seat", "int")}
    expression = Expression(condition, shapes | {"ending": Variable("ending", "str", choices=(*rules.engine.endings,))})
    if expression.shape.type != "bool" and not isinstance(expression.tree, ast.BoolOp | ast.IfExp):
        raise ExpressionError(_("%s is not a yes or no. Compare it with something.") % quoted(condition))
    return expression


def parse_rule(data: object, configuration: Configuration) -> Rule:
    """Check a rule for games of this Configuration. Raises InvalidRule with all of its faults."""
    faults = Faults()
    if not isinstance(data, dict):
        raise InvalidRule(Faults(rule=_("Must be an object with “parts”.")))
    top = _Reader(data, "", faults)
    top.allow("attempt", "parts")
    attempt, given = top.choice("attempt", ATTEMPTS, "best"), data.get("parts")
    if not isinstance(given, list) or not 0 < len(given) <= MOST_PARTS:
        faults.add("parts", _("A rule needs from 1 to %d parts that have a weight.") % MOST_PARTS)
        raise InvalidRule(faults)
    rules, parts = current_rules(configuration), list[Part]()
    for at, one in enumerate(given):
        if not isinstance(one, dict):
            faults.add(f"parts.{at}", _("Must be an object with “kind” and “weight”."))
        elif part := _part(_Reader(one, f"parts.{at}.", faults), rules):
            if any((other.kind, other.test) == (part.kind, part.test) for other in parts):
                faults.add(f"parts.{at}", _("The rule has this part already."))
            parts.append(part)
    if len((rule := Rule(tuple(parts), attempt)).goals) > MOST_GOALS:
        faults.add("parts", _("A rule can have at most %d goals.") % MOST_GOALS)
    if faults:
        raise InvalidRule(faults)
    return rule


def _part(given: "_Reader", rules: Rules) -> Part | None:
    if not (kind := given.choice("kind", LABELS)):
        return None
    given.allow("kind", "weight", *_KEYS.get(kind, ()))
    weight = given.number("weight", LIGHTEST, HEAVIEST)
    if kind == GOAL:
        return _goal(given, weight, rules)
    if kind != SCORE:
        return Part(kind, weight)
    if (against := given.choice("against", AGAINST, "marks" if "full" in given.data else "bots")) != "marks":
        given.allow("kind", "weight", "against")
        return Part(kind, weight, against=against)
    faults_before = len(given.faults)
    zero, full = given.number("zero", -LARGEST_MARK, LARGEST_MARK, 0), given.number("full", -LARGEST_MARK, LARGEST_MARK)
    if len(given.faults) == faults_before and full <= zero:
        given.fault("full", _("The score for full marks must be higher than the score that earns nothing."))
    return Part(kind, weight, against=against, zero=zero, full=full)


def _goal(given: "_Reader", weight: float, rules: Rules) -> Part | None:
    ready = presenter_for(rules.engine).grading.ready_goals(rules.engine)
    if "ready" in given.data and "condition" not in given.data:
        if not (key := given.choice("ready", ready)):
            return None
        given.data = ready[key].as_part(weight) | given.data
    name, condition = given.text("name", LONGEST_NAME), given.text("condition", LONGEST_EXPRESSION)
    when = given.choice("when", WHENS, "end")
    try:
        compile_goal(condition, rules)
    except ExpressionError as error:
        given.fault("condition", str(error))
        return None
    same = (goal.key for goal in ready.values() if (_(goal.name), goal.condition, goal.when) == (name, condition, when))
    return Part(GOAL, weight, next(same, None), name, condition, when)


@dataclass
class _Reader:
    """Reads one object's values. A value at fault is recorded, and read as empty."""

    data: dict[Any, Any]
    path: str
    faults: Faults

    def fault(self, key: str, message: str) -> None:
        self.faults.add(self.path + key, message)

    def allow(self, *keys: str) -> None:
        for key in [key for key in self.data if key not in keys][:5]:
            self.fault(str(key)[:LONGEST_NAME], _("This is not known here. Use %s.") % listed(map(quoted, keys)))

    def choice(self, key: str, choices: dict[str, Any], default: str = "") -> str:
        if isinstance(value := self.data.get(key, default), str) and value in choices:
            return value
        self.fault(key, _("Must be one of %s.") % listed(map(quoted, choices)))
        return ""

    def number(self, key: str, lowest: float, highest: float, default: float | None = None) -> float:
        value = self.data.get(key, default)
        if isinstance(value, int | float) and not isinstance(value, bool) and lowest <= value <= highest:
            return int(value) if value == int(value) else value
        limits = {"lowest": f"{lowest:,.15g}", "highest": f"{highest:,.15g}"}
        self.fault(key, _("Must be a number from %(lowest)s to %(highest)s.") % limits)
        return 0

    def text(self, key: str, longest: int) -> str:
        value = self.data.get(key)
        text = " ".join(value.split()) if isinstance(value, str) else ""
        if is_visible(text) and text.isprintable() and len(text) <= longest:
            return text
        self.fault(key, _("Must be text of 1 to %d characters.") % longest)
        return ""
