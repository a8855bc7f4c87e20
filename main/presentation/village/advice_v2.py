"""Help with shaping a village of version 2: its inventions, and what is left to the family."""

from collections.abc import Iterable, Iterator
from typing import get_args

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from engine.contract import State
from engine.text import quoted, words
from engine.village.goods import NET
from engine.village.units import Project
from engine.village.v2 import inventions
from engine.village.v2.goods import Prices
from engine.village.v2.matters import MATTER_LABELS, MATTER_OF_DECISION
from engine.village.v2.together import RULE_LABELS
from main.presentation.choices import Choices
from main.presentation.delegation import Delegation, Matter
from main.presentation.village.advice import VillageAdvice

_SHARED = {
    **dict.fromkeys(("farm_supplies", "nets", "fuel"), ("buy",)),
    **dict.fromkeys(("fishing_gear", "equipment"), ("buy", "sell")),
    **dict.fromkeys(("doctor", "school", "rest"), ("family_plan",)),
}


def _decisions_of(matter: str) -> tuple[str, ...]:
    """Breaking the limit is left out: with that alone, students could not decide how much to fish."""
    own = (name for name, its in MATTER_OF_DECISION.items() if its == matter and name != "exceed_limit")
    return _SHARED.get(matter) or tuple(own)


DELEGATION = Delegation(
    coefficient="left_to_family",
    matter_key="matter",
    rounds_key="seasons",
    matters={key: Matter(label, _decisions_of(key)) for key, label in MATTER_LABELS.items()},
    rule_name=gettext_noop("The family"),
    from_round=gettext_noop("Students, from season %d"),
    hint=gettext_noop(
        "Until students take over, the family decides by a sensible rule, and each season’s report says what it did."
    ),
    stages={
        **dict.fromkeys(("crops", "fishing_gear", "equipment"), 1),
        **dict.fromkeys(("food", "doctor", "school", "nets"), 3),
        **dict.fromkeys(("business", "loans", "fuel"), 5),
        **dict.fromkeys(("tax", "projects", "fishing_limit", "wood_limit"), 7),
        **dict.fromkeys(("rest", "child"), 9),
    },
)

QUANTITIES = {
    "harvest": gettext_noop("The harvest"),
    "drought_loss": gettext_noop("What a drought destroys"),
    "catch": gettext_noop("Fish caught in an hour"),
    "wood": gettext_noop("Wood gathered in an hour"),
    "water": gettext_noop("Water fetched in an hour"),
    "business": gettext_noop("Business income"),
    "fuel_needed": gettext_noop("Fuel needed for cooking"),
    "illness": gettext_noop("Health lost to illness"),
    "malaria": gettext_noop("The chance of malaria"),
    "lake_growth": gettext_noop("The lake’s regrowth"),
    "forest_growth": gettext_noop("The forest’s regrowth"),
}
_KINDS = {
    "custom_crops": inventions.CropQuantity,
    "custom_fuels": inventions.HouseholdQuantity,
    "custom_equipment": inventions.HouseholdQuantity,
    "custom_projects": inventions.VillageQuantity,
}


class VillageV2Advice(VillageAdvice):
    search_words = {
        **VillageAdvice.search_words,
        "left_to_family": gettext_noop("who decides decisions stages delegate automatic"),
        "families": gettext_noop("several players neighbours shared lake commons"),
        "commons_rule": gettext_noop("open access public catches quota wardens fines lake"),
        "custom_crops": gettext_noop("invent add new own sorghum millet"),
        "custom_fuels": gettext_noop("invent add new own charcoal"),
        "custom_equipment": gettext_noop("invent add new own tools solar cooker"),
        "custom_projects": gettext_noop("invent add new own building"),
    }
    delegation = DELEGATION
    tables = {DELEGATION.coefficient: DELEGATION.table}
    additions = {
        "custom_crops": gettext_noop("Invent a crop"),
        "custom_fuels": gettext_noop("Invent a fuel"),
        "custom_equipment": gettext_noop("Invent equipment"),
        "custom_projects": gettext_noop("Invent a project"),
        **{f"{kind}.effects": gettext_noop("Add an effect") for kind in _KINDS},
    }

    def choices(self) -> dict[str, Choices]:
        blank = {"": _("Choose…")}
        equipment, projects = _in_words(Prices.equipment), _in_words(get_args(Project))
        any_project = Choices(blank | projects, ("custom_projects",))
        icons = Choices(_in_words(get_args(inventions.Icon)), pictures="village/icons.svg")
        deciders = DELEGATION.choices()
        return {
            "equipment": Choices(blank | equipment, ("custom_equipment",)),
            "commons_rule": Choices({rule: _(label) for rule, label in RULE_LABELS.items()}),
            "fuel_store.fuel": Choices(blank, ("custom_fuels",)),
            **dict.fromkeys(("built", "subsidy_offers", "subsidy_timetable.project"), any_project),
            "custom_diseases.protections": Choices(
                blank | _in_words([NET]) | equipment | projects, ("custom_equipment", "custom_projects")
            ),
            **{f"{kind}.icon": icons for kind in _KINDS},
            **{
                f"{kind}.effects.on": Choices({on: _(QUANTITIES[on]) for on in get_args(quantities)})
                for kind, quantities in _KINDS.items()
            },
            **{f"{DELEGATION.coefficient}.{matter}": deciders for matter in DELEGATION.matters},
        }

    def cautions(self, start: State) -> list[str]:
        return [*super().cautions(start), *_idle_settings(start)]


def _in_words(keys: Iterable[str]) -> dict[str, str]:
    return {key: _(words(key).capitalize()) for key in keys}


def _idle_settings(start: State) -> Iterator[str]:
    v, c = start["variables"], start["coefficients"]
    protections = {name for disease in c["custom_diseases"] for name in disease["protections"]}
    for thing in (*c["custom_equipment"], *c["custom_projects"]):
        if all(effect["factor"] == 1 for effect in thing["effects"]) and thing["name"] not in protections:
            yield _("%s does nothing yet. Give it an effect with a factor other than 1.") % quoted(thing["name"])
    buildable = {*(one["project"] for one in c["projects"]), *(one["name"] for one in c["custom_projects"])}
    for project in dict.fromkeys(one["project"] for one in c["subsidy_timetable"] if c["subsidies_enabled"]):
        if project not in buildable and project not in v["built"]:
            message = _("The “Subsidy timetable” names %s, which is not under “Projects” and so cannot be built.")
            yield message % quoted(words(project))
    if len(c["left_to_family"]) == len(DELEGATION.matters) and not any(one["seasons"] for one in c["left_to_family"]):
        yield _("Every decision is left to the family, so students can only watch.")
