"""What charts can show of version 2, beyond what they show of version 1."""

from dataclasses import replace

from engine.contract import State
from engine.series import Mark, Preset
from engine.text import gettext as _
from engine.text import gettext_noop, words
from engine.variables import Variable
from engine.village import series as classic
from engine.village.units import LARGEST
from engine.village.v2.goods import lots_in_store
from engine.village.v2.season import read

SCORE_LABELS = {
    "health": gettext_noop("Health"),
    "livelihood": gettext_noop("Livelihood"),
    "schooling": gettext_noop("Schooling"),
    "net_worth": gettext_noop("Net worth"),
    "lake": gettext_noop("The lake"),
    "forest": gettext_noop("The forest"),
}
_SCORE, _VILLAGE, _INVENTIONS = gettext_noop("Score"), gettext_noop("Village"), gettext_noop("Inventions")
DERIVED = (
    *classic.DERIVED,
    *(
        Variable(f"wellbeing_{part}", "float", label, unit="points", category=_SCORE)
        for part, label in {
            "health": gettext_noop("Well-being from health"),
            "livelihood": gettext_noop("Well-being from livelihood"),
            "schooling": gettext_noop("Well-being from schooling"),
            "net_worth": gettext_noop("Well-being from net worth"),
            "lake": gettext_noop("Well-being from the lake"),
            "forest": gettext_noop("Well-being from the forest"),
        }.items()
    ),
    Variable("lake_full", "float", gettext_noop("How full the lake is"), unit="%", category=_VILLAGE),
    Variable("forest_full", "float", gettext_noop("How full the forest is"), unit="%", category=_VILLAGE),
    Variable("harvest", "float", gettext_noop("Harvest"), unit="tonnes", category=_INVENTIONS),
    Variable("lots", "float", gettext_noop("Lots in store"), category=_INVENTIONS),
    Variable("has", "bool", gettext_noop("In use"), category=_INVENTIONS),
)
_CHANGED = {
    "money": ("cash", "income", "living", "net_worth", "loan_balance", "maize", "cotton", "harvest/*"),
    "environment": ("rainfall", "lake_full", "forest_full", "soil"),
    "village": ("village_population", "village_infected", "village_fund", "agreed_tax_rate"),
}
PRESETS = (
    Preset("wellbeing", gettext_noop("Well-being"), ("wellbeing", *(f"wellbeing_{part}" for part in SCORE_LABELS))),
    *(replace(preset, series=_CHANGED.get(preset.key, preset.series)) for preset in classic.PRESETS),
    Preset("fishing", gettext_noop("Fishing"), ("lake_full", "fish", "agreed_fishing_limit", "fine")),
)
MARK_KINDS = classic.MARK_KINDS | {"loss": gettext_noop("Loss")}


def derived_series(view: State) -> dict[str, float]:
    v, c = read(view)
    series = classic.family_series(v, c)
    series["lake_full"] = min(100 * v.fish_stock / c.fish_capacity, LARGEST)
    series["forest_full"] = min(100 * v.wood_stock / c.forest_capacity, LARGEST)
    series["hours_maize"] -= v.hours_farming * sum(planting["plots"] for planting in v.plant) / c.plots
    if v.seasons_played:
        series |= {f"wellbeing_{part}": points for part, points in view["variables"]["wellbeing_parts"].items()}
    harvests = {harvest["crop"]: harvest["tonnes"] for harvest in v.other_crops}
    series |= {f"harvest/{crop['name']}": harvests.get(crop["name"], 0.0) for crop in c.custom_crops}
    series |= {f"lots/{fuel['name']}": lots_in_store(v, fuel["name"]) for fuel in c.custom_fuels}
    for name in [one["name"] for one in c.custom_equipment] + [one["name"] for one in c.custom_projects]:
        series[f"has/{name}"] = int(name in v.equipment or name in v.built)
    return series


def marks(view: State) -> list[Mark]:
    variables = view["variables"]
    return [
        *classic.marks(view | {"variables": variables | {"build": variables["projects_built"]}}),
        *(Mark("loss", _("Given up: %s") % words(project)) for project in variables["projects_lost"]),
        *(Mark("loss", _("Sold by the bank: %s") % words(item)) for item in variables["seized"]),
        *([Mark("loss", _("Oxen sold"))] if variables["oxen_sold"] else []),
        *([Mark("loss", _("Fined by the wardens"))] if variables["fine"] else []),
    ]
