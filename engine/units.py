"""A number with its unit, in the form that the number calls for: "1 hour", "2 hours".

A unit goes by its English plural, which is what a Variable holds. `countable` gives it its singular, and marks the pair
for translators, whose language may have more forms than two.
"""

from engine.text import gettext, ngettext, number

_SINGULARS: dict[str, str] = {}


def countable(singular: str, plural: str) -> str:
    """Declare a unit that changes with its number. It returns the unit, as in `unit=countable("goat", "goats")`."""
    _SINGULARS[plural] = singular
    return plural


def quantity(amount: float | str, unit: str) -> str:
    """Text is taken as an amount that has been written already."""
    written = _written(amount)
    if not unit:
        return written
    word = unit_for(written, unit)
    return written + word if word.startswith("%") else f"{written} {word}"


def unit_for(amount: float | str, unit: str) -> str:
    """The unit alone, translated. One that is not countable, such as kg, has a single form."""
    if unit in _SINGULARS:
        return ngettext(_SINGULARS[unit], unit, plural_count(amount))
    return gettext(unit) if unit else ""


def plural_count(amount: float | str) -> int:
    """The count for ngettext. It goes by what the reader sees, so 1.001 is singular, and a fraction counts as 2."""
    digits = _written(amount).strip().lstrip("+−-").replace(",", "")
    return int(digits) if digits.isdecimal() and len(digits) < 20 else 2


def _written(amount: float | str) -> str:
    return amount if isinstance(amount, str) else number(amount)


countable("army", "armies")
countable("army a turn", "armies a turn")
countable("bot", "bots")
countable("card", "cards")
countable("character", "characters")
countable("choice", "choices")
countable("conquest", "conquests")
countable("day", "days")
countable("entry", "entries")
countable("fish", "fish")
countable("game", "games")
countable("generation", "generations")
countable("health point", "health points")
countable("hour", "hours")
countable("hour a day", "hours a day")
countable("household", "households")
countable("litre", "litres")
countable("lot", "lots")
countable("lot of fertilizer", "lots of fertilizer")
countable("match", "matches")
countable("minute", "minutes")
countable("move", "moves")
countable("net", "nets")
countable("net a person", "nets a person")
countable("part", "parts")
countable("person", "people")
countable("pile", "piles")
countable("player", "players")
countable("plot", "plots")
countable("point", "points")
countable("point a turn", "points a turn")
countable("project", "projects")
countable("roll", "rolls")
countable("round", "rounds")
countable("season", "seasons")
countable("season of food", "seasons of food")
countable("territory", "territories")
countable("tonne", "tonnes")
countable("triplet", "triplets")
countable("turn", "turns")
countable("unit", "units")
countable("unit of 1,800 kcal", "units of 1,800 kcal")
countable("year", "years")
countable("year of age", "years of age")
