"""Which decisions a course's students control in a starting state."""

from typing import NamedTuple

from courseaffils.models import Course

from main.models import State, UserInput


class OfferedDecisions(NamedTuple):
    user_input: UserInput
    names: list[str]
    sections: list[str]
    deciders: dict[str, str]


def offered_decisions(course: Course, state: State) -> list[OfferedDecisions]:
    """Each set that is on offer, the smallest first. Hidden offerings count only if all are hidden."""
    offerings = list(state.offerings.filter(section__course=course).select_related("section", "user_input"))
    sections: dict[tuple[UserInput | None, frozenset[tuple[str, str]]], list[str]] = {}
    for offering in [one for one in offerings if one.is_visible] or offerings:
        terms = offering.user_input, frozenset(offering.deciders.items())
        sections.setdefault(terms, []).append(offering.section.name)
    found = []
    for (chosen, deciders), names in sections.items():
        user_input = chosen or state.configuration.default_user_input
        decisions = list(user_input.variables.values_list("name", flat=True))
        found.append(OfferedDecisions(user_input, decisions, names, dict(sorted(deciders))))
    return sorted(found, key=lambda one: (len(one.names), -len(one.deciders)))
