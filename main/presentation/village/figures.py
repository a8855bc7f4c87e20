"""How the village's figures are rounded and compared, on whichever page they stand."""

from collections.abc import Callable, Mapping
from typing import Any

from engine.contract import State
from engine.records import declare
from engine.village.score import whole_parts
from engine.village.series import DERIVED
from engine.village.v2 import series as series_v2
from engine.village.v2 import variables as variables_v2
from engine.village.variables import Variables
from main.web.rounding import held, round_to_total

_WHOLE_UNITS = ("CFA", "kcal", "mm", "litres", "fish", "health points")
ROUNDING: dict[str, Callable[[float], float]] = {
    **{variable.name: round for variable in (*declare(Variables), *DERIVED) if variable.unit in _WHOLE_UNITS},
    **dict.fromkeys(("cash", "village_fund", "business_capital", "loan_offer_limit"), held),
}
ROUNDING_V2: dict[str, Callable[[float], float]] = {
    **{variable.name: round for variable in declare(variables_v2.Variables) if variable.unit in _WHOLE_UNITS},
    **dict.fromkeys(("wellbeing", *(f"wellbeing_{part}" for part in series_v2.SCORE_LABELS)), round),
    **dict.fromkeys(("lake_full", "forest_full", "wood_stock", "wood_taken", "wood_regrown"), round),
    **ROUNDING,
}


def whole_wellbeing(variables: Mapping[str, Any]) -> dict[str, int]:
    """The parts of well-being in whole points, which add up to the rounded total."""
    parts = [variables["wellbeing_parts"][part] for part in series_v2.SCORE_LABELS]
    return dict(zip(series_v2.SCORE_LABELS, round_to_total(parts, round(variables["wellbeing"])), strict=True))


def whole_wellbeing_series(series: Mapping[str, float]) -> dict[str, int]:
    """The same figures, from a turn's series and by their names there."""
    names = [f"wellbeing_{part}" for part in series_v2.SCORE_LABELS]
    if not series.keys() >= {"wellbeing", *names}:
        return {}
    return dict(zip(names, round_to_total([series[name] for name in names], round(series["wellbeing"])), strict=True))


def lost_to_unpaid_loan(before: State, after: State) -> int:
    """The score stops at 0, so a loan takes no more than the game would have had without it."""
    earlier, now = whole_parts(before["variables"]), whole_parts(after["variables"])
    earned = sum(now[part] - earlier[part] for part in now if part not in ("unpaid_loan", "adjustment"))
    return min(earlier["unpaid_loan"] - now["unpaid_loan"], max(0, sum(earlier.values()) + earned))
