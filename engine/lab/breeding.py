"""The genetic algorithm's steps, which know nothing of games. Shipped champions depend on every draw made here."""

import math
from collections.abc import Sequence

import numpy as np

from engine.genes import Gene, Genes
from engine.lab.seating import dice

MUTATION = 0.1
"""A typical mutation's size, as a share of the gene's range."""
MUTATED_SHARE = 0.15
OVERSHOOT = 0.25
"""How far beyond its parents a child's gene may lie. Without it, blending alone would shrink the pool to a point."""


def random_pool(genes: Sequence[Gene], size: int, seed: int) -> list[Genes]:
    luck = dice(seed, "pool")
    # Half a step more at each end makes a whole gene's extremes as likely as its other values.
    lows, highs = [g.low - g.whole / 2 for g in genes], [g.high + g.whole / 2 for g in genes]
    return [_within_bounds(genes, luck.uniform(lows, highs).tolist()) for _ in range(size)]


def survivors(ranked: Sequence[Genes]) -> list[Genes]:
    """The best quarter of a pool that has its best first."""
    return list(ranked[: max(2, len(ranked) // 4)])


def next_pool(
    genes: Sequence[Gene], ranked: Sequence[Genes], seed: int, generation: int, mutation: float = MUTATION
) -> list[Genes]:
    """Drop the weak from a pool that has its best first, and fill their places with the others' mutated children."""
    luck, parents = dice(seed, "children", generation), survivors(ranked)
    children = []
    for _ in range(len(ranked) - len(parents)):
        mother, father = (parents[at] for at in luck.permutation(len(parents))[:2])
        values = [_combined(mother[gene.name], father[gene.name], luck) for gene in genes]
        for at in np.flatnonzero(luck.random_sample(len(genes)) < max(MUTATED_SHARE, 1 / len(genes))).tolist():
            values[at] += _mutation(genes[at], mutation, luck)
        children.append(_within_bounds(genes, values))
    return parents + children


def average(genes: Sequence[Gene], pool: Sequence[Genes]) -> Genes:
    return _within_bounds(genes, [math.fsum(one[gene.name] for one in pool) / len(pool) for gene in genes])


def _combined(mother: float, father: float, luck: np.random.RandomState) -> float:
    return mother + luck.uniform(-OVERSHOOT, 1 + OVERSHOOT) * (father - mother)


def _mutation(gene: Gene, size: float, luck: np.random.RandomState) -> float:
    """Steps of three sizes, so that the pool both explores and fine-tunes."""
    step = luck.standard_normal() * size * (0.25, 1, 2)[luck.randint(3)] * (gene.high - gene.low)
    return math.copysign(max(1, abs(step)), step) if gene.whole and step else step


def _within_bounds(genes: Sequence[Gene], values: Sequence[float]) -> Genes:
    return {gene.name: _tidied(gene, value) for gene, value in zip(genes, values, strict=True)}


def _tidied(gene: Gene, value: float) -> float:
    """About four digits of the gene's range, which a person can read and type."""
    if gene.whole:
        return int(min(max(round(value), gene.low), gene.high))
    digits = 4 - math.floor(math.log10(gene.high - gene.low or 1))
    return min(max(round(value, digits), gene.low), gene.high) + 0.0
