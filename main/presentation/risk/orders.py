"""The form: one list of the legal moves, a number of armies, and a button for each thing to do with them."""

from typing import NamedTuple

from django.http import HttpRequest
from django.utils.translation import gettext as _

from engine.contract import Decisions, State
from engine.risk.board import Move
from engine.risk.classmates import viewer
from engine.risk.odds import battle_odds, roll_odds
from engine.risk.rules import board_of
from engine.risk.variables import Variables
from main.configurations.rules import Rules
from main.presentation import deform_forms
from main.presentation.base import FORM_MACHINERY, Fault, Submission, whole_number

LARGEST_BATTLE_WITH_ODDS = 500
"""In armies. A page may list 80 battles, and exact odds for larger ones would hold it up."""
_MOVES_WITH_A_ROUTE = ("place", "attack", "blitz", "fortify")
_NOT_ARMIES = "none"
"""Text, which the schema refuses. The engine would take 0 to mean all."""


class Choice(NamedTuple):
    source: int | None
    target: int
    most: int
    chance: str = ""
    odds: str = ""

    @property
    def route(self) -> str:
        return str(self.target) if self.source is None else f"{self.source}-{self.target}"


class Orders(NamedTuple):
    choices: list[Choice]
    route: str
    amount: str
    attack: Choice | None
    """The chosen attack, with the odds for the armies in the box."""
    start: int | None
    """Where the next attack is likely to come from."""
    can_choose: bool
    can_count: bool
    """A UserInput may withhold the moves, or the number of armies."""


class RiskSubmission(Submission):
    def by_field(self, faults: dict[str, str]) -> dict[str, Fault]:
        if "amount" in faults and self.decisions.get("amount") == _NOT_ARMIES:
            faults = faults | {"amount": _("Give a whole number, 1 or more. For all of them, leave it empty.")}
        return super().by_field(faults)

    def field_of(self, path: str) -> tuple[str, str]:
        fields = {
            "source": ("route", _("Territory")),
            "target": ("route", _("Territory")),
            "amount": ("amount", _("Armies")),
        }
        return fields.get(path, (path, ""))


def orders_for(rules: Rules, view: State, refused: Submission | None) -> Orders:
    v = Variables.load(view["variables"])
    choices, route, amount, start = _choices(view, v), "", "", None
    last = v.log[0] if v.log else None
    if refused:
        route, amount = refused.typed.get("route", ""), refused.typed.get("amount", "")
    elif last and last["kind"] == "attack" and v.phase == "attack":
        start = last["target"] if last["conquered"] else last["source"]
        survivors = last["amount"] - last["lost"]
        if survivors and not last["conquered"]:
            route = f"{last['source']}-{last['target']}"
            amount = str(survivors) if survivors < v.armies[start] - 1 else ""
    elif last and last["kind"] == "place" and v.phase == "setup":
        route = str(last["target"])
    permitted = rules.input_shape.attributes_by_name.keys()
    chosen = next((choice for choice in choices if choice.route == route), None)
    attack = _with_armies(chosen, amount, v) if chosen else None
    can_choose = permitted >= {"move", "source", "target", "card_set"}
    return Orders(choices, route, amount, attack, start, can_choose, "amount" in permitted)


def odds_of(view: State, decisions: Decisions) -> Choice | None:
    """For a move that the engine has settled. Only an attack has odds."""
    if decisions["move"] not in ("attack", "blitz"):
        return None
    move = Move(decisions["source"], decisions["target"], decisions["amount"])
    return _attack(move, view["variables"]["armies"][move.target])


def read_orders(rules: Rules, request: HttpRequest) -> Submission:
    typed = {name: str(value) for name, value in request.POST.items() if name not in FORM_MACHINERY}
    given = {name: text for name, text in typed.items() if name not in ("route", "amount")}
    if typed.get("move") in _MOVES_WITH_A_ROUTE:
        source, _dash, target = typed.get("route", "").rpartition("-")
        parts = {"source": source, "target": target, "amount": typed.get("amount", "").strip()}
        given |= {name: text for name, text in parts.items() if text}
    decisions = deform_forms.from_text(rules.input_shape, given)
    if "amount" in given and not _armies_in(given["amount"]):
        decisions["amount"] = _NOT_ARMIES
    return RiskSubmission(rules.input_shape, typed, decisions)


def percent(chance: float) -> str:
    """Dice make nothing certain, so this never rounds to 0 or 100."""
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


def _choices(view: State, v: Variables) -> list[Choice]:
    board, seat = board_of(view), viewer(view)
    if v.phase == "attack":
        return [_attack(move, v.armies[move.target]) for move in board.possible_attacks(seat)]
    if v.phase == "fortify":
        return [Choice(*move) for move in board.possible_fortifications(seat)]
    if v.phase in ("setup", "reinforce"):
        return [Choice(None, territory, v.reserves[seat]) for territory in board.territories(seat)]
    return []


def _armies_in(typed: str) -> int | None:
    armies = whole_number(typed)
    return armies if isinstance(armies, int) and armies > 0 else None


def _with_armies(choice: Choice, typed: str, v: Variables) -> Choice | None:
    armies = _armies_in(typed) if typed.strip() else choice.most
    if v.phase != "attack" or choice.source is None or not armies or armies > choice.most:
        return None
    return _attack(Move(choice.source, choice.target, armies), v.armies[choice.target])


def _attack(move: Move, defenders: int) -> Choice:
    outcomes = [
        _("%(chance)s you lose %(lost)d, they lose %(killed)d")
        % {**outcome._asdict(), "chance": percent(outcome.chance)}
        for outcome in roll_odds(move.armies, defenders)
    ]
    one_roll = _("One roll: %s.") % "; ".join(outcomes)
    if move.armies + defenders > LARGEST_BATTLE_WITH_ODDS:
        return Choice(*move, odds=one_roll)
    odds = battle_odds(move.armies, defenders)
    facts = {"ours": move.armies, "theirs": defenders, "chance": percent(odds.chance), "lost": odds.lost}
    to_the_end = (
        _("%(chance)s to conquer with %(ours)d against %(theirs)d, losing %(lost).1f armies on average.") % facts
    )
    return Choice(*move, percent(odds.chance), f"{to_the_end}\n{one_roll}")
