"""The starting states that ship with version 2."""

from typing import Any

from engine.contract import Scenario
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.matters import BESIDES_FISHING, Matter

NO_DONORS: dict[str, Any] = {"subsidy_timetable": [], "free_nets_enabled": False}
REMOTE = NO_DONORS | {"projects": [], "epidemics_enabled": False}


def market_without(*items: str) -> list[Any]:
    return [entry for entry in Coefficients().market if entry["item"] not in items]


_OXEN_IN_THE_TRAP = 18000.0
_TRAP = REMOTE | {
    "game_length": 16,
    "maize_yield": 0.8,
    "fish_per_hour": 190.0,
    "business_productivity": 8.0,
    "oxen_factor": 4.0,
    "market": [
        *market_without("boat", "dragnet", "oxen"),
        {"item": "oxen", "price": _OXEN_IN_THE_TRAP, "resale": _OXEN_IN_THE_TRAP / 2},
    ],
}

_LAKE = REMOTE | {
    "game_length": 12,
    "families": 5,
    "left_to_family": [{"matter": matter, "seasons": 0} for matter in BESIDES_FISHING],
    "droughts_enabled": False,
    "market": market_without("oxen", "propane_stove", "propane"),
    "fish_capacity": 12_000_000.0,
    "fish_per_hour": 560.0,
    "maize_yield": 0.9,
    "business_productivity": 0.0,
    "living_ceiling": 9000.0,
    "lake_points": 10.0,
    "forest_points": 0.0,
}
_BY_THE_LAKE = {"fish_stock": 8_400_000.0, "village_fund": 100_000.0}

_STAGES: dict[int, tuple[Matter, ...]] = {
    1: ("fishing_gear", "food"),
    2: ("other_work",),
    3: ("loans", "fuel"),
    4: ("tax", "projects"),
    5: ("nets", "fishing_limit"),
    7: ("business", "crops"),
    9: ("school", "wood_limit", "doctor"),
    0: ("rest", "child"),
}
"""What the player takes over after so many seasons; 0 is never.

The doctor comes last, because illness that nobody treats leaves too little strength to fetch water, and soon kills.
"""

SCENARIOS = (
    Scenario(
        "default",
        "Ten years in the village",
        "Kodjo and Fatou have two children, four plots and 1,000 CFA. In 20 seasons, how well can the family come to "
        "live, without using up the lake and the forest?",
    ),
    Scenario(
        "first-steps",
        "First steps",
        "New to the village? Begin with three decisions: how long to fish, whether to buy seeds and fertilizer, and "
        "whether to buy equipment. The family looks after the rest, and hands it over to you bit by bit in 12 seasons.",
        coefficients={
            "game_length": 12,
            "left_to_family": [
                {"matter": matter, "seasons": seasons} for seasons, matters in _STAGES.items() for matter in matters
            ],
        },
    ),
    Scenario(
        "long",
        "Two generations",
        "The same family, for 100 seasons. The children grow up and the parents grow old, and the lake and the forest "
        "have to last.",
        coefficients={"game_length": 100, "living_ceiling": 30000.0},
    ),
    Scenario(
        "trap",
        "A hard place to farm",
        "The soil here is too heavy to work well by hand, and the fishing is poor. Oxen would change everything, but "
        "they cost 18,000 CFA and the family has nothing. How well can it live for 16 seasons?",
        variables={"cash": 0.0, "loan_offer_limit": 0.0},
        coefficients=_TRAP,
    ),
    Scenario(
        "trap-transfer",
        "A hard place to farm, with a gift",
        "The soil here is too heavy to work well by hand, and the fishing is poor. A charity has just given the family "
        "18,000 CFA, with no conditions. How well can it live for 16 seasons?",
        variables={"cash": _OXEN_IN_THE_TRAP, "loan_offer_limit": 0.0},
        coefficients=_TRAP,
    ),
    Scenario(
        "malaria",
        "The fever season",
        "Four in ten villagers have malaria, and no help is coming. The family has 2,000 CFA, and a net covers two "
        "people. What should come first, over 12 seasons?",
        variables={"cash": 2000.0, "village_infected": 400},
        coefficients=NO_DONORS | {"game_length": 12, "malaria_arrives_after": 0},
    ),
    Scenario(
        "shared-lake",
        "The shared lake",
        "Several families fish one lake, and nobody can stop a neighbour. You choose how long to fish and what gear to "
        "buy, and your family looks after the rest. How well can it live for 12 seasons?",
        variables=_BY_THE_LAKE,
        coefficients=_LAKE | {"commons_rule": "open", "neighbour_bots": ["conditional"]},
    ),
    Scenario(
        "governed-lake",
        "The governed lake",
        "Several families fish one lake. Each season they vote on a quota, and wardens fine those whom they catch "
        "breaking it. You vote, fish and buy gear, and your family looks after the rest, for 12 seasons.",
        variables=_BY_THE_LAKE,
        coefficients=_LAKE
        | {"commons_rule": "wardens", "neighbour_bots": ["conditional", "restrained", "greedy", "conditional"]},
    ),
)
