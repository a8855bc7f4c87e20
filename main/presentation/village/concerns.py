"""What is wrong with a plan, by its forecast."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from django.utils.translation import gettext as _

from engine.text import listed, words
from engine.units import quantity
from engine.village.forecast import Forecast, Likely, Prospect
from engine.village.stocks import SEASONS_AHEAD, Stock
from engine.village.v2.forecast import ForecastV2
from main.web.templating import whole

Tone = Literal["critical", "warning", "good", ""]
NEARLY_EMPTY = 1 / 3
VERY_WEAK = 30


class Concern(NamedTuple):
    tone: Tone
    verdict: str
    detail: str = ""


def span(likely: Likely) -> str:
    low, high = whole(likely.low), whole(likely.high)
    return low if low == high else f"{low}–{high}"


def tone_of(count: int, f: Forecast) -> Tone:
    """For something bad that happens in `count` trials."""
    return "critical" if 2 * count > f.trials else "warning" if count else ""


def tone_of_stock(stock: Stock) -> Tone:
    return "" if not stock.is_overused else "critical" if stock.shares[1] < NEARLY_EMPTY else "warning"


def weakest(f: Forecast) -> Prospect:
    """A baby who is not born yet has a health that is all luck, and is left out."""
    return min((person for person in f.people if person.name), key=lambda person: person.health)


def lacks_fuel(f: Forecast) -> bool:
    """School meals need no cooking, and may make up for what is left uncooked."""
    return bool(f.fuel.short_in and f.meals.short_in)


def family_concerns(f: Forecast) -> Iterator[Concern]:
    """Within each tone, the gravest come first. The template tells who may die."""
    if f.hunger >= 1:
        loss = quantity(round(f.hunger), "health points")
        yield Concern("critical", _("The family goes hungry"), _("Short rations cost each person up to %s.") % loss)
    if tone := tone_of(f.water.short_in, f):
        verdict = _("Too little water") if tone == "critical" else _("Water may run short")
        yield Concern(tone, verdict, _("Thirst costs everyone health."))
    if (person := weakest(f)).health.low < VERY_WEAK and not f.plan_kills_in:
        detail = _("%(name)s may be left with a health of %(low)s.")
        yield Concern(
            "warning", _("Someone is very weak"), detail % {"name": person.name, "low": whole(person.health.low)}
        )
    if not f.is_last_season:
        yield from _food_ahead(f)
    if tone := tone_of(f.cotton_rots_in, f):
        verdict = _("The cotton will rot") if tone == "critical" else _("The cotton may rot")
        yield Concern(tone, verdict, _("Its transport cannot be paid."))
    elif f.cotton and f.cotton.low < 0:
        yield Concern("warning", _("Cotton does not pay"), _("Transport costs more than it fetches."))
    if f.loan_unpaid.high >= 1:
        detail = _("%s CFA short. The bank takes it from the business, or adds it to the arrears.")
        yield Concern("critical", _("The loan goes unpaid"), detail % span(f.loan_unpaid))


def stock_concerns(f: Forecast) -> Iterator[Concern]:
    if f.fish_stock.is_overused:
        yield _overuse(f.fish_stock, _("The lake is being emptied"), _("The lake is overfished"))
    if f.wood_stock.is_overused:
        yield _overuse(f.wood_stock, _("The forest is being cleared"), _("The forest is overcut"))


def _food_ahead(f: Forecast) -> Iterator[Concern]:
    """Buying food is no concern in itself, as long as the cash will cover it."""
    if lacks_fuel(f):
        if not f.fuel.supply.high:
            yield Concern("critical", _("Nothing can be cooked"), _("Without fuel, all the food is sold."))
        else:
            verdict = _("Too little fuel") if tone_of(f.fuel.short_in, f) == "critical" else _("Fuel may run short")
            yield Concern("warning", verdict, _("Food that cannot be cooked is sold."))
    if tone := tone_of(f.food_unpaid_in, f):
        verdict = _("Hunger lies ahead") if tone == "critical" else _("A bad season would bring hunger")
        yield Concern(tone, verdict, _("The cash would not buy the food that is missing."))


def _overuse(stock: Stock, if_emptied: str, otherwise: str) -> Concern:
    end = stock.shares[-1]
    figures = {"share": round(100 * end), "seasons": quantity(SEASONS_AHEAD, "seasons")}
    if stock.shares[0] - end < 0.05:
        detail = _("It cannot recover while the village takes this much.")
    else:
        detail = _("At this rate, %(share)s%% is left in %(seasons)s.") % figures
    return Concern(tone_of_stock(stock), if_emptied if end < NEARLY_EMPTY else otherwise, detail)


def losses(f2: ForecastV2) -> Iterator[Concern]:
    f, v = f2.shared, f2.trial.v
    if tone := tone_of(f2.oxen_sold_in, f):
        verdict = _("The oxen will be sold") if tone == "critical" else _("The oxen may be sold")
        yield Concern(
            tone, verdict, _("The cash would not cover their keep of %s CFA.") % whole(f2.trial.c.oxen_upkeep)
        )
    if f2.seized_in:
        detail = _("It sells this to cover the arrears: %s.") % listed(_(words(item)) for item in f2.seized_in)
        yield Concern("critical", _("The bank will seize equipment"), detail)
    elif v.loan_arrears and any(map(f2.trial.prices.resale, v.equipment)) and not f.is_last_season:
        detail = _("Unless the arrears are paid next season, the bank sells it.")
        yield Concern("warning", _("Equipment is at risk"), detail)
    for project in v.projects_lost:
        detail = _("The fund cannot pay this season’s upkeep, so the village gives up: %s.") % _(words(project))
        yield Concern("critical", _("A project is lost"), detail)
    if not f.is_last_season and (tone := tone_of(f2.upkeep_unpaid_in, f)):
        verdict = _("A project will be lost") if tone == "critical" else _("A project may be lost")
        figures = {"upkeep": whole(f2.upkeep), "project": _(words(v.built[-1]))}
        detail = _("Next season’s upkeep is %(upkeep)s CFA. Without more tax, the village gives up: %(project)s.")
        yield Concern(tone, verdict, detail % figures)
    if f2.fined_in and f2.trial.c.families == 1:
        yield Concern("warning", _("The wardens may fine you"), _("The catch is over the village’s limit."))
