"""The first stage of a season, where several families have something to vote on. They then act knowing the result."""

from collections.abc import Mapping
from statistics import median_low

from engine.contract import Decisions, State
from engine.faults import Faults
from engine.village.v2 import decisions, families
from engine.village.v2.council import RULES_WITH_LIMITS, agreed_limit, agreed_projects
from engine.village.v2.goods import Prices, rule_in_force
from engine.village.v2.matters import MATTER_OF_DECISION, left_to_family
from engine.village.v2.season import read

_COUNTS = {"tax_rate": median_low, "fishing_limit": agreed_limit, "wood_limit": agreed_limit, "build": agreed_projects}
VOTES = tuple(_COUNTS)


def agenda(view: State) -> list[str]:
    """What is put to the vote now: the players' own decisions that have an effect. Empty when it is time to act."""
    if view["coefficients"]["families"] == 1 or view["variables"]["resolution"]:
        return []
    v, c = read(view)
    has_limits, left = rule_in_force(v, c) in RULES_WITH_LIMITS, left_to_family(v, c)
    can_build = any(project not in v.built for project in Prices(v, c).full_projects)
    has_effect = {"tax_rate": True, "fishing_limit": has_limits, "wood_limit": has_limits, "build": can_build}
    return [name for name in VOTES if has_effect[name] and MATTER_OF_DECISION[name] not in left]


def settle_vote(view: State, motions: list[str], given: Decisions, faults: Faults) -> Decisions:
    """The rest of a plan is ignored."""
    settled = decisions.settle(view, {name: given[name] for name in motions if name in given}, faults)
    return {name: settled[name] for name in motions}


def votes_cast(view: State) -> Decisions:
    """This family's, in this season's vote. They cannot be changed when it acts."""
    variables = view["variables"]
    return {name: variables[name] for name in variables["resolution"]}


def hold_vote(state: State, votes: Mapping[int, Decisions]) -> State:
    ballots = list(votes.values())
    resolution = {name: _COUNTS[name]([ballot[name] for ballot in ballots]) for name in ballots[0]}  # type: ignore[operator]
    voted = families.with_decisions(state, votes)
    return voted | {"variables": voted["variables"] | {"resolution": resolution}}
