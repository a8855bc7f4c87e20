"""The small language of event conditions: checked against the declarations, then walked by simpleeval.

It has no loops, powers, indexing or methods, and arithmetic takes only numbers. Its cost still grows with the lists
that it reads, so the evaluator counts its steps.

Only this module uses simpleeval's private parts (`_eval` and `nodes`), and requirements.txt caps its version.
"""

import ast
import difflib
import math
import operator
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from simpleeval import DEFAULT_OPERATORS, SimpleEval

from engine.arithmetic import total
from engine.text import gettext as _
from engine.text import listed, number, quoted, words
from engine.units import quantity
from engine.variables import Variable

LONGEST_EXPRESSION = 400
DEEPEST_NESTING = 20
# A name, constant or operator is one step, and so is each entry of a list that is read. Text takes longer.
STEPS_TO_WRITE = 10
CHARACTERS_A_STEP = 200

Known = TypeVar("Known")
Decides = Callable[..., bool]
"""Whether the player makes a decision in the coming turn, from its name and perhaps a part or an item of it."""

NUMBER, TEXT, YES_NO = Variable("", "float"), Variable("", "str"), Variable("", "bool")
_KEY = re.compile(r"[a-z]+(_[a-z]+)+")
_NUMERIC = ("int", "float", "bool")
# Spreadsheets and word processors swap these in as people type.
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "\u2018": "'", "’": "'", "\xa0": " ", "\n": " ", "\r": " "})


class ExpressionError(ValueError):
    pass


class TooManySteps(Exception):
    pass


def as_text(value: Any) -> str:
    """A value as it reads in a message."""
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, int | float):
        return number(value)
    return listed(as_text(part) for part in value) if isinstance(value, list) else str(value)


class Function(NamedTuple):
    call: Callable[..., Any]
    signatures: tuple[tuple[str, ...], ...]
    returns: Variable


FUNCTIONS = {
    "abs": Function(abs, (("number",),), NUMBER),
    "round": Function(round, (("number",),), NUMBER),
    "floor": Function(math.floor, (("number",),), NUMBER),
    "min": Function(min, (("list of numbers",), ("number", "number")), NUMBER),
    "max": Function(max, (("list of numbers",), ("number", "number")), NUMBER),
    "sum": Function(total, (("list of numbers",),), NUMBER),
    "len": Function(len, (("list",), ("list of numbers",)), NUMBER),
    "plain": Function(lambda value: str(round(value)), (("number",),), TEXT),
    "words": Function(lambda value: words(as_text(value)), (("text",), ("list",)), TEXT),
    "quantity": Function(quantity, (("number", "text"),), TEXT),
    # An Evaluator that knows the player's choices answers this itself.
    "decides": Function(lambda *_names: True, (("text",), ("text", "text")), YES_NO),
    "count": Function(
        lambda n, one, many: f"{number(round(n))} {one if round(n) == 1 else many}", (("number", "text", "text"),), TEXT
    ),
}
_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_COMPARISONS = (*_ORDERINGS, ast.Eq, ast.NotEq, ast.In, ast.NotIn)


class Expression:
    """Raises ExpressionError unless the source is safe, and fits the shapes of the names that it may use."""

    def __init__(self, source: str, shapes: Mapping[str, Variable]) -> None:
        if len(source) > LONGEST_EXPRESSION:
            raise ExpressionError(_("It is longer than %d characters.") % LONGEST_EXPRESSION)
        try:
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(source.translate(_TYPOGRAPHY).strip(), mode="eval").body
        except (SyntaxError, ValueError, MemoryError, RecursionError):
            hint = _(" To compare, write ==.") if " = " in source else ""
            if {"AND", "OR", "NOT", "And", "Or", "Not", "&&", "||"}.intersection(source.split()):
                hint += _(" Write and, or and not as words in small letters.")
            raise ExpressionError(_("%s cannot be read as an expression.") % quoted(source) + hint) from None
        self.shape = _Checker(shapes).shape_of(self.tree, 0)


class Evaluator(SimpleEval):  # type: ignore[misc]
    """Evaluates checked expressions over plain JSON. One serves one thread.

    It raises TooManySteps once all that it has evaluated comes to more than `most_steps`.
    """

    def __init__(self, names: Mapping[str, Any], most_steps: float = math.inf, decides: Decides | None = None) -> None:
        self.steps, self.most_steps = 0, most_steps
        arithmetic = {kind: _numbers_only(call) for kind, call in _ARITHMETIC.items()}
        comparisons = {kind: self._counted(DEFAULT_OPERATORS[kind], 1) for kind in _COMPARISONS}
        functions = {
            name: self._counted(function.call, STEPS_TO_WRITE if function.returns is TEXT else 1)
            for name, function in FUNCTIONS.items()
        }
        if decides:
            functions["decides"] = self._counted(decides, STEPS_TO_WRITE)
        super().__init__(
            operators={**DEFAULT_OPERATORS, **arithmetic, **comparisons},
            functions=functions | {"len": len},  # It reads none of a list's entries.
            names=dict(names),
        )

    def value(self, expression: Expression) -> Any:
        return self._eval(expression.tree)

    def text(self, expression: Expression) -> str:
        """Its value as it reads in a message."""
        value = self.value(expression)
        self._count(STEPS_TO_WRITE * _size(value))
        if isinstance(value, list):
            value = [words(part) if isinstance(part, str) and _KEY.fullmatch(part) else part for part in value]
        return as_text(value)

    def _eval(self, node: Any) -> Any:
        # simpleeval would search each result for modules and functions: a whole state, many times over, for nothing.
        self._count(1)
        kind = type(node)
        if kind is ast.Attribute:
            # A dot only ever looks up a key; on a list, it looks it up in each entry.
            owner = self.names[node.value.id] if type(node.value) is ast.Name else self._eval(node.value)
            if type(owner) is not list:
                return owner[node.attr]
            self._count(len(owner))
            return list(map(operator.itemgetter(node.attr), owner))
        return node.value if kind is ast.Constant else self.nodes[kind](node)

    def _counted(self, call: Callable[..., Any], steps_a_value: int) -> Callable[..., Any]:
        def counted(*arguments: Any) -> Any:
            self._count(steps_a_value * sum(map(_size, arguments)))
            return call(*arguments)

        return counted

    def _count(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self.most_steps:
            raise TooManySteps


def _size(value: Any) -> int:
    """How many values it holds, itself included. Long text counts as several."""
    kind = type(value)
    if kind is list or kind is dict:
        return 1 + sum(map(_size, value.values() if kind is dict else value))
    return 1 + len(value) // CHARACTERS_A_STEP if kind is str else 1


def _numbers_only(call: Callable[[float, float], float]) -> Callable[[float, float], float]:
    # Adding 0 raises TypeError for text and lists, which could otherwise be multiplied to any length.
    return lambda left, right: call(left + 0, right + 0)


def _kind(shape: Variable) -> str:
    if shape.listof:
        return "list of numbers" if shape.listof.type in _NUMERIC else "list"
    return "number" if shape.type in _NUMERIC else "text" if shape.type == "str" else "record"


class _Checker:
    def __init__(self, shapes: Mapping[str, Variable]) -> None:
        self.shapes = shapes

    def shape_of(self, node: ast.expr, depth: int) -> Variable:
        if depth > DEEPEST_NESTING:
            raise ExpressionError(_("It is nested more than %d deep.") % DEEPEST_NESTING)

        def inner(child: ast.expr) -> Variable:
            return self.shape_of(child, depth + 1)

        match node:
            case ast.Constant(value=bool() | int() | float() as value):
                return YES_NO if isinstance(value, bool) else NUMBER
            case ast.Constant(value=str() as text) if text.isprintable():
                return Variable("", "str", default=text)
            case ast.Name(id=name):
                self._require_owner(name)
                return self._look_up(name, self.shapes)
            case ast.Attribute(value=owner, attr=name):
                shape = inner(owner)
                part = self._look_up(name, (shape.listof or shape).attributes_by_name)
                return Variable(name, "list", listof=part) if shape.listof else part
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                inner(operand)
                return YES_NO
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self._numbers(node, [inner(operand)])
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                return self._numbers(node, [inner(left), inner(right)])
            case ast.BoolOp(values=values):
                return self._either([inner(value) for value in values])
            case ast.IfExp(test=test, body=body, orelse=orelse):
                inner(test)
                return self._either([inner(body), inner(orelse)])
            case ast.Compare(left=left, ops=ops, comparators=rights):
                sides = [inner(side) for side in (left, *rights)]
                for comparison, one, other in zip(ops, sides, sides[1:], strict=False):
                    self._check_comparison(node, comparison, one, other)
                return YES_NO
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                function = self._look_up(name, FUNCTIONS)
                if tuple(_kind(inner(argument)) for argument in arguments) not in function.signatures:
                    uses = _(" or ").join(f"{name}({', '.join(signature)})" for signature in function.signatures)
                    raise ExpressionError(_("Write it as %s.") % uses)
                if name == "decides" and isinstance(decision := arguments[0], ast.Constant):
                    self._look_up(str(decision.value), self.shapes["after"].attributes_by_name)
                return function.returns
        raise ExpressionError(_("%s is not allowed in an expression.") % quoted(ast.unparse(node)))

    def _check_comparison(self, node: ast.expr, comparison: ast.cmpop, one: Variable, other: Variable) -> None:
        if isinstance(comparison, _ORDERINGS):
            self._numbers(node, [one, other])
            return
        if isinstance(comparison, ast.In | ast.NotIn) and other.listof:
            other = other.listof
        elif not isinstance(comparison, ast.Eq | ast.NotEq):
            raise ExpressionError(_("%s: use == to compare, and “in” only with a list.") % quoted(ast.unparse(node)))
        if _kind(one) != _kind(other):
            raise ExpressionError(_("%s compares different kinds of value.") % quoted(ast.unparse(node)))
        for literal, variable in ((one, other), (other, one)):
            if not literal.name and literal.default is not None and variable.choices:
                self._look_up(literal.default, dict.fromkeys(variable.choices, TEXT))

    @staticmethod
    def _numbers(node: ast.expr, shapes: Iterable[Variable]) -> Variable:
        if any(shape.type not in _NUMERIC for shape in shapes):
            raise ExpressionError(_("%s needs numbers.") % quoted(ast.unparse(node)))
        return NUMBER

    @staticmethod
    def _either(shapes: list[Variable]) -> Variable:
        """The shape of `a or b` and `a if c else b`. If their kinds differ, it can be used only as a yes or no."""
        return {frozenset({"text"}): TEXT, frozenset({"number"}): NUMBER}.get(frozenset(map(_kind, shapes)), YES_NO)

    def _require_owner(self, name: str) -> None:
        """Refuse a bare `cash`, the commonest mistake, and suggest `before.cash` or `after.cash`."""
        if name not in self.shapes:
            meant = [f"{owner}.{name}" for owner, shape in self.shapes.items() if name in shape.attributes_by_name]
            if meant:
                hint = _(" Did you mean %s?") % _(" or ").join(map(quoted, meant))
                raise ExpressionError(_("%s is not known here.") % quoted(name) + hint)

    @staticmethod
    def _look_up(name: str, known: Mapping[str, Known]) -> Known:
        if name not in known:
            close = difflib.get_close_matches(name.lower(), known, n=1)
            hint = _(" Did you mean %s?") % quoted(close[0]) if close else ""
            raise ExpressionError(_("%s is not known here.") % quoted(name) + hint)
        return known[name]
