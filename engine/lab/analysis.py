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
from engine.registry import engines
from engine.text import counted, listed

Source = str | os.PathLike[str] | BinaryIO


class Analysis(Summary):
    def __init__(self, tally: Tally, engine: str | None, sources: int, note: str, interrupted: bool) -> None:
        super().__init__(tally)
        self.engine, self.sources, self.note, self.interrupted = engine, sources, note, interrupted

    def heading(self) -> str:
        games = counted(self.games, "saved game") + (f" of {self.engine}" if self.engine else "")
        return f"{games}{f', from {self.sources} files' if self.sources > 1 else ''}. {self.note}".strip()

    def as_json(self) -> dict[str, Any]:
        return {"engine": self.engine, "interrupted": self.interrupted} | super().as_json()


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

    keys = {str(run["engine"]).strip() for run in reader.documents if run["engine"]}
    keys |= {candidates[0].key} if engine else set()
    if len(keys) > 1:
        raise LabError(f"Results of different engines cannot be added up: {listed(sorted(keys))}.")
    key = next(iter(keys), None)
    tally = Tally([_hoped_for(reader, [one for one in candidates if key in (None, one.key)])])
    order = list(dict.fromkeys(ending for candidate in candidates for ending in candidate.endings))
    seen = sorted(reader.tally.outcomes, key=lambda ending: order.index(ending) if ending in order else len(order))
    tally.merge(Tally(seen))
    tally.merge(reader.tally)
    runs = [f"{run['bot']} {run['seed']}" for run in reader.documents if run["seed"] is not None]
    note = "Some runs share a bot and a seed, so games may count twice." if len(set(runs)) < len(runs) else ""
    return Analysis(tally, key, len(sources), note, interrupted)


def _hoped_for(reader: Reader, candidates: Sequence[Engine]) -> str:
    seen = reader.tally.outcomes.keys()
    if not candidates:  # Saved JSON can be read without its engine.
        return next((run["hoped_for"] for run in reader.documents if run["hoped_for"] in list(seen)), next(iter(seen)))
    firsts = {candidate.hoped_for for candidate in candidates if seen <= candidate.endings.keys()}
    if not firsts:
        raise LabError(f"These outcomes are not all of one engine: {listed(seen)}.")
    if len(firsts := firsts & seen or firsts) > 1:
        raise LabError(f"Several engines have the outcomes {listed(seen)}. Name one with --engine.")
    return firsts.pop()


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
