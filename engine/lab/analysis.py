"""Reports on saved results, several runs together."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any, BinaryIO

from engine.contract import Engine
from engine.files import UnreadableFile, streamed
from engine.lab.errors import LabError
from engine.lab.saved import LONGEST_JSON, Reader
from engine.lab.setup import find_engine
from engine.lab.summary import Summary
from engine.lab.tally import Tally
from engine.registry import engines, get_engine, split_name
from engine.text import counted, listed

Source = str | os.PathLike[str] | BinaryIO


class Analysis(Summary):
    def __init__(
        self, tally: Tally, engine: str | None, sources: int, note: str, interrupted: bool, version: int | None = None
    ) -> None:
        super().__init__(tally)
        self.version = version
        self.engine, self.sources, self.note, self.interrupted = engine, sources, note, interrupted

    def heading(self) -> str:
        name = self.engine if self.version in (None, 1) else f"{self.engine}@{self.version}"
        games = counted(self.games, "saved game") + (f" of {name}" if name else "")
        return f"{games}{f', from {self.sources} files' if self.sources > 1 else ''}. {self.note}".strip()

    def as_json(self) -> dict[str, Any]:
        about = {"engine": self.engine, "engine_version": self.version, "interrupted": self.interrupted}
        return about | super().as_json()


def analyze(*sources: Source, engine: Engine | str | None = None) -> Analysis:
    """Add up files or binary streams. Without `engine`, the outcomes themselves say which one is hoped for."""
    candidates = [find_engine(engine)] if engine else engines()
    reader = Reader([ending for candidate in candidates for ending in candidate.endings])
    interrupted = True
    with suppress(KeyboardInterrupt):
        for source in sources:
            _read(reader, source)
        interrupted = False
    reader.flush()
    if not reader.tally.games:
        raise LabError("There are no games to analyze.")

    key, version = _engine_of(reader, candidates[0] if engine else None)
    possible = [one for one in candidates if key in (None, one.key) and version in (None, one.version)]
    tally = Tally([_hoped_for(reader, possible)])
    order = list(dict.fromkeys(ending for candidate in candidates for ending in candidate.endings))
    seen = sorted(reader.tally.outcomes, key=lambda ending: order.index(ending) if ending in order else len(order))
    tally.merge(Tally(seen))
    tally.merge(reader.tally)
    runs = [f"{run['bot']} {run['seed']}" for run in reader.documents if run["seed"] is not None]
    note = "Some runs share a bot and a seed, so games may count twice." if len(set(runs)) < len(runs) else ""
    return Analysis(tally, key, len(sources), note, interrupted, version)


def _engine_of(reader: Reader, chosen: Engine | None) -> tuple[str | None, int | None]:
    """The key and the version that all the runs share, where any gives them."""
    named: list[tuple[str, Any]] = [(chosen.key, chosen.version)] if chosen else []
    for run in reader.documents:
        if run["engine"]:
            key, version = split_name(str(run["engine"]).strip())
            named.append((key, version or run["engine_version"]))
    keys = sorted({key for key, _version in named})
    versions = sorted({version for _key, version in named if type(version) is int})
    if len(keys) > 1:
        raise LabError(f"Results of different engines cannot be added up: {listed(keys)}.")
    if len(versions) > 1:
        names = [f"{keys[0]}@{version}" for version in versions]
        raise LabError(f"Results of different versions cannot be added up: {listed(names)}.")
    return next(iter(keys), None), next(iter(versions), None)


def _hoped_for(reader: Reader, candidates: Sequence[Engine]) -> str:
    seen = reader.tally.outcomes.keys()
    if not candidates:  # Saved JSON can be read without its engine.
        return next((run["hoped_for"] for run in reader.documents if run["hoped_for"] in list(seen)), next(iter(seen)))
    fitting = [candidate for candidate in candidates if seen <= candidate.endings.keys()]
    firsts = {one.hoped_for for one in fitting if not any(_speaks_for(other, one) for other in fitting)}
    if not firsts:
        raise LabError(f"These outcomes are not all of one engine: {listed(seen)}.")
    if len(firsts := firsts & seen or firsts) > 1:
        raise LabError(f"Several engines have the outcomes {listed(seen)}. Name one with --engine.")
    return firsts.pop()


def _speaks_for(engine: Engine, other: Engine) -> bool:
    """Outcomes that fit several versions are read as those of the one that the bare key means."""
    return engine is not other and engine.key == other.key and engine is get_engine(engine.key)


def _read(reader: Reader, source: Source) -> None:
    name = source if isinstance(source, str | os.PathLike) else "The input"
    try:
        with ExitStack() as stack:
            file = stack.enter_context(open(source, "rb")) if isinstance(source, str | os.PathLike) else source
            text = stack.enter_context(streamed(file))
            reader.read(iter(partial(text.readline, LONGEST_JSON), ""))
    except OSError as error:
        raise LabError(f"{name}: It cannot be opened: {error.strerror}.") from None
    except UnreadableFile as error:
        raise LabError(f"{name}: {error}") from None
