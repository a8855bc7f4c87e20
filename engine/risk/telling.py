"""A move in words."""

from engine.contract import Decisions
from engine.risk.world import NAMES
from engine.text import gettext as _
from engine.text import words


def tell(decisions: Decisions) -> str:
    move, places = decisions["move"], {end: NAMES[decisions[end]] for end in ("source", "target") if end in decisions}
    sentences = {
        "place": _("Reinforce %(target)s"),
        "attack": _("Attack %(target)s from %(source)s"),
        "blitz": _("Blitz %(target)s from %(source)s"),
        "fortify": _("Fortify %(target)s from %(source)s"),
    }
    if move not in sentences:
        return words(move).capitalize()
    return sentences[move] % places + (_(" with %d") % decisions["amount"] if decisions.get("amount") else "")
