"""What the family decides in the player's place, in words."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from django.utils.translation import gettext as _

from engine.text import listed, words
from engine.units import quantity
from engine.village.goods import FARM_SUPPLIES, NET
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.goods import Prices
from engine.village.v2.matters import Matter
from engine.village.v2.variables import Variables

FISHING_GEAR = ("boat", "dragnet")


class Decided(NamedTuple):
    matter: str
    choice: str
    """Empty if the family chose to do nothing about it."""


def family_choices(v: Variables, c: Coefficients) -> list[Decided]:
    """`v` is the end of a season, real or tried, and so holds that season's decisions."""
    return [Decided(*_describe(matter, v, c)) for matter in v.family_decided]


def _describe(matter: Matter, v: Variables, c: Coefficients) -> tuple[str, str]:
    match matter:
        case "fishing":
            return _("Fishing"), _hours({_("%s fishing"): v.hours_fishing})
        case "other_work":
            tasks = {
                _("%s farming"): v.hours_farming,
                _("%s gathering wood"): v.hours_wood,
                _("%s fetching water"): v.hours_water,
                _("%s in the business"): v.hours_business,
            }
            return _("Other work"), _hours(tasks)
        case "crops":
            plots = [(_("cotton"), v.cotton_plots), *((one["crop"], one["plots"]) for one in v.plant)]
            sown = [
                _("%(plots)s of %(crop)s") % {"plots": quantity(n, "plots"), "crop": crop} for crop, n in plots if n
            ]
            return _("Crops"), listed(sown)
        case "farm_supplies":
            return _("Seeds and fertilizer"), _trades(v, lambda item: item in FARM_SUPPLIES)
        case "fishing_gear":
            return _("Fishing gear"), _trades(v, lambda item: item in FISHING_GEAR)
        case "equipment":
            equipment = Prices(v, c).equipment
            return _("Equipment"), _trades(v, lambda item: item in equipment and item not in FISHING_GEAR)
        case "nets":
            return _("Bednets"), _trades(v, lambda item: item == NET)
        case "fuel":
            return _("Fuel"), _trades(v, Prices(v, c).refills.__contains__)
        case "food":
            return _("Food"), _("buy food for %s") % quantity(round(v.food_spending), "CFA") if v.food_to_buy else ""
        case "doctor":
            return _("The doctor"), _who(_("the doctor for %s"), (p["name"] for p in v.family_plan if p["doctor"]))
        case "school":
            return _("School"), _who(_("school for %s"), (p["name"] for p in v.family_plan if p["school"]))
        case "rest":
            return _("Rest"), _who(_("rest for %s"), (ledger.name for ledger in v.health_ledgers if ledger.rest))
        case "child":
            return _("Another child"), _("try for a child") if v.try_for_child else ""
        case "business":
            return _("The business"), _if_any(_("put %s into the business"), v.business_investment, "CFA")
        case "loans":
            return _("Loans"), _if_any(_("borrow %s"), v.borrow, "CFA")
        case "tax":
            return _("Tax"), _if_any(_("a tax of %s"), v.tax_rate, "%")
        case "fishing_limit":
            return _("Fishing limit"), _if_any(_("a limit of %s"), v.fishing_limit, "fish")
        case "wood_limit":
            return _("Wood limit"), _if_any(_("a limit of %s of wood"), v.wood_limit, "tonnes")
        case "projects":
            return _("Projects"), _who(_("build %s"), (_(words(project)) for project in v.build))


def _hours(tasks: dict[str, int]) -> str:
    return ", ".join(phrase % quantity(hours, "hours") for phrase, hours in tasks.items() if hours)


def _if_any(phrase: str, amount: int, unit: str) -> str:
    return phrase % quantity(amount, unit) if amount else ""


def _who(phrase: str, names: Iterable[str]) -> str:
    everyone = listed(names)
    return phrase % everyone if everyone else ""


def _trades(v: Variables, belongs: Callable[[str], bool]) -> str:
    trades = []
    for phrase, orders in ((_("buy %s"), v.buy), (_("sell %s"), v.sell)):
        goods = [(_(words(order["item"])), order["quantity"]) for order in orders if belongs(order["item"])]
        trades.append(_who(phrase, (name if count == 1 else f"{name} × {count}" for name, count in goods)))
    return ", ".join(filter(None, trades))
