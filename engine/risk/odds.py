"""Exact odds. `attackers` are the armies sent, so they leave out the one that stays behind."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product
from operator import le
from typing import NamedTuple

_SMALL = 120
"""Battles of up to this many armies are all remembered."""
_NEGLIGIBLE = 1e-18


class RollOutcome(NamedTuple):
    lost: int
    killed: int
    chance: float


class BattleOdds(NamedTuple):
    chance: float
    """Of conquest."""
    lost: float
    """The attacker's expected losses."""
    killed: float
    """The defender's."""


def roll_odds(attackers: int, defenders: int) -> tuple[RollOutcome, ...]:
    """Each way that one roll can go, from the attacker's best to its worst."""
    if attackers < 1 or defenders < 1:
        raise ValueError("A roll needs an army on each side.")
    return _roll_odds(min(attackers, 3), min(defenders, 2))


def conquest_chance(attackers: int, defenders: int) -> float:
    return battle_odds(attackers, defenders).chance


@lru_cache(maxsize=4096)
def battle_odds(attackers: int, defenders: int) -> BattleOdds:
    """For an attack that runs until one side has nobody left."""
    if attackers < 0 or defenders < 0:
        raise ValueError("Armies cannot be negative.")
    if attackers + defenders <= _SMALL:
        return _small_battle(attackers, defenders)
    # A large battle is followed roll by roll until it is small, leaving out paths too rare to change a float.
    chance = lost = killed = 0.0
    paths = {(attackers, defenders): 1.0}
    while paths:
        following: dict[tuple[int, int], float] = defaultdict(float)
        for (ours, theirs), weight in paths.items():
            if ours + theirs <= _SMALL or not (ours and theirs):
                rest = _small_battle(ours, theirs)
                chance += weight * rest.chance
                lost += weight * (attackers - ours + rest.lost)
                killed += weight * (defenders - theirs + rest.killed)
            elif weight > _NEGLIGIBLE:
                for outcome in roll_odds(ours, theirs):
                    following[ours - outcome.lost, theirs - outcome.killed] += weight * outcome.chance
        paths = following
    return BattleOdds(min(chance, 1.0), lost, killed)


@cache
def _roll_odds(attack_dice: int, defence_dice: int) -> tuple[RollOutcome, ...]:
    pairs, throws = min(attack_dice, defence_dice), 6 ** (attack_dice + defence_dice)
    by_losses = [0] * (pairs + 1)
    for (attack, ours), (defence, theirs) in product(_highest(attack_dice, pairs), _highest(defence_dice, pairs)):
        by_losses[sum(map(le, attack, defence))] += ours * theirs
    return tuple(RollOutcome(lost, pairs - lost, count / throws) for lost, count in enumerate(by_losses))


def _highest(dice: int, kept: int) -> Iterable[tuple[tuple[int, ...], int]]:
    """The dice that count, and how many throws give them. Every process works this out, so like throws go together."""
    return Counter(tuple(sorted(throw, reverse=True)[:kept]) for throw in product(range(6), repeat=dice)).items()


@cache
def _small_battle(attackers: int, defenders: int) -> BattleOdds:
    if not (attackers and defenders):
        return BattleOdds(float(attackers > 0), 0.0, 0.0)
    chance = lost = killed = 0.0
    for outcome in roll_odds(attackers, defenders):
        rest = _small_battle(attackers - outcome.lost, defenders - outcome.killed)
        chance += outcome.chance * rest.chance
        lost += outcome.chance * (outcome.lost + rest.lost)
        killed += outcome.chance * (outcome.killed + rest.killed)
    return BattleOdds(min(chance, 1.0), lost, killed)
