"""Luck drawn by name: the same seed, step and name give the same number on every machine."""

import zlib
from functools import lru_cache
from typing import Protocol

_MASK = 2**64 - 1


class Luck(Protocol):
    def draw(self, name: str, n: int) -> int:
        """A whole number from 0 to n, both included."""


def mix(value: int) -> int:
    """One step of SplitMix64."""
    value = (value + 0x9E3779B97F4A7C15) & _MASK
    value = ((value ^ (value >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    value = ((value ^ (value >> 27)) * 0x94D049BB133111EB) & _MASK
    return value ^ (value >> 31)


@lru_cache(maxsize=4096)
def name_key(name: str) -> int:
    """The fixed number of a name. `dice#3` is the name `dice` with index 3; a bare name has index 0."""
    stem, _, index = name.rpartition("#")
    if not (stem and index.isascii() and index.isdigit()):
        stem, index = name, "0"
    return mix(mix(zlib.crc32(stem.encode())) + int(index))


def derive_seed(seed: int, purpose: str) -> int:
    """A seed for luck that must be independent of `seed`'s own, such as a bot's."""
    return mix(mix(seed) ^ name_key(purpose))


class SeededLuck:
    """The luck of one step of one game. Drawing changes nothing, so the order of draws never matters."""

    def __init__(self, seed: int, step: int = 0) -> None:
        self._key = mix(mix(seed) + step)

    def draw(self, name: str, n: int) -> int:
        # `mix`, written out: a season draws thirty times, and the call would cost as much as the arithmetic.
        value = ((self._key ^ name_key(name)) + 0x9E3779B97F4A7C15) & _MASK
        value = ((value ^ (value >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        value = ((value ^ (value >> 27)) * 0x94D049BB133111EB) & _MASK
        return (value ^ (value >> 31)) % (n + 1)
