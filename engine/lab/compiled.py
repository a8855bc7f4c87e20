"""What kernels share: compiling with a cache, and `engine.luck` on machine integers."""

import warnings
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first use. Where no folder is writable, every process compiles afresh."""
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:
        warnings.warn("Kernels cannot be cached. Set NUMBA_CACHE_DIR to a writable folder.", stacklevel=1)
        return cast(Function, numba.njit(nogil=True, error_model="numpy")(function))


@compiled
def mix(value: np.uint64) -> np.uint64:
    value = value + np.uint64(0x9E3779B97F4A7C15)
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@compiled
def luck_at(seed: np.uint64, step: int) -> np.uint64:
    """Stands for `SeededLuck(seed, step)`."""
    return mix(mix(seed) + np.uint64(step))


@compiled
def draw(luck: np.uint64, key: np.uint64, n: int) -> int:
    """`key` is the `name_key` of the draw's name."""
    return np.int64(mix(luck ^ key) % np.uint64(n + 1))  # type: ignore[return-value]


@compiled
def derive_seed(seed: np.uint64, key: np.uint64) -> np.uint64:
    return mix(mix(seed) ^ key)
