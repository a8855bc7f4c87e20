"""Which decisions a course's students control in a starting state."""

from typing import NamedTuple

from courseaffils.models import Course

from main.models import Assignment, State, UserInput


class OfferedDecisions(NamedTuple):
    user_input: UserInput
    names: list[str]
    titles: list[str]
    """Of the assignments that have them, each in quotation marks."""
    deciders: dict[str, str]


def offered_decisions(course: Course, state: State) -> list[OfferedDecisions]:
    """Each set that an assignment has, the smallest first. Hidden assignments count only if all are hidden."""
    assignments = list(Assignment.objects.of(course).alone().dealing(state).select_related("state", "user_input"))
    titles: dict[tuple[UserInput | None, frozenset[tuple[str, str]]], list[str]] = {}
    for assignment in [one for one in assignments if one.is_visible] or assignments:
        terms = assignment.user_input, frozenset(assignment.deciders.items())
        titles.setdefault(terms, []).append(f"“{assignment}”")
    found = []
    for (chosen, deciders), names in titles.items():
        user_input = chosen or state.configuration.default_user_input
        decisions = list(user_input.variables.values_list("name", flat=True))
        found.append(OfferedDecisions(user_input, decisions, names, dict(sorted(deciders))))
    return sorted(found, key=lambda one: (len(one.names), -len(one.deciders)))
