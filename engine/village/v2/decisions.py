"""What version 2 adds to the rules that a season's decisions must keep."""

from engine.contract import Decisions, State
from engine.faults import Faults
from engine.text import gettext as _
from engine.text import quoted
from engine.units import quantity
from engine.village.decisions import settle_plan
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.goods import Prices
from engine.village.v2.season import read
from engine.village.v2.variables import DECISIONS, ONE_SEASON, Planting, Variables


def settle(view: State, given: Decisions, faults: Faults) -> Decisions:
    v, c = read(view)
    variables = vars(v)
    variables.update(ONE_SEASON, cotton_plots=min(v.cotton_plots, c.plots))
    variables.update(given)
    v.plant = _settle_planting(v, c, given, faults) if v.plant else []
    settle_plan(Prices(v, c), given, faults, shares_what_is_left=True)
    return {name: variables[name] for name in DECISIONS}


def _settle_planting(v: Variables, c: Coefficients, given: Decisions, faults: Faults) -> list[Planting]:
    """Gives the plantings that can be priced, so that the rest of the plan can still be judged."""
    crops = {crop["name"] for crop in c.custom_crops}
    plantings: dict[str, Planting] = {}
    for index, planting in enumerate(v.plant):
        crop = planting["crop"]
        if faults.touch(f"plant.{index}"):
            continue
        if crop not in crops:
            faults.add(f"plant.{index}.crop", _("%s does not grow in this village.") % quoted(crop))
        elif crop in plantings:
            faults.add(f"plant.{index}.crop", _("List %s only once.") % quoted(crop))
        elif planting["plots"]:
            plantings[crop] = planting.copy()
    planted = sum(planting["plots"] for planting in plantings.values())
    if "cotton_plots" not in given:
        v.cotton_plots = max(0, min(v.cotton_plots, c.plots - planted))
    if v.cotton_plots <= c.plots < planted + v.cotton_plots:
        amounts = {"planted": quantity(planted + v.cotton_plots, "plots"), "plots": quantity(c.plots, "plots")}
        faults.add("plant", _("The crops take %(planted)s, but the family has only %(plots)s.") % amounts)
        return []
    return list(plantings.values())
