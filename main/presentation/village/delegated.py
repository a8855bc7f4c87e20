"""What the family decides in the player's place, in words."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from django.utils.translation import gettext as _

from engine.text import listed, words
from engine.units import quantity
from engine.village.goods import NET
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.goods import Prices
from engine.village.v2.matters import MATTER_LABELS, Matter, matter_of_item
from engine.village.v2.variables import Order, Variables


class Decided(NamedTuple):
    matter: str
    choice: str
    """Empty if the family chose to do nothing about it."""


def family_choices(v: Variables, c: Coefficients) -> list[Decided]:
    """`v` is the end of a season, real or tried, and so holds that season's decisions."""
    return [Decided(_(MATTER_LABELS[matter]), _describe(matter, v, c)) for matter in v.family_decided]


def _describe(matter: Matter, v: Variables, c: Coefficients) -> str:
    match matter:
        case "fishing":
            return _hours({_("%s fishing"): v.hours_fishing})
        case "other_work":
            tasks = {
                _("%s farming"): v.hours_farming,
                _("%s gathering wood"): v.hours_wood,
                _("%s fetching water"): v.hours_water,
                _("%s in the business"): v.hours_business,
            }
            return _hours(tasks)
        case "crops":
            plots = [(_("cotton"), v.cotton_plots), *((one["crop"], one["plots"]) for one in v.plant)]
            sown = [
                _("%(plots)s of %(crop)s") % {"plots": quantity(n, "plots"), "crop": crop} for crop, n in plots if n
            ]
            return listed(sown)
        case "farm_supplies" | "fishing_gear" | "equipment" | "nets" | "fuel":
            return _trades(v, lambda item: matter_of_item(Prices(v, c), item) == matter)
        case "food":
            return _("buy food for %s") % quantity(round(v.food_spending), "CFA") if v.food_to_buy else ""
        case "doctor":
            return _who(_("the doctor for %s"), (p["name"] for p in v.family_plan if p["doctor"]))
        case "school":
            return _who(_("school for %s"), (p["name"] for p in v.family_plan if p["school"]))
        case "rest":
            at_home = {plan["name"] for plan in v.family_plan if not plan["school"]}
            return _who(_("rest for %s"), (one.name for one in v.health_ledgers if one.rest and one.name in at_home))
        case "child":
            return _("try for a child") if v.try_for_child else ""
        case "business":
            return _if_any(_("put %s into the business"), v.business_investment, "CFA")
        case "loans":
            return _if_any(_("borrow %s"), v.borrow, "CFA")
        case "tax":
            return _if_any(_("a tax of %s"), v.tax_rate, "%")
        case "fishing_limit":
            return _if_any(_("a limit of %s"), v.agreed_fishing_limit and v.fishing_limit, "fish")
        case "wood_limit":
            return _if_any(_("a limit of %s of wood"), v.agreed_wood_limit and v.wood_limit, "tonnes")
        case "projects":
            return _who(_("build %s"), (_(words(project)) for project in v.build))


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
        trades.append(_who(phrase, (_goods(order) for order in orders if belongs(order["item"]))))
    return ", ".join(filter(None, trades))


def _goods(order: Order) -> str:
    name, count = _(words(order["item"])), order["quantity"]
    if order["item"] == NET:
        return quantity(count, "nets")
    return name if count == 1 else f"{name} × {count}"
