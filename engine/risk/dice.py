"""One roll of the dice."""

from typing import NamedTuple

from engine.luck import Luck

THROWS = 6**5


class Roll(NamedTuple):
    attack: tuple[int, ...]
    """Highest first, like `defence`."""
    defence: tuple[int, ...]
    lost: int
    """By the attacker."""
    killed: int
    """Of the defender's armies."""


def read_throw(throw: int, attackers: int, defenders: int) -> Roll:
    """A throw is five dice, as the digits of a number in base 6: the attacker's three lowest, then the defender's."""
    dice = [throw // 6**place % 6 + 1 for place in range(5)]
    attack = sorted(dice[: min(attackers, 3)], reverse=True)
    defence = sorted(dice[3 : 3 + min(defenders, 2)], reverse=True)
    wins = [ours > theirs for ours, theirs in zip(attack, defence, strict=False)]
    return Roll(tuple(attack), tuple(defence), wins.count(False), wins.count(True))


def roll(attackers: int, defenders: int, luck: Luck, index: int = 0) -> Roll:
    """`index` counts the rolls within one move."""
    return read_throw(luck.draw(f"dice#{index}", THROWS - 1), attackers, defenders)
