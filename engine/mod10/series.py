"""What charts can show of Mod10, beyond its variables."""

from engine.contract import State
from engine.mod10.variables import PILES
from engine.series import Mark, Preset
from engine.text import gettext as _
from engine.text import gettext_noop
from engine.units import quantity
from engine.variables import Variable

_CARDS = gettext_noop("The cards")
DERIVED = (
    Variable("cards_on_table", "int", gettext_noop("Cards on the table"), unit="cards", category=_CARDS),
    Variable("longest_pile", "int", gettext_noop("Longest pile"), unit="cards", category=_CARDS),
    Variable("piles_left", "int", gettext_noop("Piles left"), unit="piles", category=_CARDS),
    Variable("pile", "int", gettext_noop("Cards in pile"), unit="cards", category=gettext_noop("Each pile")),
)
PRESETS = (
    Preset("cards", gettext_noop("Cards"), ("cards_in_deck", "cards_on_table", "piles_left")),
    Preset("piles", gettext_noop("Piles"), ("pile/*",)),
    Preset("triplets", gettext_noop("Triplets"), ("triplets_taken", "choices_made")),
)
MARK_KINDS = {"cleared": gettext_noop("Pile cleared"), "loop": gettext_noop("Loop")}


def derived_series(view: State) -> dict[str, float]:
    sizes = [len(pile.split()) for pile in view["variables"]["piles"]] or [0] * PILES
    return {
        "cards_on_table": sum(sizes),
        "longest_pile": max(sizes),
        "piles_left": PILES - view["variables"]["piles_cleared"],
        **{f"pile/{number}": size for number, size in enumerate(sizes, start=1)},
    }


def marks(view: State) -> list[Mark]:
    v = view["variables"]
    found = [Mark("cleared", _("Pile %d cleared") % (pile + 1)) for pile in v["last_cleared"]]
    if v["outcome"] == "loop":
        found.append(Mark("loop", _("The cards repeat every %s") % quantity(v["loop_length"], "turns")))
    return found
