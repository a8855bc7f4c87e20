"""Long lists of starting states, split by game."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

from engine.contract import Engine
from engine.registry import title_of
from main.models import State
from main.models.retired import engine_or_retired
from main.presentation import presenter_for

Item = TypeVar("Item")


def by_game(items: Iterable[Item], state_of: Callable[[Item], State]) -> dict[str, list[Item]]:
    """Under each engine's title, in the order given, so that the game of a course's own state leads.

    A title gives its version only where the list holds more than one of that game.
    """
    pairs = [(_listed_under(state_of(item).configuration.engine), item) for item in items]
    engines = {engine for engine, _item in pairs}
    groups = defaultdict(list)
    for engine, item in pairs:
        groups[title_of(engine, engines)].append(item)
    return groups


def _listed_under(engine: Engine) -> Engine:
    name = presenter_for(engine).listed_under
    return engine_or_retired(name, None) if name else engine
