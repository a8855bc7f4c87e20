"""A match between two bots, turn by turn."""

from typing import cast

from engine.contract import Bot, Play, State
from engine.dilemma.bots import Player
from engine.dilemma.matches import match
from engine.dilemma.moves import C, D
from engine.dilemma.scoring import Payoffs
from engine.text import gettext as _


def duel(start: State, one: Bot, other: Bot, seed: int) -> list[list[Play]]:
    c, words = start["coefficients"], {C: _("Cooperated"), D: _("Defected")}
    strategies = cast(Player, one).strategy, cast(Player, other).strategy
    played = match(*strategies, c["turns"], noise=c["noise"], continuation=c["continuation"], seed=seed)
    payoffs, score_a, score_b, turns = Payoffs.among(c), 0.0, 0.0, []
    for a, b in zip(*played, strict=True):
        score_a, score_b = score_a + payoffs.pay(a, b), score_b + payoffs.pay(b, a)
        turns.append([Play(score_a, words[a], a is D), Play(score_b, words[b], b is D)])
    return turns
