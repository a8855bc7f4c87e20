"""The 42 territories, their borders and continents, and the players' colours. An id is a position in a tuple."""

from difflib import get_close_matches
from numbers import Integral
from typing import NamedTuple

from engine.text import gettext as _
from engine.text import quoted


class IllegalMove(ValueError):
    """The rules do not allow this. `field` names the decision at fault."""

    def __init__(self, message: str, field: str = "move") -> None:
        super().__init__(message)
        self.field = field


class Continent(NamedTuple):
    name: str
    bonus: int
    territories: tuple[int, ...]


COLOURS = ("red", "blue", "green", "yellow", "pink", "black")
STARTING_ARMIES = {2: 40, 3: 35, 4: 30, 5: 25, 6: 20}

_BORDERS = {
    "afghanistan": (6, 15, 21, 35, 36),
    "alaska": (2, 19, 26),
    "alberta": (1, 26, 27, 40),
    "argentina": (4, 28),
    "brazil": (3, 24, 28, 37),
    "central-america": (10, 37, 40),
    "china": (0, 15, 22, 31, 32, 36),
    "congo": (8, 24, 33),
    "east-africa": (7, 11, 20, 21, 24, 33),
    "eastern-australia": (23, 38),
    "eastern-united-states": (5, 27, 29, 40),
    "egypt": (8, 21, 24, 34),
    "great-britain": (14, 25, 30, 39),
    "greenland": (14, 26, 27, 29),
    "iceland": (12, 13, 30),
    "india": (0, 6, 21, 31),
    "indonesia": (23, 31, 38),
    "irkutsk": (19, 22, 32, 41),
    "japan": (19, 22),
    "kamchatka": (1, 17, 18, 22, 41),
    "madagascar": (8, 33),
    "middle-east": (0, 8, 11, 15, 34, 35),
    "mongolia": (6, 17, 18, 19, 32),
    "new-guinea": (9, 16, 38),
    "north-africa": (4, 7, 8, 11, 34, 39),
    "northern-europe": (12, 30, 34, 35, 39),
    "northwest-territory": (1, 2, 13, 27),
    "ontario": (2, 10, 13, 26, 29, 40),
    "peru": (3, 4, 37),
    "quebec": (10, 13, 27),
    "scandinavia": (12, 14, 25, 35),
    "siam": (6, 15, 16),
    "siberia": (6, 17, 22, 36, 41),
    "south-africa": (7, 8, 20),
    "southern-europe": (11, 21, 24, 25, 35, 39),
    "ukraine": (0, 21, 25, 30, 34, 36),
    "ural": (0, 6, 32, 35),
    "venezuela": (4, 5, 28),
    "western-australia": (9, 16, 23),
    "western-europe": (12, 24, 25, 34),
    "western-united-states": (2, 5, 10, 27),
    "yakutsk": (17, 19, 32),
}
TERRITORIES = tuple(_BORDERS)
NEIGHBOURS: tuple[tuple[int, ...], ...] = tuple(_BORDERS.values())
CONTINENTS = (
    Continent("africa", 3, (7, 8, 11, 20, 24, 33)),
    Continent("asia", 7, (0, 6, 15, 17, 18, 19, 21, 22, 31, 32, 36, 41)),
    Continent("europe", 5, (12, 14, 25, 30, 34, 35, 39)),
    Continent("north-america", 5, (1, 2, 5, 10, 13, 26, 27, 29, 40)),
    Continent("oceania", 2, (9, 16, 23, 38)),
    Continent("south-america", 2, (3, 4, 28, 37)),
)
CONTINENT_OF = tuple(
    next(index for index, continent in enumerate(CONTINENTS) if territory in continent.territories)
    for territory in range(len(TERRITORIES))
)


def title(name: str) -> str:
    """`north-africa` becomes "North Africa"."""
    return name.replace("-", " ").title()


NAMES = tuple(map(title, TERRITORIES))


def territory_id(territory: int | str) -> int:
    """From an id, or a name such as "north-africa" or "North Africa"."""
    return _find(territory, TERRITORIES, _("There is no territory %s."))


def seat_of(player: int | str, players: int = len(COLOURS)) -> int:
    """From a seat's number or its colour."""
    return _find(player, COLOURS[:players], _("There is no player %s."))


def _find(given: object, names: tuple[str, ...], refusal: str) -> int:
    if isinstance(given, int | Integral) and not isinstance(given, bool) and 0 <= int(given) < len(names):
        return int(given)
    key = "-".join(str(given).lower().replace("_", " ").split())
    if key in names:
        return names.index(key)
    hints = [_("Did you mean %s?") % title(name) for name in get_close_matches(key, names, n=1)]
    raise IllegalMove(" ".join([refusal % quoted(given), *hints]))
