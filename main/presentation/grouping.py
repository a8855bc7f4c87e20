"""Long lists of starting states, split by game."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

from main.models import State

Item = TypeVar("Item")


def by_game(items: Iterable[Item], state_of: Callable[[Item], State]) -> dict[str, list[Item]]:
    """Under each engine's title, in the order given, so that the game of a course's own state leads."""
    groups = defaultdict(list)
    for item in items:
        groups[state_of(item).configuration.engine.title].append(item)
    return groups
