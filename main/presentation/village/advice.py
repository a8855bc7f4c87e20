"""Help with shaping a village."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from engine.contract import State
from engine.text import number
from main.presentation.state_advice import StateAdvice


class VillageAdvice(StateAdvice):
    search_words = {
        "people": gettext_noop("children kids sons daughters parents mother father household"),
        "children": gettext_noop("babies baby births names"),
        "cash": gettext_noop("money savings"),
    }
    grave_setback = gettext_noop("someone died (%s)")
    without_delegation = gettext_noop(
        "The family may die of a default. In version 2 of the village it can decide sensibly for itself instead, "
        "and students can take decisions over by stages."
    )

    def follow_edit(self, stored: State, edited: State) -> tuple[State, list[str]]:
        """Switching a disease off protects only the family, so this also switches the village's malaria to match.

        A stored state that spares only the family stays as it is.
        """
        if _spares_only_the_family(edited) and not _spares_only_the_family(stored):
            calm = _with(_with(edited, "coefficients", epidemics_enabled=False), "variables", village_infected=0)
            note = _(
                "Malaria is switched off in the village too: “Epidemics enabled” is off, and nobody starts infected."
            )
            return calm, [note]
        if _spares_the_family(stored) and not _spares_the_family(edited) and not _has_epidemics(edited):
            note = _("Malaria is back in the village too: “Epidemics enabled” is on.")
            return _with(edited, "coefficients", epidemics_enabled=True), [note]
        return edited, []

    def cautions(self, start: State) -> list[str]:
        if not _spares_only_the_family(start):
            return []
        return [
            _(
                "Malaria is switched off for the family alone, and still runs through the village. "
                "To stop it there, untick “Epidemics enabled” and set “Village infected” to 0."
            )
        ]

    def likely_causes(self, start: State) -> list[str]:
        stored = start["variables"]["food_store"]
        needed = len(start["variables"]["people"]) * start["coefficients"]["calories_needed"]
        if stored >= needed:
            return []
        amounts = {"stored": number(stored), "needed": number(needed)}
        return [_("“Food store” holds %(stored)s kcal, and this family needs %(needed)s.") % amounts]


def _spares_the_family(state: State) -> bool:
    return "malaria" in state["coefficients"]["diseases_off"]


def _has_epidemics(state: State) -> bool:
    return bool(state["coefficients"]["epidemics_enabled"])


def _spares_only_the_family(state: State) -> bool:
    return _spares_the_family(state) and (_has_epidemics(state) or state["variables"]["village_infected"] > 0)


def _with(state: State, part: str, **values: object) -> State:
    return state | {part: state[part] | values}
