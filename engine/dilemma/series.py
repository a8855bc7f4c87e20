"""What charts and results can show of a series, from the player's view alone."""

from engine.contract import State
from engine.dilemma.rules import all_moves
from engine.dilemma.scoring import Payoffs, tally
from engine.series import Mark, Preset
from engine.text import gettext as _
from engine.text import gettext_noop
from engine.variables import Variable

SCORE_LABELS = {
    "both_cooperated": gettext_noop("Both cooperated"),
    "cooperated_alone": gettext_noop("You cooperated, they defected"),
    "defected_alone": gettext_noop("You defected, they cooperated"),
    "both_defected": gettext_noop("Both defected"),
}
_TRUST, _PROGRESS = gettext_noop("Cooperation"), gettext_noop("Progress")
DERIVED = (
    Variable("points_a_turn", "float", gettext_noop("Your average payoff"), unit="points", category=_PROGRESS),
    Variable("cooperation", "float", gettext_noop("Your cooperation"), unit="% of turns", category=_TRUST),
    Variable("their_cooperation", "float", gettext_noop("Opponents’ cooperation"), unit="% of turns", category=_TRUST),
)
PRESETS = (
    Preset("points", gettext_noop("Points"), ("points", "their_points")),
    Preset("cooperation", gettext_noop("Cooperation"), ("cooperation", "their_cooperation")),
    Preset("payoffs", gettext_noop("Turn by turn"), ("payoff", "their_payoff", "points_a_turn")),
)
MARK_KINDS = {"match": gettext_noop("End of a match"), "slip": gettext_noop("Move flipped")}
_BETRAYED, _DEADLOCK = gettext_noop("Cooperated with a defector"), gettext_noop("Both defected")


def score_parts(view: State) -> dict[str, float]:
    counts, payoffs = tally(*all_moves(view["variables"]["matches"])), Payoffs.among(view["coefficients"])
    return {part: count * pay for part, count, pay in zip(SCORE_LABELS, counts, payoffs.by_outcome, strict=True)}


def derived_series(view: State) -> dict[str, float]:
    mine, theirs = all_moves(view["variables"]["matches"])
    if not mine:
        return {}
    return {
        "points_a_turn": view["variables"]["points"] / len(mine),
        "cooperation": 100 * mine.count("C") / len(mine),
        "their_cooperation": 100 * theirs.count("C") / len(mine),
    }


def marks(view: State) -> list[Mark]:
    variables = view["variables"]
    return [
        *([Mark("slip", _("Move flipped"))] if variables["slipped"] else []),
        *([Mark("match", _("Match %d ended") % variables["matches_played"])] if variables["match_ended"] else []),
    ]


def setbacks(betrayals: int, deadlocks: int) -> dict[str, int]:
    return {name: count for name, count in ((_BETRAYED, betrayals), (_DEADLOCK, deadlocks)) if count}
