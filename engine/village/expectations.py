"""What each good, crop and project is expected to bring this family, in a few words.

The figures are for a season with normal rain, if the family works and farms as it did in the last one.
"""

import math

from engine.contract import State
from engine.text import gettext as _
from engine.text import listed, number
from engine.units import quantity
from engine.village import Village
from engine.village.diseases import RESISTANCE_NEEDED
from engine.village.fuels import Propane, Wood
from engine.village.goods import NET
from engine.village.people import mean_health
from engine.village.v2 import coefficients as v2
from engine.village.v2.household import crop_factor
from engine.village.v2.inventions import CustomCrop
from engine.village.v2.season import PEOPLE_UNDER_A_NET, after_drought
from engine.village.v2.variables import Variables
from engine.village.work import YEARS_THAT_FERTILIZER_LASTS


def worth_of(engine: Village, view: State) -> dict[str, str]:
    """By name: everything in the market, every project, maize, cotton and the scenario's own crops."""
    family = Expectations(engine, view)
    things = (*family.prices.market, *family.prices.full_projects)
    phrases = {name: [*family.from_effects(name), *family.from_own_rules(name)] for name in things}
    phrases |= {"maize": [family.maize_plot()], "cotton": [family.cotton_plot()]}
    if isinstance(family.c, v2.Coefficients):
        phrases |= {crop["name"]: [family.crop_plot(crop, family.c)] for crop in family.c.custom_crops}
    joined = {name: "; ".join(parts) or _("no known effect") for name, parts in phrases.items()}
    return {name: phrase[0].upper() + phrase[1:] for name, phrase in joined.items()}


class Expectations:
    def __init__(self, engine: Village, view: State) -> None:
        self.v, self.c = v, c = engine.season_type.read(view)
        self.abundance = engine.season_type.abundance
        self.prices = engine.season_type.prices_type(v, c)
        self.effects = engine.season_type.effects_type(v, c)
        self.bought = {order["item"] for order in v.buy}
        worked = {plan["name"]: plan.get("hours", 0) for plan in v.family_plan}
        hours = [(worked.get(person.name, person.hours_allowed(c, school=True)), person.skill) for person in v.people]
        self.skill = sum(own * skill for own, skill in hours) / (sum(own for own, _skill in hours) or 1)
        self.food_needed = len(v.people) * c.calories_needed
        self.cotton_share = min(v.cotton_plots / c.plots, 1)
        self.other_crops: list[tuple[CustomCrop, float]] = []
        """Each with its share of the plots."""
        if isinstance(v, Variables) and isinstance(c, v2.Coefficients):
            crops = {crop["name"]: crop for crop in c.custom_crops}
            self.other_crops = [(crops[one["crop"]], one["plots"] / c.plots) for one in v.plant if one["crop"] in crops]
        self.cotton_margin = c.cotton_price - self.prices.transport

    def factor(self, quantity: str, without: str = "") -> float:
        things = self.effects.factors.get(quantity, ())
        return math.prod(factor for name, factor in things if name != without and self.effects.has(name))

    def field(self, supplies: set[str], without: str = "") -> tuple[float, float]:
        """Tonnes of maize if it had all the plots, and likewise of cotton."""
        v, c, fertilized = self.v, self.c, "fertilizer" in supplies
        is_good = fertilized or v.year - v.last_fertilized_year <= YEARS_THAT_FERTILIZER_LASTS
        field = self.skill * (1 if is_good else c.depleted_soil) * self.factor("harvest", without)
        tillage = c.farming_hours_scale * v.hours_farming
        maize = c.maize_yield * tillage**c.maize_exponent * field * (c.seeds_maize_factor if "seeds" in supplies else 1)
        cotton = c.cotton_yield * tillage**c.cotton_exponent * field
        if fertilized:
            return maize * c.fertilizer_maize_factor, cotton * c.fertilizer_cotton_factor
        return maize, cotton

    def crops(self, supplies: set[str], without: str = "") -> list[tuple[str, float, float]]:
        """Each crop's name, its tonnes on the plots as they are planted now, and what a tonne is worth."""
        (maize, cotton), plain = self.field(supplies, without), self.field(supplies - {"seeds"}, without)[0]
        grain_price = self.c.maize_calories * self.prices.food_sale
        maize_share = max(0, 1 - self.cotton_share - sum(share for _crop, share in self.other_crops))
        others = [(crop["name"], plain * share * crop_factor(crop, "harvest")) for crop, share in self.other_crops]
        return [
            (_("maize"), maize * maize_share, grain_price),
            *((name, tonnes, grain_price) for name, tonnes in others),
            (_("cotton"), cotton * self.cotton_share, self.cotton_margin),
        ]

    def harvest(self, gains: list[tuple[str, float, float]]) -> str:
        """A change in `crops`, in words."""
        amounts = [
            _("%(tonnes)s t of %(crop)s") % {"tonnes": _signed(round(tonnes, 2)), "crop": crop}
            for crop, tonnes, _price in gains
            if abs(tonnes) > 1e-9
        ]
        if not amounts:
            return _("nothing while no crop needs it")
        worth = sum(tonnes * price for _crop, tonnes, price in gains)
        return _("%(crops)s, worth %(worth)s") % {"crops": listed(amounts), "worth": _cfa(worth)}

    def maize_plot(self) -> str:
        tonnes = self.field(self.bought)[0] / self.c.plots
        worth = _cfa(tonnes * self.c.maize_calories * self.prices.food_sale)
        return _("a plot gives %(tonnes)s t, worth %(worth)s") % {"tonnes": number(tonnes), "worth": worth}

    def cotton_plot(self) -> str:
        gain = self.field(self.bought)[1] / self.c.plots * self.cotton_margin
        if gain < 0:
            return _("a plot loses %s: transport costs more than cotton fetches") % _cfa(-gain)
        return _("a plot earns %s after transport") % _cfa(gain)

    def crop_plot(self, crop: CustomCrop, c: v2.Coefficients) -> str:
        own = self.field(self.bought - {"seeds"})[0] / c.plots * crop_factor(crop, "harvest")
        maize, loss = self.field(self.bought)[0] / c.plots, self.factor("drought_loss")
        figures = {
            "own": number(own),
            "maize": number(maize),
            "own_dry": number(own * after_drought(c, loss * crop_factor(crop, "drought_loss"))),
            "maize_dry": number(maize * after_drought(c, loss)),
        }
        return _("a plot gives %(own)s t (maize %(maize)s); in a drought %(own_dry)s t (maize %(maize_dry)s)") % figures

    def from_effects(self, name: str) -> list[str]:
        return [self.effect(name, kind, factor) for kind, factor in self.effects.of(name).items() if factor != 1]

    def effect(self, name: str, kind: str, factor: float) -> str:
        """In amounts where the family does that work already, and otherwise as a percentage."""
        v, c = self.v, self.c
        gain = self.factor(kind, without=name) * (factor - 1)
        if kind == "harvest" and v.hours_farming:
            crops = self.crops(self.bought, without=name)
            return self.harvest([(crop, tonnes * (factor - 1), price) for crop, tonnes, price in crops])
        if kind == "catch" and v.hours_fishing and (fish := self.further_fish(name, factor)):
            figures = {"fish": _signed(_about(fish)), "worth": _cfa(fish * c.fish_calories * self.prices.food_sale)}
            return _("%(fish)s fish from the lake, worth %(worth)s") % figures
        if kind == "business" and v.hours_business and v.business_capital:
            labour, capital = self.skill * v.hours_business, (1 - c.business_depreciation) * v.business_capital
            share = c.business_labour_share
            income = c.business_productivity * labour**share * capital ** (1 - share)
            return _("%s CFA from the business") % _signed(_about(income * gain))
        if kind == "fuel_needed" and factor < 1 and Wood.name not in c.fuels_off:
            return self.wood_saved(self.wood_to_cook(without=name) * (1 - factor))
        return _percentage_phrases()[kind] % {"change": _signed(round(100 * (factor - 1))) + "%"}

    def further_fish(self, name: str, factor: float) -> float:
        """0 if the limit would cut the catch, since the gear then saves hours instead."""
        v, c = self.v, self.c
        by_hand = c.fish_per_hour * v.hours_fishing * self.skill * self.abundance(v.fish_stock, c.fish_capacity)
        catch = by_hand * self.factor("catch", without=name)
        return 0 if 0 < v.fishing_limit < catch * max(factor, 1) else catch * (factor - 1)

    def wood_to_cook(self, without: str = "") -> float:
        has_stove = Wood.stove != without and Wood.stove in self.v.equipment
        cooks = self.c.wood_cooks * (self.c.improved_stove_factor if has_stove else 1)
        return self.food_needed * self.factor("fuel_needed", without) / cooks

    def wood_saved(self, tonnes: float) -> str:
        return _("saves %s t of wood a season") % number(round(tonnes, 1))

    def cooks_for(self, kcal: float) -> str:
        seasons = kcal / (self.food_needed * self.factor("fuel_needed") or 1)
        return _("cooks the family’s food for %s") % quantity(float(f"{seasons:.2g}"), "seasons")

    def from_own_rules(self, name: str) -> list[str]:
        """What a thing does that is not a plain factor."""
        v, c = self.v, self.c
        match name:
            case "seeds" | "fertilizer":
                pairs = zip(self.crops(self.bought | {name}), self.crops(self.bought - {name}), strict=True)
                gains = [(crop, tonnes - plain[1], price) for (crop, tonnes, price), plain in pairs]
                may_be_dry = c.droughts_enabled and v.year - c.base_year >= c.droughts_after
                drought = [_("less in a drought")] if may_be_dry and "irrigation" not in v.built else []
                return [self.harvest(gains), *drought]
            case Wood.stove:
                return [self.wood_saved(self.wood_to_cook(name) * (1 - 1 / c.improved_stove_factor)), _("less smoke")]
            case Propane.stove:
                return [_("burns propane in place of %s t of wood") % number(self.wood_to_cook()), _("no smoke")]
            case Propane.refill:
                stove = [] if Propane.stove in v.equipment else [_("needs the propane stove")]
                return [self.cooks_for(c.propane_per_tank * c.propane_cooks), *stove]
            case "latrines":
                return [self.diarrhoea(name)]
            case "water_pump":
                hours = quantity(v.hours_water, "hours a day")
                return [_("frees %s") % hours if v.hours_water else _("no water to fetch"), self.diarrhoea(name)]
            case "irrigation":
                return [_("no more droughts")] if c.droughts_enabled else []
            case "clinic":
                fee = _("the doctor costs %s") % _cfa(c.doctor_fee * c.clinic_fee_factor)
                return [_("heals %s%% of lost health each season") % round(100 * c.clinic_healing), fee]
            case "school_meals":
                share = number(round(100 * c.school_meal_calories / c.calories_needed, 0))
                price = _signed(round(100 * (c.school_meals_price_factor - 1)))
                return [_("gives each pupil %s%% of their food") % share, _("food prices %s%%") % price]
            case "road":
                cotton = self.field(self.bought)[1] / c.plots * (c.cotton_price - c.transport_cost_with_road)
                price = _signed(round(100 * (c.road_price_factor - 1)))
                return [_("cotton earns %s a plot") % _cfa(cotton), _("market prices %s%%") % price]
            case "electricity":
                return [_("a clinic heals more")] if c.powered_clinic_healing else []
        if name == NET:
            return [self.net()]
        if isinstance(c, v2.Coefficients):
            if name == v2.OXEN:
                return [_("their keep costs %s a season") % _cfa(c.oxen_upkeep)]
            return [self.cooks_for(fuel["cooks"]) for fuel in c.custom_fuels if fuel["name"] == name]
        return []

    def net(self) -> str:
        v, c = self.v, self.c
        if not (v.village_infected and v.village_population):
            return _("guards two people against malaria, which nobody has now")
        if not isinstance(c, v2.Coefficients):
            return _("guards two people against malaria, and slows its spread")
        if PEOPLE_UNDER_A_NET * len(v.bednet_ages) >= len(v.people):
            return _("everyone sleeps under a net already")
        chance = self.factor("malaria") * c.malaria_exposure * v.village_infected / v.village_population
        figures = _chances(chance, chance * c.malaria_net_factor)
        return _("for two people, the chance of malaria falls from %(before)s%% to %(after)s%%") % figures

    def diarrhoea(self, project: str) -> str:
        c = self.c
        if "diarrhoea" in c.diseases_off:
            return _("nobody here gets diarrhoea")
        bonuses = {"latrines": c.diarrhoea_latrines_bonus, "water_pump": c.diarrhoea_pump_bonus}
        resistance = c.diarrhoea_health_factor * mean_health(self.v.people)
        resistance += sum(bonus for other, bonus in bonuses.items() if other != project and other in self.v.built)
        before, after = (RESISTANCE_NEEDED / max(resistance + more, 0.01) for more in (0, bonuses[project]))
        return _("the chance of diarrhoea falls from %(before)s%% to %(after)s%%") % _chances(before, after)


def _percentage_phrases() -> dict[str, str]:
    return {
        "harvest": _("harvest %(change)s"),
        "drought_loss": _("losses in a drought %(change)s"),
        "catch": _("fish an hour %(change)s"),
        "wood": _("wood an hour %(change)s"),
        "water": _("water an hour %(change)s"),
        "business": _("business income %(change)s"),
        "fuel_needed": _("fuel for cooking %(change)s"),
        "illness": _("health lost to illness %(change)s"),
        "malaria": _("chance of malaria %(change)s"),
        "lake_growth": _("the lake’s regrowth %(change)s"),
        "forest_growth": _("the forest’s regrowth %(change)s"),
    }


def _chances(before: float, after: float) -> dict[str, int]:
    return {"before": round(100 * min(before, 1)), "after": round(100 * min(after, 1))}


def _about(amount: float) -> float:
    """Luck moves each result by a twentieth, so more digits would mislead."""
    return round(amount, -1 if abs(amount) >= 100 else 0)


def _cfa(amount: float) -> str:
    return quantity(_about(amount), "CFA")


def _signed(amount: float) -> str:
    return f"+{number(amount)}" if amount >= 0 else number(amount)
