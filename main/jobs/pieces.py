"""A Runner that a later attempt at the job can resume."""

import hashlib
import json
import sys
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, tee
from pathlib import Path
from typing import Any

from engine.lab.runner import Piece, Result, Runner
from engine.registry import engines
from main.models import Job, PieceBatch

KEY_BYTES = 8
SOURCE_SUFFIXES = (".py", ".json", ".csv", ".toml")


def digest_of_code() -> bytes:
    """Of MVSim's and every engine's source. A version number would miss an upgrade from a checkout."""
    digest = hashlib.sha256()
    for name in sorted({"engine", "main", *(type(one).__module__.partition(".")[0] for one in engines())}):
        module = sys.modules[name]
        files = [file for folder in getattr(module, "__path__", []) for file in Path(folder).rglob("*")]
        for file in sorted(files or [Path(str(module.__file__))], key=Path.as_posix):
            if file.suffix in SOURCE_SUFFIXES and file.is_file():
                digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.digest()


# Read as it is imported: a worker goes on running the code that it has loaded when the files are replaced.
CODE = digest_of_code()


class ResumingRunner(Runner):
    """A result is saved under a key made from the code, its piece and all earlier pieces, and is used for no other."""

    def __init__(self, job: Job, after_piece: Callable[[], None], **options: Any) -> None:
        super().__init__(**options)
        batches = list(PieceBatch.objects.filter(job=job).order_by("pk").values_list("pk", flat=True))
        self._saved = ((batch, line) for batch in batches for line in _lines_of(batch))
        self._unused_batches = set(batches)
        self._unsaved: list[bytes] = []
        self._key = CODE
        self._after_piece = after_piece
        self.is_replaying = bool(batches)
        self.has_played = False

    def results(self, function: Callable[[Piece], Result], pieces: Iterator[Piece]) -> Generator[Result, None, None]:
        for piece in pieces:
            key = self._next_key(_describe(function, piece))
            if (saved := self._find(key)) is None:
                yield from self._play(function, chain([piece], pieces))
                return
            self._key = key
            self._after_piece()
            yield json.loads(saved)

    def take_unsaved(self) -> bytes:
        """The data of the next PieceBatch, or nothing."""
        lines, self._unsaved = self._unsaved, []
        return zlib.compress(b"\n".join(lines), 1) if lines else b""

    def take_outdated(self) -> set[int]:
        """Once the replay is over, the ids of the batches that it had no use for."""
        if self.is_replaying:
            return set()
        outdated, self._unused_batches = self._unused_batches, set()
        return outdated

    def _find(self, key: bytes) -> bytes | None:
        for batch, line in self._saved:
            saved_key, _space, result = line.partition(b" ")
            if saved_key == key:
                self._unused_batches.discard(batch)
                return result
        return None

    def _play(self, function: Callable[[Piece], Result], pieces: Iterator[Piece]) -> Iterator[Result]:
        self.is_replaying = False
        # The runner reads ahead of its results, and playing a piece may change it.
        to_play, to_save = tee((piece, _describe(function, piece)) for piece in pieces)
        with closing(super().results(function, (piece for piece, _description in to_play))) as results:
            for result, (_piece, description) in zip(results, to_save, strict=True):
                line = json.dumps(result, separators=(",", ":")).encode()
                self._key = self._next_key(description)
                self._unsaved.append(self._key + b" " + line)
                self.has_played = True
                # Work gets what it would get in a replay: lists for tuples, and text for keys.
                yield json.loads(line)
                self._after_piece()

    def _next_key(self, description: bytes) -> bytes:
        return hashlib.blake2b(self._key + description, digest_size=KEY_BYTES).hexdigest().encode()


def _describe(function: Callable[[Piece], Any], piece: Piece) -> bytes:
    """The same in every process, which neither pickles nor reprs are. So other objects count by their type alone."""

    def plain(value: object) -> str:
        return repr(value) if isinstance(value, range) else type(value).__name__

    name = getattr(function.func if isinstance(function, partial) else function, "__qualname__", "")
    return json.dumps([name, piece], default=plain, skipkeys=True).encode()


def _lines_of(batch_id: int) -> list[bytes]:
    return zlib.decompress(PieceBatch.objects.get(pk=batch_id).data).split(b"\n")
