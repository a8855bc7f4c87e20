"""Compiles modules of plain Python as they are written, so that a bot's thinking exists only once."""

# Numba's means of extending itself have no types.
# mypy: disable-error-code="no-untyped-call, name-defined, misc"

from collections.abc import Callable, Iterable
from types import FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

from engine.risk.genetic import position

Function = TypeVar("Function", bound=Callable[..., Any])


def inner(function: Function) -> Function:
    """Compile a function that only compiled code calls. It cannot allocate, and so counts no references."""
    options: Any = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


def translated(*modules: ModuleType) -> list[Any]:
    """A twin of each module, with its functions compiled and its tuples as arrays. List a module before its users."""
    twins: dict[int, Any] = {id(position.members): members, id(position.size): size}
    results = []
    for module in modules:
        twin = ModuleType(module.__name__)
        for name, value in vars(module).items():
            if id(value) not in twins:
                if isinstance(value, FunctionType) and value.__module__ == module.__name__:
                    twins[id(value)] = inner(FunctionType(value.__code__, vars(twin), name))
                elif isinstance(value, tuple) and all(isinstance(item, int | float) for item in value):
                    twins[id(value)] = np.array(value)
            setattr(twin, name, twins.get(id(value), value))
        results.append(twin)
    return results


class _Members(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("members", types.int64)


@register_model(_Members)
class _MembersModel(models.StructModel):
    def __init__(self, manager: Any, kind: _Members) -> None:
        super().__init__(manager, kind, [("rest", types.EphemeralPointer(types.int64))])


def _members(_typing: Any, mask: Any) -> Any:
    """`position.members`, as a loop that clears the lowest bit until none is left."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        iterator = context.make_helper(builder, signature.return_type)
        iterator.rest = cgutils.alloca_once_value(builder, arguments[0])
        return iterator._getvalue()

    return _Members()(types.int64), build


def _next_member(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    iterator = context.make_helper(builder, signature.args[0], arguments[0])
    rest = builder.load(iterator.rest)
    result.set_valid(builder.icmp_unsigned("!=", rest, rest.type(0)))
    result.yield_(builder.cttz(rest, cgutils.false_bit))
    builder.store(builder.and_(rest, builder.sub(rest, rest.type(1))), iterator.rest)


def _size(_typing: Any, mask: Any) -> Any:
    """`position.size`, as one instruction."""
    return types.int64(types.int64), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


members = cast(Callable[[int], Iterable[int]], intrinsic(_members))
size = cast(Callable[[int], int], intrinsic(_size))
lower_builtin("iternext", _Members)(iternext_impl(RefType.UNTRACKED)(_next_member))
