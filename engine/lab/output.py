"""Writes the lab's files whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from engine.lab.errors import LabError

Destination = str | os.PathLike[str] | IO[str]


@contextmanager
def writing(destination: Destination | None, binary: bool = False) -> Iterator[IO[Any]]:
    """Opens at once, so that a bad path is found before the work. An older file stays until the new one is whole."""
    if not isinstance(destination, str | os.PathLike | None):
        yield destination
        return
    path = Path(os.devnull if destination is None else destination).expanduser()
    is_special = os.path.exists(path) and not path.is_file()
    path = path if is_special else Path(os.path.realpath(path))
    draft = path if is_special else path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") if binary else draft.open("w", encoding="utf-8", newline="") as file:
            yield file
        if not is_special:
            draft.replace(path)
    except OSError as error:
        if destination is None or isinstance(error, BrokenPipeError):
            raise
        raise LabError(f"{destination}: It cannot be written: {error.strerror}.") from None
    finally:
        if not is_special and os.path.exists(draft):
            draft.unlink()


def are_one_file(first: Destination | None, second: Destination | None) -> bool:
    if isinstance(first, str | os.PathLike) and isinstance(second, str | os.PathLike):
        return Path(first).expanduser().resolve() == Path(second).expanduser().resolve()
    return first is not None and first is second
