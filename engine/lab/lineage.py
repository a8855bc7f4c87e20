"""How far a pool has evolved, and the checkpoint that keeps it."""

import hashlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from engine.genes import Genes, Genome
from engine.lab.errors import LabError
from engine.lab.fitness import Merit
from engine.lab.output import writing

FORMAT, FORMAT_VERSION = "mvsim-checkpoint", 1
LARGEST_CHECKPOINT = 100_000_000
SPREAD = (0.1, 0.5, 0.9)


@dataclass
class Lineage:
    seed: int
    terms: dict[str, Any]
    """All that decides the generations, but for their number. A run resumes only under the same."""
    ranked: list[Genes] = field(default_factory=list)
    """The last generation, with its best first."""
    history: list[dict[str, Any]] = field(default_factory=list)

    def add(self, genome: Genome, merits: list[Merit]) -> None:
        def summary(measure: str) -> dict[str, float]:
            values = [getattr(merit, measure) for merit in merits]
            return {"best": values[0], "mean": float(np.mean(values))}

        self.ranked = [merit.genes for merit in merits]
        spreads = {g.name: np.quantile([one[g.name] for one in self.ranked], SPREAD).tolist() for g in genome.genes}
        measures = {measure: summary(measure) for measure in ("fitness", "hoped_for", "score")}
        self.history.append({"generation": len(self.history) + 1, **measures, "genes": spreads})

    def save(self, path: str | os.PathLike[str]) -> None:
        saved = {"format": FORMAT, "format_version": FORMAT_VERSION, "digest": digest(vars(self)), "run": vars(self)}
        with writing(path) as file:
            file.write(json.dumps(saved))

    def check_terms(self, seed: int, terms: dict[str, Any], path: str | os.PathLike[str]) -> None:
        saved = self.terms | {"seed": self.seed}
        for name, value in (terms | {"seed": seed}).items():
            if saved.get(name) != value:
                raise LabError(f"{path}: Its run differs from this one in {name}. Repeat its options, or delete it.")


def read_checkpoint(path: str | os.PathLike[str]) -> Lineage | None:
    """None if there is no such file yet."""
    try:
        with Path(path).expanduser().open("rb") as file:
            saved = json.loads(file.read(LARGEST_CHECKPOINT))
        if (saved["format"], saved["format_version"], saved["digest"]) == (
            FORMAT,
            FORMAT_VERSION,
            digest(saved["run"]),
        ):
            return Lineage(**saved["run"])
    except FileNotFoundError:
        return None
    except OSError as error:
        raise LabError(f"{path}: It cannot be opened: {error.strerror}.") from None
    except (ValueError, TypeError, KeyError, RecursionError):
        pass
    raise LabError(f"{path}: It is not a checkpoint as `mvsim lab evolve` wrote it. Name another file, or delete it.")


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
