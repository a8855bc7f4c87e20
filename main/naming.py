from collections.abc import Collection

from django.contrib.auth.models import User

from main.models.games import LONGEST_GAME_NAME


def display_name(user: User) -> str:
    return user.get_full_name() or user.username


def unused_name(wanted: str, taken: Collection[str]) -> str:
    """A name for a game or a starting state, numbered if it is taken."""
    name, number = wanted[:LONGEST_GAME_NAME], 1
    while name in taken:
        number += 1
        name = f"{wanted[: LONGEST_GAME_NAME - 8]} ({number})"
    return name


def is_visible(name: str) -> bool:
    return any(character.isprintable() and not character.isspace() for character in name)
