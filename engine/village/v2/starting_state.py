"""What a starting state of version 2 must also satisfy. Most of it is that names mean something, and only one thing."""

from collections.abc import Collection, Sequence
from typing import get_args

from engine.contract import State
from engine.faults import Faults
from engine.text import gettext as _
from engine.text import quoted, words
from engine.village.goods import EQUIPMENT, FARM_SUPPLIES, NET, REFILLS
from engine.village.starting_state import check_distinct, check_village
from engine.village.units import Project
from engine.village.v2.coefficients import OXEN, Coefficients
from engine.village.v2.inventions import LEAST_FUEL_NEEDED, Invention
from engine.village.v2.season import read
from engine.village.v2.variables import Variables

_SHIPPED = (NET, *EQUIPMENT, OXEN, *REFILLS, *FARM_SUPPLIES, *get_args(Project), "maize", "cotton", "wood")
_KINDS = ("custom_crops", "custom_fuels", "custom_equipment", "custom_projects")


def check_start(state: State, faults: Faults) -> None:
    v, c = read(state)
    check_village(v, c, faults)
    if c.living_ceiling <= c.living_floor and not faults.touch("coefficients.living_floor"):
        faults.add("coefficients.living_ceiling", _("Must be above the living floor."))
    check_distinct("coefficients.left_to_family.%d.matter", [one["matter"] for one in c.left_to_family], faults)
    if len(v.neighbours) not in (0, c.families - 1):
        faults.add("variables.neighbours", _("List every family after the first, or none."))
    if v.families_out:
        faults.add("variables.families_out", _("No family can be out at the start."))

    taken = [_spoken(name) for name in _SHIPPED]
    for kind in _KINDS:
        things: list[Invention] = getattr(c, kind)
        check_distinct(f"coefficients.{kind}.%d.name", names := [_spoken(one["name"]) for one in things], faults, taken)
        taken += names
        for index, thing in enumerate(things):
            _check_effects(f"coefficients.{kind}.{index}.effects", thing, faults)
    if not faults.touch(*(f"coefficients.{kind}" for kind in _KINDS)):
        _check_names(v, c, faults)


def _spoken(name: str) -> str:
    return " ".join(words(name).casefold().split())


def _check_effects(path: str, thing: Invention, faults: Faults) -> None:
    check_distinct(f"{path}.%d.on", [effect["on"] for effect in thing["effects"]], faults)
    for index, effect in enumerate(thing["effects"]):
        if effect["on"] == "fuel_needed" and effect["factor"] < LEAST_FUEL_NEEDED:
            faults.add(f"{path}.{index}.factor", _("Must be %s or more.") % LEAST_FUEL_NEEDED)


def _check_names(v: Variables, c: Coefficients, faults: Faults) -> None:
    equipment = [*EQUIPMENT, OXEN, *(one["name"] for one in c.custom_equipment)]
    projects = [*get_args(Project), *(one["name"] for one in c.custom_projects)]
    stored = [entry["fuel"] for entry in v.fuel_store]
    timetable = [entry["project"] for entry in c.subsidy_timetable]
    _check_known("variables.equipment.%d", v.equipment, equipment, faults)
    _check_known("variables.built.%d", v.built, projects, faults)
    _check_known("variables.subsidy_offers.%d", v.subsidy_offers, projects, faults)
    _check_known("variables.fuel_store.%d.fuel", stored, [one["name"] for one in c.custom_fuels], faults)
    _check_known("coefficients.subsidy_timetable.%d.project", timetable, projects, faults)
    check_distinct("variables.fuel_store.%d.fuel", stored, faults)
    for index, disease in enumerate(c.custom_diseases):
        path = f"coefficients.custom_diseases.{index}.protections.%d"
        _check_known(path, disease["protections"], [*projects, *equipment, NET], faults)


def _check_known(path: str, names: Sequence[str], known: Collection[str], faults: Faults) -> None:
    for index, name in enumerate(names):
        if name not in known:
            message = _("%(value)s is not one of: %(choices)s.") if known else _("%(value)s is not in this village.")
            faults.add(path % index, message % {"value": quoted(name), "choices": ", ".join(known)})
