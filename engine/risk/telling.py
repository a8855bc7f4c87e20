"""A played move in a sentence, for debriefs and replays."""

from engine.contract import Decisions
from engine.risk.world import NAMES
from engine.text import gettext as _
from engine.text import ngettext


def tell(decisions: Decisions) -> str:
    sentences = {
        "place": _("Placed %(armies)s on %(target)s"),
        "spread": _("Spread the armies along the borders"),
        "turn_in": _("Turned in a set of cards: %(card_set)s"),
        "keep_cards": _("Kept the cards"),
        "attack": _("Rolled once against %(target)s from %(source)s, with %(armies)s"),
        "blitz": _("Attacked %(target)s from %(source)s, with %(armies)s"),
        "end_attacks": _("Stopped attacking"),
        "fortify": _("Moved %(armies)s from %(source)s to %(target)s"),
        "end_turn": _("Ended the turn"),
    }
    if (move := decisions.get("move")) not in sentences:
        return ""
    amount = decisions.get("amount", 0)
    return sentences[move] % {
        "armies": ngettext("%d army", "%d armies", amount) % amount if amount else _("all the armies"),
        "source": NAMES[decisions.get("source", 0)],
        "target": NAMES[decisions.get("target", 0)],
        "card_set": _(decisions.get("card_set", "best")),
    }
