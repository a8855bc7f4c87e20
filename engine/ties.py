"""Gives identical strategies identical results, by averaging out the effects of seating and luck."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence


def originals(strategies: Sequence[object]) -> list[int]:
    """For each strategy, the position of the first that equals it."""
    return [strategies.index(strategy) for strategy in strategies]


def averaged(values: Sequence[float], keys: Sequence[Hashable]) -> list[float]:
    """Each value is replaced by the mean of those that have the same key."""
    groups: defaultdict[Hashable, list[float]] = defaultdict(list)
    for key, value in zip(keys, values, strict=True):
        groups[key].append(value)
    means = {key: math.fsum(group) / len(group) for key, group in groups.items()}
    return [means[key] for key in keys]


def averaged_counts(counts: Sequence[float], keys: Sequence[Hashable]) -> list[float]:
    """As `averaged`, and whole where they can be."""
    return [int(mean) if mean.is_integer() else mean for mean in averaged(counts, keys)]


def ranks(merits: Sequence[float]) -> list[int]:
    """From 1, for the highest. Equal merits share a rank."""
    return [1 + sum(other > merit for other in merits) for merit in merits]
