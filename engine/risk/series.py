"""What charts and the debrief can show of Risk, beyond its variables."""

from collections import Counter

from engine.contract import State
from engine.risk.classmates import viewer
from engine.risk.rules import board_of
from engine.risk.world import COLOURS, CONTINENT_OF, CONTINENTS, title
from engine.series import Mark, Preset
from engine.text import gettext as _
from engine.text import gettext_noop
from engine.variables import Variable

_STANDINGS = gettext_noop("Standings")
DERIVED = (
    Variable("territories", "int", gettext_noop("Territories"), unit="territories", category=_STANDINGS),
    Variable("strength", "int", gettext_noop("Armies"), unit="armies", category=_STANDINGS),
    Variable("income", "int", gettext_noop("Reinforcements"), unit="armies a turn", category=_STANDINGS),
)
PRESETS = (
    Preset("territories", gettext_noop("Territories"), ("territories/*",)),
    Preset("armies", gettext_noop("Armies"), ("strength/*",)),
    Preset("reinforcements", gettext_noop("Reinforcements"), ("income/*",)),
)
TABLE_FIGURES = (
    Variable("largest_empire", "int", gettext_noop("Largest empire"), unit="territories", minimum=0, maximum=42),
    Variable("players_left", "int", gettext_noop("Players left"), unit="players", minimum=0, maximum=6),
    Variable("all_armies", "int", gettext_noop("Armies on the board"), unit="armies", minimum=0),
)
MARK_KINDS = {"continent": gettext_noop("Continent taken"), "eliminated": gettext_noop("Player eliminated")}


def derived_series(view: State) -> dict[str, float]:
    return {
        f"{series.name}/{colour.capitalize()}": value
        for colour, standing in board_of(view).standings().items()
        for series, value in zip(DERIVED, standing, strict=True)
    }


def table_series(state: State) -> dict[str, float]:
    held, armies = Counter(state["variables"]["owners"]), state["variables"]["armies"]
    return {"largest_empire": max(held.values(), default=0), "players_left": len(held), "all_armies": sum(armies)}


def marks(view: State) -> list[Mark]:
    board, found = board_of(view), []
    for entry in view["variables"]["log"]:
        facts = {"player": COLOURS[entry["seat"]].capitalize()}
        if entry["kind"] == "eliminate":
            facts["victim"] = COLOURS[entry["defender"]].capitalize()
            found.append(Mark("eliminated", _("%(player)s eliminated %(victim)s") % facts))
        elif entry.get("conquered"):
            continent = CONTINENTS[CONTINENT_OF[entry["target"]]].name
            if continent in board.continents(entry["seat"]):
                facts["continent"] = title(continent)
                found.append(Mark("continent", _("%(player)s took %(continent)s") % facts))
    return list(dict.fromkeys(found))


def setbacks(view: State) -> dict[str, int]:
    by_seat = view["variables"]["territories_lost"]
    lost = by_seat[viewer(view)] if by_seat else 0
    return {gettext_noop("Territories lost"): lost} if lost else {}
