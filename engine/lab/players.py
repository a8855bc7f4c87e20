"""Finds a bot from its name, its file or a function."""

import os
import runpy
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from inspect import isfunction
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.contract import Bot, Engine
from engine.faults import IllegalDecision
from engine.lab.champions import read_champion
from engine.lab.errors import LabError
from engine.lab.options import spelling
from engine.text import quoted
from engine.ties import originals

if TYPE_CHECKING:
    from engine.lab.kit import Kit

_MODULE = "__bot__"


class Player(NamedTuple):
    """A named bot. An engine's own reaches workers by name, so that a kit there still knows it."""

    name: str
    own: Bot | None = None
    """The user's own bot. None stands for the engine's bot of this name."""

    def bot(self, engine: Engine) -> Bot:
        return self.own or engine.bots[self.name]


BotGiven = str | os.PathLike[str] | Callable[..., Any] | Player


def resolve_bot(kit: "Kit", given: BotGiven) -> Player:
    """From a name, a function, `FILE.json`, or `FILE.py[:function]`, which is run: never pass a web user's text."""
    bots = kit.engine.bots
    if isinstance(given, Player):
        return given
    if not isinstance(given, str | os.PathLike):
        known = next((name for name, bot in bots.items() if bot is given), None)
        return Player(known) if known else Player(getattr(given, "__name__", "bot").strip("<>"), kit.adopt(given))
    text = os.fspath(given).strip()
    if name := text if text in bots else next((name for name in bots if spelling(name) == spelling(text)), None):
        return Player(name)
    if text.casefold().endswith(".json") or (os.path.isfile(text) and not text.endswith(".py")):
        genome, genes = read_champion(kit.engine, text)
        return Player(Path(text).name if Path(text).stem in bots else Path(text).stem, genome.bot(genes))
    path, _, function = (text, "", "") if text.endswith(".py") else text.rpartition(":")
    if not path.endswith(".py"):
        raise LabError(
            f"There is no bot {quoted(text)}. Give a FILE.py, a champion's FILE.json, or one of: {', '.join(bots)}."
        )
    return Player(function or Path(path).stem, kit.adopt(_function_in(Path(path), function)))


def resolve_bots(kit: "Kit", given: str | Iterable[BotGiven]) -> list[Player]:
    """From a list, or from text with commas."""
    entries = [entry.strip() for entry in given.split(",") if entry.strip()] if isinstance(given, str) else list(given)
    firsts = originals(entries)
    players = {first: resolve_bot(kit, entries[first]) for first in dict.fromkeys(firsts)}
    return [players[first] for first in firsts]


def copies(players: Sequence[Player]) -> list[int]:
    """For each player, the position of the first that has the same bot."""
    return originals([player.own or player.name for player in players])


def in_order_of_name(players: Sequence[Player]) -> list[int]:
    """Their positions. Seats are dealt in this order, so that the order in which they were given decides nothing."""
    return sorted(range(len(players)), key=lambda at: players[at].name)


def labels(players: Iterable[Player]) -> list[str]:
    """Their names, numbered where one comes again: `random`, `random (2)`."""
    names = [player.name for player in players]
    return [f"{name} ({n + 1})" if (n := names[:at].count(name)) else name for at, name in enumerate(names)]


@contextmanager
def blaming(players: Iterable[Player]) -> Iterator[None]:
    """Give a one-line error if a game with a user's bot fails. An engine's own failure keeps its traceback."""
    try:
        yield
    except Exception as error:
        suspects = " or ".join(dict.fromkeys(player.name for player in players if player.own))
        if not suspects or isinstance(error, LabError):
            raise
        if isinstance(error, IllegalDecision):
            raise LabError(f"The bot {suspects} broke a rule: {error}") from error
        ours = str(Path(__file__).parent.parent)
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(ours)]
        where = f" at {Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else ""
        raise LabError(f"The bot {suspects} failed{where}: {type(error).__name__}: {error}") from error


def _function_in(path: Path, name: str) -> Callable[..., Any]:
    if not path.is_file():
        raise LabError(f"{path}: There is no such file.")
    try:
        with redirect_stdout(sys.stderr):
            found = runpy.run_path(str(path), run_name=_MODULE)
    except Exception as error:
        raise LabError(f"{path}: It cannot be run: {type(error).__name__}: {error}") from error
    own = [key for key, value in found.items() if isfunction(value) and value.__module__ == _MODULE and key[0] != "_"]
    function: Callable[..., Any] | None = found.get(name or (own[0] if len(own) == 1 else "bot"))
    if not callable(function):
        raise LabError(f"{path}: Name its bot as {path.name}:FUNCTION. It defines: {', '.join(own) or 'no function'}.")
    return function
