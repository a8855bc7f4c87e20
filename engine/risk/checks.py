"""What makes a move illegal, or a starting state unplayable."""

from engine.contract import Decisions, State
from engine.faults import Faults
from engine.risk.cards import KINDS, Cards
from engine.risk.missions import MISSIONS
from engine.risk.rules import board_of
from engine.risk.variables import Progress, Variables
from engine.risk.world import COLOURS, NAMES, TERRITORIES, IllegalMove
from engine.text import gettext as _
from engine.text import gettext_noop

MOST_ARMIES = 200
"""On one territory at the start. The exact odds of much larger battles would slow a page."""
MOST_CARDS = 30

MOVES = {
    "": ("spread",),
    "setup": ("spread", "place"),
    "cards": ("turn_in", "keep_cards"),
    "reinforce": ("spread", "place"),
    "attack": ("end_attacks", "attack", "blitz", "fortify", "end_turn"),
    "fortify": ("end_turn", "fortify"),
}
"""What each phase allows. The first is what `auto` plays."""
_OUT_OF_PHASE = {
    "": gettext_noop("The territories have not been dealt yet."),
    "setup": gettext_noop("Place your armies first."),
    "cards": gettext_noop("First turn in a set of cards, or keep them."),
    "reinforce": gettext_noop("Place your armies first."),
    "attack": gettext_noop("Your armies are placed. Attack, fortify or end your turn."),
    "fortify": gettext_noop("Your attacks are over. Fortify, or end your turn."),
}


def settle(state: State, given: Decisions, faults: Faults) -> Decisions:
    """Only the decisions that the move uses are kept."""
    try:
        return _settle(state, given)
    except IllegalMove as refusal:
        faults.add(refusal.field, str(refusal))
        return given


def _settle(state: State, given: Decisions) -> Decisions:
    v = Variables.load(state["variables"])
    move = given.get("move", "auto")
    if move == "auto":
        move = MOVES[v.phase][0]
    if move == "adjourn":
        if "classmates" in state["variables"]:
            raise IllegalMove(_("A game between classmates cannot be adjourned."))
        if v.phase != "attack" or 0 in v.owners:
            raise IllegalMove(_("A game can be adjourned only by an attacker, once the first player is out."))
    elif move not in MOVES[v.phase]:
        raise IllegalMove(_(_OUT_OF_PHASE[v.phase]))
    match move:
        case "place":
            return {"move": move, "target": _own(v, given, "target"), "amount": _to_place(v, given.get("amount", 0))}
        case "attack" | "blitz" | "fortify":
            source, target, amount = board_of(state).check_move(
                _own(v, given, "source"),
                _chosen(given, "target"),
                given.get("amount") or None,
                hostile=move != "fortify",
            )
            return {"move": move, "source": source, "target": target, "amount": amount}
        case "turn_in":
            hand, name = Cards(*v.cards[v.current]), given.get("card_set", "best")
            name = hand.best_set() if name == "best" else name
            hand.without(name)
            return {"move": move, "card_set": name}
        case "keep_cards" if Cards(*v.cards[v.current]).must_turn_in:
            raise IllegalMove(_("With five cards or more, you must turn in a set."))
    return {"move": move}


def _chosen(given: Decisions, field: str) -> int:
    if field not in given:
        raise IllegalMove(_("Choose a territory."), field)
    return int(given[field])


def _own(v: Variables, given: Decisions, field: str) -> int:
    if v.owners[territory := _chosen(given, field)] != v.current:
        raise IllegalMove(_("%s is not yours.") % NAMES[territory], field)
    return territory


def _to_place(v: Variables, amount: int) -> int:
    if v.phase == "setup":
        if amount > 1:
            raise IllegalMove(_("In the set-up, armies are placed one at a time."), "amount")
        return 1
    if amount > v.reserves[v.current]:
        raise IllegalMove(_("You have only %d to place.") % v.reserves[v.current], "amount")
    return amount or v.reserves[v.current]


def check_start(state: State, faults: Faults) -> None:
    v, players = Variables.load(state["variables"]), state["coefficients"]["players"]
    for name, default in Progress.defaults.items():
        if getattr(v, name) != default:
            faults.add(f"variables.{name}", _("The game sets this. Leave it at its default."))
    if not faults.touch("coefficients.players"):
        _check_board(v, players, faults)
        _check_missions(v, players, faults)
        _check_cards(v, players, faults)
        if (classmates := state["variables"].get("classmates")) and classmates["news"] != [0] * players:
            faults.add("variables.classmates", _("The game sets this. Leave it out."))


def _check_board(v: Variables, players: int, faults: Faults) -> None:
    for name, values in (("owners", v.owners), ("armies", v.armies)):
        if len(values) not in (0, len(TERRITORIES)):
            faults.add(f"variables.{name}", _("Give all 42 territories or none. This has %d.") % len(values))
    for territory, owner in enumerate(v.owners):
        if owner >= players:
            facts = {"territory": NAMES[territory], "last": players - 1}
            faults.add(f"variables.owners.{territory}", _("%(territory)s needs a seat from 0 to %(last)d.") % facts)
    if v.owners and (0 not in v.owners or len(set(v.owners)) < 2):
        faults.add("variables.owners", _("Seat 0 and at least one other must hold a territory."))
    for territory, armies in enumerate(v.armies):
        if armies > MOST_ARMIES:
            faults.add(f"variables.armies.{territory}", _("Must be %s or less.") % MOST_ARMIES)


def _check_missions(v: Variables, players: int, faults: Faults) -> None:
    if len(v.missions) > players:
        faults.add("variables.missions", _("There are more missions than players."))
    for seat, key in enumerate(v.missions):
        victim = MISSIONS[key].victim if key else None
        playing = set(v.owners or range(players))
        if victim is not None and (victim >= players or (seat in playing and victim not in playing)):
            faults.add(f"variables.missions.{seat}", _("%s is not in this game.") % COLOURS[victim].capitalize())


def _check_cards(v: Variables, players: int, faults: Faults) -> None:
    if len(v.cards) not in (0, players):
        faults.add("variables.cards", _("Give a hand for each of the %d players, or none.") % players)
    for seat, hand in enumerate(v.cards):
        if len(hand) != len(KINDS):
            faults.add(f"variables.cards.{seat}", _("Give three numbers: infantry, cavalry and artillery."))
        elif sum(hand) > MOST_CARDS:
            faults.add(f"variables.cards.{seat}", _("A hand can start with at most %d cards.") % MOST_CARDS)
