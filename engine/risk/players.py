"""Players that answer four questions, and the bridge between them and the engine's bots."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from engine.contract import Bot, Decisions, State
from engine.luck import Luck
from engine.risk.board import Board, Move, Territory, whole_armies
from engine.risk.cards import SETS, Cards
from engine.risk.engine import Risk
from engine.risk.missions import MISSIONS, Mission
from engine.risk.rules import board_of, neediest
from engine.risk.world import COLOURS, IllegalMove, territory_id
from engine.text import quoted
from engine.units import quantity

T = TypeVar("T")
Placement = Territory | tuple[Territory, int]
Order = tuple[Territory, Territory] | tuple[Territory, Territory, int]

QUESTIONS = {
    "setup": "reinforce",
    "reinforce": "reinforce",
    "cards": "turn_in_cards",
    "attack": "attack",
    "fortify": "fortify",
}
"""The method that is asked in each phase."""


class Situation:
    """What a player knows when it is asked. The board is its own copy, to try things on."""

    def __init__(self, view: State, seat: int, luck: Luck) -> None:
        v = view["variables"]
        self.view, self.seat, self.luck = view, seat, luck
        self.board: Board = board_of(view).copy()
        self.mission: Mission = MISSIONS[v["missions"][seat]].held_by(seat)
        self.cards = Cards(*v["cards"][seat])
        self.card_counts: tuple[int, ...] = tuple(v["card_counts"])
        self.to_place: int = 1 if v["phase"] == "setup" else v["reserves"][seat]
        self.conquered: bool = v["conquered"]
        self.phase: str = v["phase"]
        self.turn: int = v["turns"]
        self._choices = 0

    def choose(self, options: Sequence[T]) -> T:
        """One at random, the same whenever the game has the same seed."""
        if not options:
            raise ValueError("There is nothing to choose from.")
        self._choices += 1
        return options[self.luck.draw(f"choice#{self._choices}", len(options) - 1)]

    def __repr__(self) -> str:
        return f"<Situation of {COLOURS[self.seat]}: {self.phase}, after {quantity(self.turn, 'turns')}>"


class Answers(Protocol):
    """Any object with these methods is a player."""

    def reinforce(self, situation: Situation) -> Placement:
        """Where one army goes, or `(territory, armies)`. It is asked until all are placed."""

    def attack(self, situation: Situation) -> Order | None:
        """`(source, target)` or `(source, target, armies)` for one roll, or None to stop."""

    def fortify(self, situation: Situation) -> Order | None:
        """Like `attack`, once a turn."""

    def turn_in_cards(self, situation: Situation) -> str | None:
        """One of `situation.cards.sets()`, or None to keep them. It is asked only with a set in hand."""


class Player:
    """A shipped bot as a player. A subclass answers some questions itself, and leaves the rest to that bot."""

    bot = "random"

    def __init__(self, bot: str | None = None) -> None:
        self.bot = bot or self.bot
        shipped_bot(self.bot)

    def reinforce(self, situation: Situation) -> Placement:
        return next_placement(situation.view, self._ask(situation))

    def attack(self, situation: Situation) -> Order | None:
        return self._order(situation, "attack", "blitz")

    def fortify(self, situation: Situation) -> Order | None:
        return self._order(situation, "fortify")

    def turn_in_cards(self, situation: Situation) -> str | None:
        decisions = self._ask(situation)
        if decisions.get("move") == "keep_cards":
            return None
        name: str = decisions.get("card_set", "best")
        return situation.cards.best_set() if name == "best" else name

    def _order(self, situation: Situation, *moves: str) -> Move | None:
        decisions = self._ask(situation)
        if decisions.get("move") not in moves:
            return None
        source = decisions["source"]
        return Move(source, decisions["target"], decisions.get("amount") or situation.board.armies(source) - 1)

    def _ask(self, situation: Situation) -> Decisions:
        return shipped_bot(self.bot)(situation.view, situation.seat, situation.luck)

    def __call__(self, view: State, seat: int, luck: Luck) -> Decisions:
        """A Player is also a bot, so the lab takes it as it is."""
        return as_bot(self)(view, seat, luck)

    def __repr__(self) -> str:
        return f"Player({self.bot!r})" if type(self) is Player else f"{type(self).__name__}()"


@dataclass(frozen=True)
class PlayerBot:
    """A player as a bot of the engine."""

    player: Answers

    @property
    def __name__(self) -> str:
        return type(self.player).__name__

    def __call__(self, view: State, seat: int, luck: Luck) -> Decisions:
        question = QUESTIONS[view["variables"]["phase"]]
        return decisions_for(question, getattr(self.player, question)(Situation(view, seat, luck)))


def as_bot(player: Any) -> Bot:
    """From a player or its class, the name of a shipped bot, or a bot."""
    if isinstance(player, type):
        player = player()
    if isinstance(player, str) or type(player) is Player:
        return shipped_bot(player if isinstance(player, str) else player.bot)
    missing = [name for name in dict.fromkeys(QUESTIONS.values()) if not callable(getattr(player, name, None))]
    if not missing:
        return PlayerBot(player)
    if not callable(player):
        raise TypeError(f"{type(player).__name__} is not a player: it lacks {', '.join(missing)}.")
    bot: Bot = player
    return bot


def shipped_bot(name: str) -> Bot:
    if name not in Risk.bots:
        raise ValueError(f"There is no bot {quoted(name)}. Choose from: {', '.join(Risk.bots)}.")
    return Risk.bots[name]


def next_placement(view: State, decisions: Decisions) -> int:
    """Where these decisions would put their first army."""
    if decisions.get("move") == "place":
        return int(decisions["target"])
    return neediest(board_of(view), view["variables"]["current"])


def decisions_for(question: str, answer: Any) -> Decisions:
    """A player's answer as the engine's decisions."""
    match question, answer:
        case "reinforce", (territory, armies):
            return {"move": "place", "target": territory_id(territory), "amount": whole_armies(armies)}
        case "reinforce", _:
            return {"move": "place", "target": territory_id(answer), "amount": 1}
        case "turn_in_cards", None:
            return {"move": "keep_cards"}
        case "turn_in_cards", str() if answer in SETS:
            return {"move": "turn_in", "card_set": answer}
        case "turn_in_cards", _:
            raise IllegalMove(f"{quoted(answer)} is neither None nor one of: {', '.join(SETS)}.")
        case _, None:
            return {"move": "end_attacks" if question == "attack" else "end_turn"}
        case _, (source, target, *armies) if len(armies) <= 1:
            amount = whole_armies(armies[0]) if armies else 0
            return {"move": question, "source": territory_id(source), "target": territory_id(target), "amount": amount}
    raise IllegalMove(f"{quoted(answer)} is not (source, target), (source, target, armies) or None.")
