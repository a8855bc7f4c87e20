"""What a class that plays together may change, and what it is shown of each table."""

from collections.abc import Mapping
from typing import Any

from engine.arithmetic import total
from engine.contract import Delay, State
from engine.text import gettext_noop
from engine.variables import Variable
from engine.village.units import LARGEST
from engine.village.v2.coefficients import MOST_FAMILIES
from engine.village.v2.goods import rule_in_force
from engine.village.v2.matters import is_about_fishing
from engine.village.v2.season import read

FEWEST_ON_A_LAKE = 3
SWITCHES = ("commons_rule", "warden_chance", "fine_multiple")
RULE_LABELS = {
    "open": gettext_noop("Open access"),
    "public": gettext_noop("Public catches"),
    "quota": gettext_noop("A voted quota, which can be broken"),
    "wardens": gettext_noop("A voted quota, with wardens and fines"),
}
EXTREMES = {"restrained": gettext_noop("All restrained"), "greedy": gettext_noop("All greedy")}
CONDUCT = Variable("fish", "float", gettext_noop("Catch a season"), unit="fish")
FIGURES = (
    Variable("lake_full", "float", gettext_noop("How full the lake is"), unit="%", minimum=0, maximum=100),
    Variable("mean_catch", "float", gettext_noop("A family’s mean catch"), unit="fish"),
    Variable("quota", "int", gettext_noop("The quota"), unit="fish"),
    Variable("over_quota", "int", gettext_noop("Families over the quota"), unit="families"),
)


def table_sizes(start: State) -> range:
    v, c = read(start)
    if v.neighbours:  # The families differ already.
        return range(c.families, c.families + 1)
    is_lake = c.families >= FEWEST_ON_A_LAKE and is_about_fishing(v, c)
    return range(FEWEST_ON_A_LAKE if is_lake else 1, MOST_FAMILIES + 1)


def switched(state: State, changes: Mapping[str, Any]) -> State:
    """Another rule holds from the coming season, in place of any that was due later."""
    coefficients = state["coefficients"] | dict(changes)
    if coefficients["commons_rule"] != state["coefficients"]["commons_rule"]:
        coefficients["commons_rule_from"] = state["variables"]["seasons_played"]
    return state | {"coefficients": coefficients}


def delayed_switches(state: State) -> dict[str, Delay]:
    v, c = read(state)
    meanwhile = rule_in_force(v, c)
    return {} if meanwhile == c.commons_rule else {"commons_rule": Delay(c.commons_rule_from, meanwhile)}


def table_series(state: State) -> dict[str, float]:
    """Only the lake, unless the last season's catches were public."""
    v, c = read(state)
    series = {"lake_full": min(100 * v.fish_stock / c.fish_capacity, LARGEST)}
    if v.catches:
        series["mean_catch"] = total(v.catches) / len(v.catches)
        if quota := v.agreed_fishing_limit:
            series |= {"quota": quota, "over_quota": sum(catch > quota for catch in v.catches)}
    return series
