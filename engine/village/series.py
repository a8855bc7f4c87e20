"""What charts can show of the village, beyond its variables."""

from collections import Counter

from engine.contract import State
from engine.series import Mark
from engine.text import gettext as _
from engine.text import gettext_noop, words
from engine.village.people import mean_health
from engine.village.season import read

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
    """A person's series exist only while they live, so that charts show a gap and not a zero."""
    v, c = read(view)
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
