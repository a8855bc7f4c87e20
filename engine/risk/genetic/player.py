"""A way of thinking and its genes, as a bot on the engine contract."""

from dataclasses import dataclass
from types import SimpleNamespace

from engine.contract import Decisions, State
from engine.genes import Genes
from engine.luck import Luck
from engine.risk.cards import Cards
from engine.risk.genetic import linear, strategist
from engine.risk.genetic.position import MISSION_KEYS, Position, is_accomplished
from engine.risk.missions import MISSIONS
from engine.risk.world import COLOURS, TERRITORIES

STYLES = {"linear": linear, "strategist": strategist}


@dataclass(frozen=True, eq=False)
class GeneticPlayer:
    """Ranks its moves by its genes, and uses no luck."""

    style: str
    genes: Genes

    def __call__(self, view: State, seat: int, luck: Luck) -> Decisions:
        v, style = view["variables"], STYLES[self.style]
        if v["phase"] == "cards":
            hand = Cards(*v["cards"][seat])
            if hand.must_turn_in or max(hand.sets().values()) >= self.genes["smallest_set"]:
                return {"move": "turn_in", "card_set": hand.best_set()}
            return {"move": "keep_cards"}
        position = position_of(view, seat)
        thoughts = (position, SimpleNamespace(**self.genes), [0.0] * len(TERRITORIES), [0.0] * len(TERRITORIES))
        style.appraise(*thoughts)
        if v["phase"] in ("setup", "reinforce"):
            target, amount = style.reinforce(*thoughts)
            return {"move": "place", "target": target, "amount": 1 if v["phase"] == "setup" else amount}
        if v["phase"] == "attack":
            source, target, amount, to_the_end = style.attack(*thoughts)
            if amount:
                move = "blitz" if to_the_end else "attack"
                return {"move": move, "source": source, "target": target, "amount": amount}
        source, target, amount = style.fortify(*thoughts)
        if amount and not is_accomplished(position):
            return {"move": "fortify", "source": source, "target": target, "amount": amount}
        return {"move": "end_turn"}


def position_of(view: State, seat: int) -> Position:
    v, held = view["variables"], [0] * len(COLOURS)
    for territory, owner in enumerate(v["owners"]):
        held[owner] |= 1 << territory
    mission = MISSION_KEYS.index(MISSIONS[v["missions"][seat]].held_by(seat).key)
    return Position(v["owners"], v["armies"], held, seat, mission, v["reserves"][seat], v["conquered"])
