"""Rewrites Columbia's conditions and template values in our event language. They are parsed, and never run."""

import ast
import re
import warnings

from engine.text import gettext as _
from engine.text import listed, quoted
from engine.village.columbia import names
from engine.village.variables import Variables

DEEPEST_NESTING = 20

# In these, $ stands for the state that is meant: before or after.
_NEEDS = "len($.people) * coefficients.calories_needed"
_VARIABLES = {
    **{theirs: f"$.{ours}" for theirs, ours in (names.VARIABLES | names.RESULTS).items()},
    **{flag: f"'{thing}' in $.{ours}" for ours, table in names.FLAGS.items() for flag, thing in table.items()},
    **{flag: f"'{item}' in $.buy.item" for flag, item in names.SUPPLIES.items()},
    "season": "$.season == 2",
    "population": "len($.people)",
    "names": "$.people.name",
    "ages": "$.people.age",
    "health": "$.people.health",
    "education": "$.people.education",
    "fatou_pregnant": "True in $.people.pregnant",
    "family_needs": _NEEDS,
    "subsistence_met": f"$.food_store >= {_NEEDS} > 0",
    "maize_cals": "$.maize * coefficients.maize_calories",
    "fish_cals": "$.fish * coefficients.fish_calories",
    "tons_to_market": "0 if $.cotton_rotted else $.cotton",
}
_CROPS = {"maize": "$.cotton_plots < coefficients.plots", "cotton": "$.cotton_plots > 0"}
_COEFFICIENTS = {
    **{theirs: f"coefficients.{ours}" for theirs, ours in names.COEFFICIENTS.items()},
    "wood_price": "coefficients.wood_price * 50000 / coefficients.wood_cooks",
}
_WHOLE_NUMBERS = {ours for ours, default in Variables.defaults.items() if type(default) is int}
_SHARED_FUNCTIONS = ("abs", "len", "max", "min", "round", "sum")
_FORMATTING_FUNCTIONS = ("format_float", "float", "str")
_OPPOSITES: dict[type[ast.cmpop], type[ast.cmpop]] = {
    one: other
    for pair in ((ast.In, ast.NotIn), (ast.Eq, ast.NotEq), (ast.Lt, ast.GtE), (ast.Gt, ast.LtE))
    for one, other in (pair, pair[::-1])
}
_TYPOGRAPHY = str.maketrans("“”\u2018’\xa0\n\r", "\"\"''   ")
_QUOTED_OR_WORD = re.compile(r"""'[^']*'|"[^"]*"|\{\{|\}\}|\w+""")
# With `is` standing in for `has`, a condition is Python's syntax; its commas make it a tuple.
_SPELLINGS = {"{{": "(", "}}": ")", "has": "is", "hasnot": "is not", "is": "?"}


class Untranslatable(ValueError):
    pass


def clauses(source: str, state: str) -> list[ast.expr]:
    """Our form of each part of a condition on the state `before` or `after`. All of them must hold."""
    if not source:
        return []
    tree = _parse(source)
    return [_Rewriter(state).rewrite(part) for part in (tree.elts if isinstance(tree, ast.Tuple) else [tree])]


def all_of(parts: list[ast.expr]) -> str:
    return ast.unparse(ast.BoolOp(ast.And(), parts) if len(parts) > 1 else parts[0])


def shown_value(source: str) -> str:
    """Our form of what stands between a message's double braces. Our messages format numbers unasked."""
    written = ast.unparse(_Rewriter("after").rewrite(_parse(source)))
    return f"plain({written})" if re.fullmatch(r"\w+\.(base_)?year", written) else written


def _parse(source: str) -> ast.expr:
    python = _QUOTED_OR_WORD.sub(lambda found: _SPELLINGS.get(found[0], found[0]), source.translate(_TYPOGRAPHY))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(python.strip(), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise Untranslatable(_("%s cannot be read as an expression.") % quoted(source)) from None
    level: list[ast.AST] = [tree]
    for _depth in range(DEEPEST_NESTING):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise Untranslatable(_("It is nested more than %d deep.") % DEEPEST_NESTING)
    return tree


class _Rewriter:
    def __init__(self, state: str) -> None:
        self.state = state
        """What a bare name, or one after `state.`, belongs to."""

    def rewrite(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Constant(value=bool() | str()):
                return node
            case ast.Constant(value=int() | float() as value) if value < 10**18:
                return node
            case ast.Constant(value=int() | float()):
                raise Untranslatable(_("This number is too large."))
            case ast.Name(id=word) if word.casefold() in ("true", "false"):
                return ast.Constant(word.casefold() == "true")
            case ast.BinOp(op=ast.Mult()) | ast.Attribute(value=ast.Name(id="coeffs")):
                return self._product(_factors(node))
            case ast.Name() | ast.Attribute():
                state, name = self._variable(node)
                if name not in _VARIABLES:
                    raise Untranslatable(_("The variable %s has no counterpart here.") % quoted(name))
                return _ours(_VARIABLES[name], state)
            case ast.Compare(left=owner, ops=[ast.Is() | ast.IsNot() as op], comparators=[entry]):
                has = self._has(owner, entry)
                return has if isinstance(op, ast.Is) else _negated(has)
            case ast.Compare(left=entry, ops=[ast.In() | ast.NotIn() as op], comparators=[owner]):
                has = self._has(owner, entry)
                return has if isinstance(op, ast.In) else _negated(has)
            case ast.Compare(left=left, ops=ops, comparators=rights):
                return _simplified(ast.Compare(self.rewrite(left), ops, [self.rewrite(right) for right in rights]))
            case ast.BinOp(left=left, op=ast.Add() | ast.Sub() | ast.Div() as op, right=right):
                return ast.BinOp(self.rewrite(left), op, self.rewrite(right))
            case ast.UnaryOp(op=ast.Not() | ast.USub() as op, operand=operand):
                return ast.UnaryOp(op, self.rewrite(operand))
            case ast.BoolOp(op=op, values=values):
                return ast.BoolOp(op, [self.rewrite(value) for value in values])
            case ast.IfExp(test=test, body=body, orelse=orelse):
                return ast.IfExp(self.rewrite(test), self.rewrite(body), self.rewrite(orelse))
            case ast.Call(func=ast.Name(id=function), args=arguments, keywords=[]):
                return _call(function, [self.rewrite(argument) for argument in arguments])
        raise Untranslatable(_("It has an operation that events here lack, such as a power, an index or a method."))

    def _variable(self, node: ast.expr) -> tuple[str, str]:
        """The state that a name belongs to, and the name."""
        match node:
            case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="state"), attr=name):
                return self.state, name
            case ast.Attribute(value=ast.Name(id="before" | "after" as state), attr=name):
                return state, name
        raise Untranslatable(_("A name must stand alone, or follow state., before., after. or coeffs."))

    def _has(self, owner: ast.expr, entry: ast.expr) -> ast.expr:
        state, name = self._variable(owner)
        key = entry.value if isinstance(entry, ast.Constant) and isinstance(entry.value, str) else ""
        if name == "crops":
            if key.casefold() not in _CROPS:
                raise Untranslatable(_("The crops are 'Maize' and 'Cotton'."))
            return _ours(_CROPS[key.casefold()], state)
        if name == "subsidy_offers" and key in names.PROJECTS:
            entry = ast.Constant(names.PROJECTS[key])
        return ast.Compare(self.rewrite(entry), [ast.In()], [self.rewrite(owner)])

    def _product(self, factors: list[ast.expr]) -> ast.expr:
        """Several of Columbia's coefficients have a counterpart only when multiplied together."""
        left = [name for factor in factors if (name := _coefficient(factor))]
        ours = [self.rewrite(factor) for factor in factors if not _coefficient(factor)]
        for product in names.PRODUCTS:
            while set(product.factors) <= set(left):
                for name in product.factors:
                    left.remove(name)
                scale = f" * {product.per}" * (product.per > 1) + f" / {product.times}" * (product.times > 1)
                ours.append(_ours(f"coefficients.{product.ours}{scale}"))
        for name in left:
            if name not in _COEFFICIENTS:
                raise Untranslatable(_why_no_coefficient(name))
            ours.append(_ours(_COEFFICIENTS[name]))
        result = ours[0]
        for factor in ours[1:]:
            result = ast.BinOp(result, ast.Mult(), factor)
        return result


def _ours(source: str, state: str = "") -> ast.expr:
    return ast.parse(source.replace("$", state), mode="eval").body


def _factors(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        return _factors(node.left) + _factors(node.right)
    return [node]


def _coefficient(node: ast.expr) -> str | None:
    match node:
        case ast.Attribute(value=ast.Name(id="coeffs"), attr=name):
            return name
    return None


def _why_no_coefficient(name: str) -> str:
    for product in names.PRODUCTS:
        if name in product.factors:
            message = _("%(name)s is only a part of our %(ours)s. It can be translated when multiplied by %(others)s.")
            others = listed(factor for factor in product.factors if factor != name)
            return message % {"name": quoted(name), "ours": product.ours, "others": others}
    return _("The coefficient %s has no counterpart here.") % quoted(name)


def _call(function: str, arguments: list[ast.expr]) -> ast.expr:
    if function in _SHARED_FUNCTIONS:
        return ast.Call(ast.Name(function), arguments, [])
    if len(arguments) == 1 and function in _FORMATTING_FUNCTIONS:
        return arguments[0]
    if len(arguments) == 1 and function in ("int", "format_int"):
        return arguments[0] if _is_whole(arguments[0]) else ast.Call(ast.Name("floor"), arguments, [])
    raise Untranslatable(_("This use of the function %s has no counterpart here.") % quoted(function))


def _is_whole(node: ast.expr) -> bool:
    return isinstance(node, ast.Attribute) and node.attr in _WHOLE_NUMBERS


def _simplified(node: ast.Compare) -> ast.expr:
    """`road == False` reads best as `'road' not in after.built`."""
    match node:
        case ast.Compare(
            left=ast.Compare() as test,
            ops=[ast.Eq() | ast.NotEq() as op],
            comparators=[ast.Constant(value=bool() as value)],
        ):
            return test if value == isinstance(op, ast.Eq) else _negated(test)
    return node


def _negated(node: ast.expr) -> ast.expr:
    match node:
        case ast.Compare(left=left, ops=[op], comparators=rights) if type(op) in _OPPOSITES:
            return ast.Compare(left, [_OPPOSITES[type(op)]()], rights)
    return ast.UnaryOp(ast.Not(), node)
