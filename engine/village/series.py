"""What charts can show of the village, beyond its variables."""

from collections import Counter

from engine.contract import State
from engine.series import Mark, Preset
from engine.text import gettext as _
from engine.text import gettext_noop, words
from engine.variables import Variable
from engine.village.coefficients import Coefficients
from engine.village.people import mean_health
from engine.village.season import read
from engine.village.variables import Variables

_FAMILY, _WORK = gettext_noop("Family"), gettext_noop("Standing decisions")
DERIVED: tuple[Variable, ...] = (
    Variable("family_size", "int", gettext_noop("Family size"), unit="people", category=_FAMILY),
    Variable("mean_health", "float", gettext_noop("Average health"), unit="health points", category=_FAMILY),
    Variable("mean_education", "float", gettext_noop("Average schooling"), unit="seasons", category=_FAMILY),
    Variable("health", "float", gettext_noop("Health"), unit="health points", category=gettext_noop("Each person")),
    Variable("ill", "bool", gettext_noop("Illness"), category=gettext_noop("Each person")),
    Variable("bednets", "int", gettext_noop("Bednets"), unit="nets", category=gettext_noop("Belongings")),
    Variable("hours_maize", "float", gettext_noop("Hours on maize"), unit="hours a day", category=_WORK),
    Variable("hours_cotton", "float", gettext_noop("Hours on cotton"), unit="hours a day", category=_WORK),
)
PRESETS: tuple[Preset, ...] = (
    Preset("family", gettext_noop("Family"), ("health/*", "ill/*", "mean_education", "family_size")),
    Preset("money", gettext_noop("Money"), ("cash", "income", "loan_balance", "business_capital", "maize", "cotton")),
    Preset("environment", gettext_noop("Environment"), ("rainfall", "fish_stock", "wood_stock", "soil")),
    Preset("village", gettext_noop("Village"), ("village_population", "village_infected", "village_fund", "tax_rate")),
    Preset(
        "work",
        gettext_noop("Work"),
        ("hours_maize", "hours_cotton", "hours_fishing", "hours_wood", "hours_water", "hours_business", "productivity"),
    ),
)
MARK_KINDS = {
    "birth": gettext_noop("Birth"),
    "death": gettext_noop("Death"),
    "drought": gettext_noop("Drought"),
    "project": gettext_noop("Project built"),
}
_CAUSES = {
    "childbirth": gettext_noop("Childbirth"),
    "hunger": gettext_noop("Hunger"),
    "thirst": gettext_noop("Thirst"),
    "illness": gettext_noop("Illness"),
    "weakness": gettext_noop("Long weakness"),
    "frailty": gettext_noop("Frailty at birth"),
}


def derived_series(view: State) -> dict[str, float]:
    return family_series(*read(view))


def family_series(v: Variables, c: Coefficients) -> dict[str, float]:
    """A person's series exist only while they live, so that charts show a gap and not a zero."""
    cotton_hours = v.hours_farming * min(1, v.cotton_plots / c.plots)
    series = {
        "family_size": len(v.people),
        "bednets": len(v.bednet_ages),
        "hours_maize": v.hours_farming - cotton_hours,
        "hours_cotton": cotton_hours,
    }
    if v.people:
        series["mean_health"] = mean_health(v.people)
        series["mean_education"] = sum(person.education for person in v.people) / len(v.people)
    for person in v.people:
        series[f"health/{person.name}"] = person.health
        series[f"ill/{person.name}"] = int(bool(person.illnesses))
    return series


def marks(view: State) -> list[Mark]:
    variables = view["variables"]
    return [
        *(Mark("birth", _("%s born") % one["name"]) for one in variables["health_ledgers"] if one["newborn"]),
        *(Mark("death", _("%s died") % name) for name in variables["died"]),
        *([Mark("drought", _("Drought"))] if variables["drought"] else []),
        *(Mark("project", _("Built: %s") % words(project)) for project in variables["build"]),
    ]


def causes_of_death(view: State) -> dict[str, int]:
    return dict(Counter(_CAUSES[person["cause"] or "weakness"] for person in view["variables"]["departed"]))
