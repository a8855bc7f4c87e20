"""Entries' names, which must tell them apart."""

import unicodedata
from collections.abc import Sequence
from itertools import count

from main.tournaments.entrants import Entrant


def as_read(name: str) -> str:
    """The same for names that a reader would take for one."""
    shown = "".join(char for char in unicodedata.normalize("NFKC", name) if unicodedata.category(char) != "Cf")
    return " ".join(shown.casefold().split())


def distinct_names(entrants: Sequence[Entrant]) -> list[str]:
    """Numbered where one comes again, as in a trial or an older run: `Devil`, `Devil (2)`. House bots keep theirs."""
    names = [str(entrant["name"]) for entrant in entrants]
    taken, seen = set(map(as_read, names)), set()
    for at in sorted(range(len(names)), key=lambda at: "genome" in entrants[at]):
        if as_read(name := names[at]) in seen:
            names[at] = next(new for number in count(2) if as_read(new := f"{name} ({number})") not in taken)
            taken.add(as_read(names[at]))
        seen.add(as_read(name))
    return names
