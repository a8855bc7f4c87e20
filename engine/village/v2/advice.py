"""Which matter a piece of advice bears on."""

from engine.village.v2.goods import Prices
from engine.village.v2.matters import (
    MATTER_LABELS,
    MATTER_OF_DECISION,
    MATTER_OF_PLAN_PART,
    Matter,
    matter_of_item,
)


def matter_and_decision(name: str, part: str, prices: Prices) -> tuple[Matter | None, str]:
    """`name` is a decision, or a matter, which its first decision then stands for."""
    if name in MATTER_OF_DECISION:
        return MATTER_OF_DECISION[name], name
    if name in ("buy", "sell"):
        return matter_of_item(prices, part), name
    if name == "family_plan":
        return MATTER_OF_PLAN_PART.get(part), name
    if name not in MATTER_LABELS:
        return None, name
    otherwise = "family_plan" if name in MATTER_OF_PLAN_PART.values() else "buy"
    return name, next((one for one, matter in MATTER_OF_DECISION.items() if matter == name), otherwise)
