"""What charts can show of the village, beyond its variables."""

from engine.contract import State
from engine.text import gettext as _
from engine.text import words
from engine.village.people import mean_health
from engine.village.season import read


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


def marks(view: State) -> list[str]:
    variables = view["variables"]
    return [
        *(_("%s born") % ledger["name"] for ledger in variables["health_ledgers"] if ledger["newborn"]),
        *(_("%s died") % name for name in variables["died"]),
        *([_("Drought")] if variables["drought"] else []),
        *(_("Built: %s") % words(project) for project in variables["build"]),
    ]
