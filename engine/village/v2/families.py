"""Several families in one state, and each one's view of it."""

import copy
from collections.abc import Mapping
from typing import Any

from engine.contract import Decisions, State
from engine.village import score
from engine.village.v2.variables import ONE_SEASON, RESULTS, SHARED, Household

_IDLE = {name: value for name, value in (ONE_SEASON | RESULTS).items() if name in Household.defaults}


def view_of(state: State, seat: int) -> State:
    """The village with this family under version 1's names, and no other. Until they have played, all are alike."""
    variables = state["variables"]
    if not variables["neighbours"]:
        return state
    own = variables["neighbours"][seat - 1] if seat else {}
    return {"variables": variables | own | {"neighbours": []}, "coefficients": state["coefficients"]}


def joined(before: State, played: Mapping[int, State]) -> State:
    """One state from the views in which the families, by seat, have ended a season."""
    coefficients = before["coefficients"]
    households, out = [], []
    for seat in range(coefficients["families"]):
        if seat in played:
            households.append(_household(played[seat]))
        else:
            households.append(_household(view_of(before, seat)) | copy.deepcopy(_IDLE))
        if not households[seat]["people"] or households[seat]["cash"] < -coefficients["debt_limit"]:
            out.append(seat)
    village = next(iter(played.values()))["variables"]
    variables = {name: village[name] for name in SHARED} | households[0]
    return {"variables": variables | {"neighbours": households[1:], "families_out": out}, "coefficients": coefficients}


def with_ballots(state: State, ballots: Mapping[int, Decisions]) -> State:
    """The state with each family's ballot in place, by seat, and nothing played."""
    seats = range(state["coefficients"]["families"])
    first, *others = [_household(view_of(state, seat)) | {"ballot": ballots.get(seat, {})} for seat in seats]
    return state | {"variables": state["variables"] | first | {"neighbours": others}}


def _household(view: State) -> dict[str, Any]:
    variables = view["variables"]
    return {name: variables[name] for name in Household.defaults}


def ending(state: State, seat: int) -> str | None:
    """A family that is out waits for the others, and only then has its ending."""
    variables, coefficients = state["variables"], state["coefficients"]
    if coefficients["families"] == 1:
        return score.ending(variables, coefficients)
    is_over = variables["seasons_played"] >= coefficients["game_length"]
    if is_over or len(variables["families_out"]) == coefficients["families"]:
        return score.ending(view_of(state, seat)["variables"], coefficients)
    return None
