"""Bots that are a handful of numbers, which evolution can search and a student can type into a form."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.contract import Bot

Genes = Mapping[str, float]


@dataclass(frozen=True)
class Gene:
    name: str
    low: float
    high: float
    default: float
    description: str
    """A sentence that a student can act on."""
    unit: str = ""
    whole: bool = False
    label: str = ""
    """For a form, where the name does not explain the gene."""
    group: str = ""
    """A heading in a form, which neighbouring genes share."""
    choices: Sequence[str] = ()
    """For a whole gene that picks rather than measures: words for each value from `low` to `high`."""


@dataclass(frozen=True)
class Genome:
    name: str
    description: str
    genes: Sequence[Gene]
    bot: Callable[[Genes], Bot]
    """Any values within the genes' bounds make a bot that plays legally."""

    def defaults(self) -> dict[str, float]:
        return {gene.name: gene.default for gene in self.genes}


def shipped_genes(champion_file: Path) -> Genes:
    """The genes in a file that `mvsim lab evolve` wrote and an engine ships."""
    genes: Genes = json.loads(champion_file.read_text(encoding="utf-8"))["genes"]
    return genes
