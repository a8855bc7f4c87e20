import unicodedata
from collections.abc import Collection

from django.contrib.auth.models import User

from main.models.games import LONGEST_GAME_NAME


def display_name(user: User) -> str:
    return name_from(user.first_name, user.last_name, user.username)


def name_from(first_name: str, last_name: str, username: str) -> str:
    """As `display_name`, for a query that reads only these columns."""
    return f"{first_name} {last_name}".strip() or username


def unused_name(wanted: str, taken: Collection[str]) -> str:
    """A name for a game or a starting state, numbered if it is taken."""
    name, number, keys = wanted[:LONGEST_GAME_NAME], 1, set(map(name_key, taken))
    while name_key(name) in keys:
        number += 1
        name = f"{wanted[: LONGEST_GAME_NAME - 8]} ({number})"
    return name


def name_key(name: str) -> str:
    """Equal for names that a reader takes for the same, whatever their capitals and spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_visible(name: str) -> bool:
    return any(character.isprintable() and not character.isspace() for character in name)
