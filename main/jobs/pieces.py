"""A Runner that a later sitting can resume."""

import json
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import chain
from typing import Any

from engine.lab.runner import Piece, Result, Runner
from main.models import Job, PieceBatch


class ResumingRunner(Runner):
    """Work asks for the same pieces in the same order each time, so saved results need no key but their order."""

    def __init__(self, job: Job, after_piece: Callable[[], None], **options: Any) -> None:
        super().__init__(**options)
        batches = list(PieceBatch.objects.filter(job=job).order_by("pk").values_list("pk", flat=True))
        self._saved = chain.from_iterable(map(_lines_of, batches))
        self._unsaved: list[bytes] = []
        self._after_piece = after_piece
        self.is_replaying = bool(batches)
        self.has_played = False

    def results(self, function: Callable[[Piece], Result], pieces: Iterator[Piece]) -> Generator[Result, None, None]:
        for piece in pieces:
            if (line := next(self._saved, None)) is None:
                yield from self._play(function, chain([piece], pieces))
                return
            self._after_piece()
            yield json.loads(line)

    def take_unsaved(self) -> bytes:
        """The data of the next PieceBatch, or nothing."""
        lines, self._unsaved = self._unsaved, []
        return zlib.compress(b"\n".join(lines), 1) if lines else b""

    def _play(self, function: Callable[[Piece], Result], pieces: Iterator[Piece]) -> Iterator[Result]:
        self.is_replaying = False
        with closing(super().results(function, pieces)) as results:
            for result in results:
                line = json.dumps(result, separators=(",", ":")).encode()
                self._unsaved.append(line)
                self.has_played = True
                # Work gets what it would get in a replay: lists for tuples, and text for keys.
                yield json.loads(line)
                self._after_piece()


def _lines_of(batch_id: int) -> list[bytes]:
    return zlib.decompress(PieceBatch.objects.get(pk=batch_id).data).split(b"\n")
