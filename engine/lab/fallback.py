"""Plays by the readable rules when a kernel will not import or compile."""

import threading
import traceback
import warnings
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

COMPILERS = ("numba", "llvmlite")

ctrl_c_pressed = threading.Event()
"""Set by the runner. Numba and importers turn a KeyboardInterrupt into errors that look like a broken kernel's."""
_broken: set[Callable[..., object]] = set()


class KernelWarning(RuntimeWarning):
    """The results are the same without the kernel, but come much more slowly."""


def warn_of(name: str, error: Exception) -> None:
    """Warn that the named code is replaced by the readable rules."""
    cause = f"{type(error).__name__}: {error}".strip().partition("\n")[0]
    message = f"{name} cannot be used ({cause}). The lab plays by the readable rules, which are much slower."
    warnings.warn(message, KernelWarning, stacklevel=2)


def falls_back_to(
    readable: Callable[Arguments, Result],
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Decorates a function that imports and calls a kernel. `readable` gives the same result without one."""

    def decorate(fast: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(fast)
        def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            return _call(fast, readable, *args, **kwargs)

        return call

    return decorate


def _call(
    fast: Callable[Arguments, Result],
    readable: Callable[Arguments, Result],
    /,
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Result:
    if fast not in _broken:
        try:
            return fast(*args, **kwargs)
        except Exception as error:
            if ctrl_c_pressed.is_set() or not _is_kernels_fault(error, readable):
                raise
            _broken.add(fast)
            warn_of(f"The kernel of {fast.__module__}", error)
    return readable(*args, **kwargs)


def _is_kernels_fault(error: Exception, readable: Callable[..., object]) -> bool:
    """Whether it came from importing or compiling, and not from the readable rules or a bot that they called."""
    frames = [frame for frame, _line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, MemoryError) or any(frame.f_code is readable.__code__ for frame in frames):
        return False
    return isinstance(error, ImportError) or any(
        frame.f_code.co_name == "<module>" or frame.f_globals.get("__name__", "").partition(".")[0] in COMPILERS
        for frame in frames
    )
