"""Which decisions a course's students control in a starting state."""

from typing import NamedTuple

from courseaffils.models import Course

from main.models import State, UserInput


class OfferedDecisions(NamedTuple):
    user_input: UserInput
    names: list[str]
    sections: list[str]


def offered_decisions(course: Course, state: State) -> list[OfferedDecisions]:
    """Each set that is on offer, the smallest first. Hidden offerings count only if all are hidden."""
    offerings = list(state.offerings.filter(section__course=course).select_related("section", "user_input"))
    sections: dict[UserInput | None, list[str]] = {}
    for offering in [one for one in offerings if one.is_visible] or offerings:
        sections.setdefault(offering.user_input, []).append(offering.section.name)
    found = []
    for chosen, names in sections.items():
        user_input = chosen or state.configuration.default_user_input
        found.append(OfferedDecisions(user_input, list(user_input.variables.values_list("name", flat=True)), names))
    return sorted(found, key=lambda one: len(one.names))
