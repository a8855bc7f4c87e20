"""What makes a move illegal, or a starting state unplayable."""

from engine.contract import Decisions, State
from engine.faults import Faults
from engine.mod10.cards import TRIPLETS, check_complete, read_cards
from engine.mod10.variables import PILES, Variables
from engine.text import gettext as _


def settle(state: State, given: Decisions, faults: Faults) -> Decisions:
    v = Variables.load(state["variables"])
    move = given.get("move", "auto")
    if move in TRIPLETS and v.valid_triplets and len(v.piles[v.current_pile].split()) == 3:
        move = "auto"  # Three cards make the same triplet under every name.
    if move == "auto" and v.piles:
        move = next(iter(v.valid_triplets), "deal")
    if move == "deal" and v.valid_triplets:
        faults.add("move", _("The pile has a triplet. Take it before the next card is dealt."))
    elif move in TRIPLETS and move not in v.valid_triplets:
        faults.add("move", _("That is not three cards that sum to 10, 20 or 30."))
    elif move == "deal" and not v.piles:
        move = "auto"  # The first cards are yet to be dealt, and may hold a triplet.
    return {"move": move, "skip": given.get("skip", False)}


def check_start(state: State, faults: Faults) -> None:
    v = Variables.load(state["variables"])
    if v.outcome:
        faults.add("variables.outcome", _("A game cannot start after it has ended. Leave this empty."))
    if v.turns >= state["coefficients"]["turn_limit"]:
        faults.add("variables.turns", _("Must be below the turn limit."))
    deck = _read(v.deck, "variables.deck", faults)
    piles = [_read(pile, f"variables.piles.{index}", faults) for index, pile in enumerate(v.piles)]
    if faults.touch("variables.deck", "variables.piles") or not (deck or piles):
        return
    if piles and (len(piles) != PILES or not any(piles)):
        faults.add("variables.piles", _("Give seven piles, at least one of them with cards, or none at all."))
    elif not deck:
        faults.add("variables.deck", _("With the piles laid out, the deck needs the rest of the cards."))
    else:
        try:
            check_complete(deck + [card for pile in piles for card in pile])
        except ValueError as error:
            faults.add("variables.deck", f"{error} {_('The piles’ cards count too.')}" if piles else str(error))


def _read(text: str, path: str, faults: Faults) -> list[str]:
    try:
        return read_cards(text)
    except ValueError as error:
        faults.add(path, str(error))
        return []
