"""A champion's file: the genes that evolution found, and the command that finds them again."""

import json
import os
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from engine.contract import Engine
from engine.files import UnreadableFile, read_text
from engine.genes import Genes, Genome
from engine.lab.errors import LabError
from engine.lab.options import spelling
from engine.registry import name_of, split_name
from engine.text import quoted

FORMAT, FORMAT_VERSION = "mvsim-champion", 1


class Champion(NamedTuple):
    genome: Genome
    genes: Genes

    def as_json(self, engine: Engine, command: str, seed: int) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "engine": engine.key,
            "engine_version": engine.version,
            "genome": self.genome.name,
            "genes": dict(self.genes),
            "command": command,
            "seed": seed,
        }


def find_genome(engine: Engine, name: str | None = None) -> Genome:
    if not engine.genomes:
        raise LabError(f"No bot of {engine.key} has genes, so there is nothing to evolve.")
    for genome in engine.genomes:
        if name is None or spelling(name) == spelling(genome.name):
            return genome
    names = ", ".join(genome.name for genome in engine.genomes)
    raise LabError(f"There is no genome {quoted(str(name))} in {name_of(engine)}. It has: {names}.")


def read_champion(engine: Engine, path: str | os.PathLike[str]) -> Champion:
    saved = read_document(path, FORMAT, FORMAT_VERSION, "a champion")
    key, version = split_name(str(saved.get("engine")))
    if spelling(key) != spelling(engine.key):
        raise LabError(f"{path}: It is a champion of {quoted(key)}, not of {engine.key}.")
    try:
        genome = find_genome(engine, str(saved.get("genome")))
        return Champion(genome, checked_genes(genome, saved.get("genes")))
    except LabError as error:
        version = version or saved.get("engine_version")
        is_other = isinstance(version, int) and version != engine.version
        hint = f" It was bred for {engine.key}@{version}." if is_other else ""
        raise LabError(f"{path}: {error}{hint}") from None


def read_document(path: str | os.PathLike[str], format_: str, version: int, what: str) -> dict[str, Any]:
    try:
        saved = json.loads(read_text(Path(path).expanduser()), object_pairs_hook=_without_repeats)
    except (UnreadableFile, LabError) as error:
        raise LabError(f"{path}: {error}") from None
    except json.JSONDecodeError as error:
        raise LabError(f"{path}: It is not JSON: see line {error.lineno}, column {error.colno}.") from None
    except (ValueError, RecursionError):
        raise LabError(f"{path}: It has too long a number, or is nested too deeply.") from None
    if not isinstance(saved, dict) or saved.get("format") != format_:
        raise LabError(f"{path}: It is not {what} that `mvsim lab evolve` wrote.")
    if saved.get("format_version") != version:
        raise LabError(f"{path}: Its format_version must be the number {version}, the only one that this MVSim reads.")
    return saved


def checked_genes(genome: Genome, given: Any) -> Genes:
    if not isinstance(given, Mapping):
        raise LabError("genes: Must give each gene's name and value.")
    names = [gene.name for gene in genome.genes]
    for name in given:
        if name not in names:
            hint = "".join(f" Did you mean {quoted(close)}?" for close in get_close_matches(name, names, 1))
            raise LabError(f"There is no gene {quoted(name)} in {genome.name}.{hint}")
    genes = {}
    for gene in genome.genes:
        if gene.name not in given:
            raise LabError(f"The gene {gene.name} is missing.")
        value = given[gene.name]
        if type(value) not in (int, float) or not gene.low <= value <= gene.high or (gene.whole and value % 1):
            raise LabError(f"{gene.name}: Must be a {'whole ' * gene.whole}number from {gene.low:g} to {gene.high:g}.")
        genes[gene.name] = int(value) if gene.whole else float(value)
    return genes


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise LabError(f"It gives {quoted(name)} twice.")
        found[name] = value
    return found
