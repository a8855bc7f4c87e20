"""Any strategy can take the player's seat."""

from dataclasses import dataclass

from engine.contract import Decisions, State
from engine.dilemma.moves import Strategy, choose, history
from engine.dilemma.rules import WORDS
from engine.dilemma.strategies import STRATEGIES
from engine.luck import Luck


@dataclass(frozen=True)
class Player:
    """A strategy as a bot. It meets each opponent afresh."""

    strategy: Strategy

    def __call__(self, view: State, seat: int, luck: Luck) -> Decisions:
        matches = view["variables"]["matches"]
        mine, theirs = (matches[-1]["mine"], matches[-1]["theirs"]) if matches else ("", "")
        return {"move": WORDS[choose(self.strategy, history(mine), history(theirs), luck)]}


BOTS = {name: Player(strategy) for name, strategy in STRATEGIES.items()}
