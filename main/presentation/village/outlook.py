"""The forecast panel: a verdict, the few figures that matter, and what each task's hours bring."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _

from engine.contract import State
from engine.text import number
from engine.village.forecast import CHANCES_OF_BIRTH, Forecast, Likely, Prospect
from engine.village.stocks import Stock
from engine.village.units import LARGEST
from engine.village.v2.forecast import ForecastV2
from main.presentation.village.concerns import (
    VERY_WEAK,
    Concern,
    Tone,
    family_concerns,
    lacks_fuel,
    losses,
    span,
    stock_concerns,
    tone_of,
    tone_of_stock,
    weakest,
)
from main.presentation.village.delegated import family_choices
from main.web.rounding import held
from main.web.templating import whole


class Row(NamedTuple):
    key: str
    """In the main list, its icon. In the list of what the work brings, the form's field."""
    label: str
    figure: str
    tone: Tone = ""


class Outlook:
    is_vote = False
    other_crops: Mapping[str, Likely] = {}
    family_decides: Sequence[str] = ()

    def __init__(self, view: State, forecast: Forecast) -> None:
        self.before, self.f = view["variables"], forecast
        self.is_risky = forecast.is_risky

    def find_concerns(self) -> Iterator[Concern]:
        yield from family_concerns(self.f)
        yield from stock_concerns(self.f)

    @cached_property
    def concerns(self) -> list[Concern]:
        return sorted(self.find_concerns(), key=lambda concern: concern.tone != "critical")

    @property
    def verdict(self) -> Concern:
        f, gravest = self.f, self.concerns[:1]
        if f.is_risky:
            return Concern("critical", _("Someone may die"))
        if f.plan_kills_in and not (gravest and gravest[0].tone == "critical"):
            return Concern("warning", _("A risk to life"))
        if gravest:
            return gravest[0]
        buys_food = tone_of(f.meals.short_in, f) == "critical" and not f.is_last_season
        return Concern("good", _("Needs are met, with bought food") if buys_food else _("Needs are met"))

    @property
    def in_danger(self) -> list[Prospect]:
        people = [person for person in self.f.people if person.dies_in and person.cause not in CHANCES_OF_BIRTH]
        return sorted(people, key=lambda person: -person.dies_in)

    def rows(self) -> Iterator[Row]:
        f = self.f
        if not f.is_last_season:
            yield from self._food()
        if f.water.needed:
            tone = tone_of(f.water.short_in, f)
            share = Likely(*(100 * min(litres / f.water.needed, 2) for litres in f.water.supply))
            yield Row("water", _("Water"), _of_the_need(share) if tone else _("Enough"), tone or "good")
        yield Row("cash", _("Cash at the end"), _cfa(Likely(held(f.cash.low), held(f.cash.high))))
        name, health = weakest(f)[:2]
        yield Row("health", _("Lowest health"), f"{name} {span(health)}", "warning" if health.low < VERY_WEAK else "")
        yield Row("lake", _("Lake"), heading(*f.fish_stock.shares[:2]), tone_of_stock(f.fish_stock))
        yield Row("forest", _("Forest"), heading(*f.wood_stock.shares[:2]), tone_of_stock(f.wood_stock))

    def _food(self) -> Iterator[Row]:
        f, label = self.f, _("Food next season")
        if not f.meals.short_in:
            yield Row("food", label, _("Enough"), "good")
            return
        unpaid = tone_of(f.food_unpaid_in, f)
        uncooked: Tone = "" if not f.fuel.short_in else "warning" if f.fuel.supply.high else "critical"
        yield Row("food", label, _of_the_need(f.meals.supply), uncooked or unpaid)
        if f.food_bill.high >= 1:
            yield Row("market", _("To buy the rest"), _cfa(f.food_bill), unpaid)

    def work(self) -> Iterator[Row]:
        f, yields = self.f, self.f.yields
        crops = {_("maize"): yields["maize"], **self.other_crops}
        harvest = [
            _("%(tonnes)s t of %(crop)s") % {"tonnes": _tonnes(tonnes), "crop": crop}
            for crop, tonnes in crops.items()
            if tonnes.high
        ]
        if harvest:
            yield Row("hours_farming", _("Farming"), ", ".join(harvest))
        if f.cotton:
            yield Row("cotton_plots", _("Cotton"), _("%s after transport") % _cfa(f.cotton))
        if yields["fish"].high:
            text = _("%(own)s fish. Village takes %(taken)s; %(regrown)s regrow")
            yield Row(
                "hours_fishing", _("Fishing"), text % _take(yields["fish"], f.fish_stock), tone_of_stock(f.fish_stock)
            )
        if yields["wood"].high:
            text = _("%(own)s t. Village takes %(taken)s; %(regrown)s regrow")
            figure = text % _take(yields["wood"], f.wood_stock)
            if lacks_fuel(f):
                figure += ". " + _("Cooks %s") % _of_the_need(f.fuel.supply)
            yield Row("hours_wood", _("Wood"), figure, "warning" if lacks_fuel(f) else tone_of_stock(f.wood_stock))
        elif lacks_fuel(f):
            yield Row("hours_wood", _("Wood"), _("No wood to cook with"), "warning")
        if f.water.needed:
            figures = {"litres": span(f.water.supply), "needed": whole(f.water.needed)}
            text = _("%(litres)s litres; %(needed)s needed") % figures
            yield Row("hours_water", _("Water"), text, tone_of(f.water.short_in, f))
        elif f.water.supply.high:
            yield Row("hours_water", _("Water"), _("Wasted hours: nobody needs to fetch water"), "warning")
        if yields["business_income"].high:
            yield Row("hours_business", _("Business"), _cfa(yields["business_income"]))
        if yields["village_taxes"].high:
            taxes = Likely(*map(_roughly, yields["village_taxes"]))
            yield Row("tax_rate", _("Tax"), _("%s for the fund") % _cfa(taxes))

    def lake_rows(self) -> Iterator[Row]:
        """Where the lake depends on the neighbours: how it ends, by what they do."""
        return iter(())

    def health(self) -> str:
        return ", ".join(f"{person.name or _('Baby')} {span(person.health)}" for person in self.f.people)


class OutlookV2(Outlook):
    def __init__(self, view: State, forecast: ForecastV2) -> None:
        super().__init__(view, forecast.shared)
        self.f2, self.other_crops = forecast, forecast.other_crops
        self.family_decides = [one.choice for one in family_choices(forecast.trial.v, forecast.trial.c) if one.choice]

    def find_concerns(self) -> Iterator[Concern]:
        yield from super().find_concerns()
        yield from losses(self.f2)

    def rows(self) -> Iterator[Row]:
        now = f"{whole(self.before['wellbeing'])} → " if self.before["seasons_played"] else ""
        yield Row("score", _("Well-being"), now + span(self.f2.wellbeing))
        yield from super().rows()


def _cfa(likely: Likely) -> str:
    return f"{span(likely)} CFA"


def _of_the_need(likely: Likely) -> str:
    """Rounded down, so that too little never reads as 100%."""
    return _("%s%% of need") % span(Likely(held(likely.low), held(likely.high)))


def _tonnes(likely: Likely) -> str:
    low, high = (number(round(tonnes, 1 if likely.high >= 1 else 2)) for tonnes in likely)
    return low if low == high else f"{low}–{high}"


def _roughly(amount: float) -> float:
    return float(f"{amount:.3g}")


def _take(own: Likely, stock: Stock) -> dict[str, str]:
    amounts = {"own": (own.low + own.high) / 2, "taken": stock.taken, "regrown": stock.regrown}
    return {name: number(_roughly(round(amount, 1))) for name, amount in amounts.items()}


def heading(share_now: float, share_then: float) -> str:
    now, then = (round(100 * min(share, LARGEST)) for share in (share_now, share_then))
    return _("%s%% full") % (now if now == then else f"{now} → {then}")
