"""What a genetic player knows, as whole numbers. A set of territories is a mask with a bit for each.

This module, `linear` and `strategist` run as they are in the site, and `engine.risk.kernel` compiles them for the lab.
So their functions use only numbers, loops, each other and flat tuples of numbers.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from engine.risk.missions import MISSIONS
from engine.risk.world import CONTINENT_OF, CONTINENTS, NEIGHBOURS, TERRITORIES

Weights = Any
"""Genes as attributes."""
Notes = list[float]
"""A number for each territory, which a player works out afresh only when a territory changes hands."""


@dataclass
class Position:
    owners: list[int]
    armies: list[int]
    held: list[int]
    """Each seat's territories."""
    seat: int
    mission: int
    """A place in `MISSIONS`: what the card asks of this seat."""
    reserve: int
    conquered: bool


def mask_of(territories: Iterable[int]) -> int:
    return sum(1 << territory for territory in territories)


@lru_cache(maxsize=4096)
def members(mask: int) -> tuple[int, ...]:
    return tuple(territory for territory in range(mask.bit_length()) if mask >> territory & 1)


def size(mask: int) -> int:
    return mask.bit_count()


NOWHERE = -1
WORLD = mask_of(range(len(TERRITORIES)))
AROUND = tuple(map(mask_of, NEIGHBOURS))
LANDS = tuple(mask_of(continent.territories) for continent in CONTINENTS)
BONUSES = tuple(continent.bonus for continent in CONTINENTS)
LAND_OF = tuple(LANDS[continent] for continent in CONTINENT_OF)
BONUS_OF = tuple(BONUSES[continent] for continent in CONTINENT_OF)

MISSION_KEYS = tuple(MISSIONS)
LANDS_NEEDED = tuple(sum(LANDS[continent] for continent in card.continents) for card in MISSIONS.values())
THIRD_NEEDED = tuple(card.any_third for card in MISSIONS.values())
COUNT_NEEDED = tuple(card.territories for card in MISSIONS.values())
ARMIES_NEEDED = tuple(card.armies_each for card in MISSIONS.values())
VICTIMS = tuple(NOWHERE if card.victim is None else card.victim for card in MISSIONS.values())


def goal(p: Position) -> int:
    """The territories that count for the mission, whoever holds them. A third continent is the nearest to whole."""
    if VICTIMS[p.mission] != NOWHERE:
        return p.held[VICTIMS[p.mission]]
    if COUNT_NEEDED[p.mission]:
        return WORLD
    needed, third, fewest = LANDS_NEEDED[p.mission], 0, size(WORLD)
    if THIRD_NEEDED[p.mission]:
        for land in LANDS:
            if not land & needed and size(land & ~p.held[p.seat]) < fewest:
                third, fewest = land, size(land & ~p.held[p.seat])
    return needed | third


def conquests_needed(p: Position) -> int:
    mine = p.held[p.seat]
    if COUNT_NEEDED[p.mission]:
        return max(0, COUNT_NEEDED[p.mission] - size(mine))
    return size(goal(p) & ~mine)


def manned(p: Position) -> int:
    """Own territories with more than one army."""
    found = 0
    for territory in members(p.held[p.seat]):
        found |= (p.armies[territory] > 1) << territory
    return found


def is_accomplished(p: Position) -> bool:
    """Whether the seat wins if the turn ends now."""
    if p.held[p.seat] == WORLD:
        return True
    if conquests_needed(p):
        return False
    return ARMIES_NEEDED[p.mission] == 1 or size(manned(p)) >= COUNT_NEEDED[p.mission]


def income(held: int) -> int:
    armies = max(3, size(held) // 3)
    for continent in range(len(LANDS)):
        if not LANDS[continent] & ~held:
            armies += BONUSES[continent]
    return armies


def armies_on(p: Position, territories: int) -> int:
    total = 0
    for territory in members(territories):
        total += p.armies[territory]
    return total
