"""The first stage of a season, where several families have something to vote on. They then act knowing the result."""

from collections.abc import Callable, Mapping
from statistics import median_low
from typing import Any

from engine.contract import Decisions, State
from engine.faults import Faults
from engine.village.v2 import decisions, families
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.council import RULES_WITH_LIMITS, agreed_limit, agreed_projects
from engine.village.v2.goods import Prices, rule_in_force
from engine.village.v2.matters import MATTER_OF_DECISION, left_to_family
from engine.village.v2.season import read
from engine.village.v2.variables import Variables

_COUNTS: dict[str, Callable[[list[Any]], Any]] = {
    "tax_rate": median_low,
    "fishing_limit": agreed_limit,
    "wood_limit": agreed_limit,
    "build": agreed_projects,
}
VOTES = tuple(_COUNTS)


def agenda(view: State) -> list[str]:
    """What is put to the vote now. Empty when it is time to act."""
    if view["coefficients"]["families"] == 1 or view["variables"]["resolution"]:
        return []
    return motions(*read(view))


def motions(v: Variables, c: Coefficients) -> list[str]:
    """What several families vote on in this season: those of the players' own decisions that have an effect."""
    has_limits, left = rule_in_force(v, c) in RULES_WITH_LIMITS, left_to_family(v, c)
    projects = Prices(v, c).full_projects
    can_build, has_costs = any(one not in v.built for one in projects), bool(projects) or c.commons_rule == "wardens"
    has_effect = {"tax_rate": has_costs, "fishing_limit": has_limits, "wood_limit": has_limits, "build": can_build}
    return [name for name in VOTES if has_effect[name] and MATTER_OF_DECISION[name] not in left]


def settle_vote(view: State, names: list[str], given: Decisions, faults: Faults) -> Decisions:
    """The rest of a plan is ignored."""
    settled = decisions.settle(view, {name: given[name] for name in names if name in given}, faults)
    return {name: settled[name] for name in names}


def hold_vote(state: State, ballots: Mapping[int, Decisions]) -> State:
    """It changes nothing else. The ballots join the families' plans, and the season counts them to the same result."""
    cast = list(ballots.values())
    resolution = {name: _COUNTS[name]([ballot[name] for ballot in cast]) for name in cast[0]}
    voted = families.with_ballots(state, ballots)
    return voted | {"variables": voted["variables"] | {"resolution": resolution}}
