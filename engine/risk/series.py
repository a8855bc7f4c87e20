"""What charts and the debrief can show of Risk, beyond its variables."""

from engine.contract import State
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
MARK_KINDS = {"continent": gettext_noop("Continent taken"), "eliminated": gettext_noop("Player eliminated")}


def derived_series(view: State) -> dict[str, float]:
    return {
        f"{series.name}/{colour.capitalize()}": value
        for colour, standing in board_of(view).standings().items()
        for series, value in zip(DERIVED, standing, strict=True)
    }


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
    """The student's, in the first seat."""
    lost = sum(view["variables"]["territories_lost"][:1])
    return {gettext_noop("Territories lost"): lost} if lost else {}
