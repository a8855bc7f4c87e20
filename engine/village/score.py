"""Points, and the end of the game."""

import math
from collections.abc import Mapping
from typing import Any

from engine.arithmetic import total
from engine.village.season import Season
from engine.village.variables import Score


def ending(variables: Mapping[str, Any], coefficients: Mapping[str, Any]) -> str | None:
    if not variables["people"]:
        return "died"
    if variables["cash"] < -coefficients["debt_limit"]:
        return "debt"
    return "survived" if variables["seasons_played"] >= coefficients["game_length"] else None


def add_score(season: Season) -> None:
    v, c = season.v, season.c
    health = c.score_per_health * total([person.health for person in v.people])
    purchases = c.score_per_purchase * (v.market_spending - v.market_sales)
    projects = c.score_per_project_price * total([season.prices.full_projects[project] for project in v.build])
    village = c.score_per_villager * (v.village_births - v.village_deaths)
    unpaid_loan = -c.score_per_unpaid_loan * v.loan_balance if ending(vars(v), vars(c)) else 0.0
    v.score = max(0, math.floor(v.score + health + v.income + purchases + projects + village + unpaid_loan))

    so_far = v.score_parts
    v.score_parts = {
        "health": so_far["health"] + health,
        "income": so_far["income"] + v.income,
        "purchases": so_far["purchases"] + purchases,
        "projects": so_far["projects"] + projects,
        "village": so_far["village"] + village,
        "unpaid_loan": so_far["unpaid_loan"] + unpaid_loan,
    }


def whole_parts(variables: Mapping[str, Any]) -> dict[str, int]:
    """The score's parts in whole points. `adjustment` holds what rounding down, and never going below 0, changed."""
    so_far = variables.get("score_parts") or Score.defaults["score_parts"]
    parts = {name: round(points) for name, points in so_far.items()}
    return {**parts, "adjustment": variables["score"] - sum(parts.values())}
