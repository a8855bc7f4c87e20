"""What ends a run of quiet seasons, apart from warnings."""

from django.utils.translation import gettext as _

from engine.text import listed
from engine.village.carry_over import affordable_food
from engine.village.decisions import food_units_short
from engine.village.goods import FARM_SUPPLIES
from main.presentation.village.asked import Asked
from main.presentation.village.offers import Offers

POOR_HEALTH = 60


def why_not_repeat(before: Asked, after: Asked) -> str:
    was, v, c = before.prices.v, after.prices.v, after.prices.c
    if after.handed_over:
        return _("You have something new to decide.")
    if len(v.people) != len(was.people):
        return _("The family has changed.")
    if "food_to_buy" in after.fields and food_units_short(v, c) > (affordable_food(v, c) if v.food_to_buy else 0):
        return _("Food is short.")
    if "doctor" in after.fields and (weak := [person.name for person in v.people if person.health < POOR_HEALTH]):
        return _("In poor health: %s.") % listed(weak)
    earlier = _within_reach(before)
    if new := [name for name in _within_reach(after) if name not in earlier]:
        return _("Now within reach: %s.") % listed(new)
    if set(v.subsidy_offers) - set(was.subsidy_offers) and "build" in after.fields:
        return _("Donors have made an offer.")
    return ""


def _within_reach(asked: Asked) -> list[str]:
    offers = Offers(asked, {})
    return [offer.name for offer in offers.market().now + offers.projects().now if offer.key not in FARM_SUPPLIES]
