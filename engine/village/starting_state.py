"""What a starting state must satisfy, beyond each variable's own bounds."""

import math
from collections.abc import Sequence

from engine.contract import State
from engine.faults import Faults
from engine.text import gettext as _
from engine.text import number, quoted
from engine.village.coefficients import Coefficients
from engine.village.diseases import DISEASES
from engine.village.people import ADULT_AGE
from engine.village.season import read
from engine.village.units import MOST_PEOPLE_AT_START, MOST_YEARS_AT_START
from engine.village.variables import Variables


def check_start(state: State, faults: Faults) -> None:
    """A value already at fault has given way to its default, so no other value is judged against it."""
    check_village(*read(state), faults)


def check_village(v: Variables, c: Coefficients, faults: Faults) -> None:
    _check_people(v, faults)
    _check_resale(c, faults)
    _check_room_to_grow("variables.year", v.year, faults)
    if v.village_infected > v.village_population and not faults.touch("variables.village_population"):
        faults.add("variables.village_infected", _("More people are infected than live in the village."))
    if v.cash < -c.debt_limit and not faults.touch("coefficients.debt_limit"):
        faults.add("variables.cash", _("The family starts beyond its debt limit of %s CFA.") % number(c.debt_limit))
    if v.seasons_played >= c.game_length and not faults.touch("coefficients.game_length"):
        faults.add("variables.seasons_played", _("The game would be over before it began."))

    for name in ("equipment", "built", "subsidy_offers"):
        check_distinct(f"variables.{name}.%d", getattr(v, name), faults)
    check_distinct("coefficients.market.%d.item", [entry["item"] for entry in c.market], faults)
    check_distinct("coefficients.projects.%d.project", [entry["project"] for entry in c.projects], faults)
    check_distinct(
        "coefficients.custom_diseases.%d.name",
        [disease["name"].casefold() for disease in c.custom_diseases],
        faults,
        taken=[disease.name for disease in DISEASES],
    )


def _check_people(v: Variables, faults: Faults) -> None:
    if not 1 <= len(v.people) <= MOST_PEOPLE_AT_START:
        faults.add("variables.people", _("A family starts with 1 to %d people.") % MOST_PEOPLE_AT_START)
    check_distinct("variables.people.%d.name", [person.name for person in v.people], faults)
    parents = set()
    for index, person in enumerate(v.people):
        path = f"variables.people.{index}"
        if person.role in parents:
            faults.add(f"{path}.role", _("A family has at most one mother and one father."))
        elif person.role != "child":
            parents.add(person.role)
        can_be_pregnant = person.role == "mother" and person.age >= ADULT_AGE
        if person.pregnant and not can_be_pregnant and not faults.touch(f"{path}.role", f"{path}.age"):
            faults.add(f"{path}.pregnant", _("Only a mother of 15 or more can be pregnant."))
        _check_room_to_grow(f"{path}.age", person.age, faults)
        _check_room_to_grow(f"{path}.education", person.education, faults)


def _check_room_to_grow(path: str, count: int, faults: Faults) -> None:
    """What counts up through a game must start well short of its bound."""
    if count > MOST_YEARS_AT_START:
        faults.add(path, _("Must be %s or less.") % number(MOST_YEARS_AT_START))


def _check_resale(c: Coefficients, faults: Faults) -> None:
    for index, entry in enumerate(c.market):
        lowest_price = entry["price"] * min(1, c.road_price_factor)
        # 100 * 0.57 is a hair below 57, which must not rule out a resale of 57.
        too_high = entry["resale"] > lowest_price and not math.isclose(entry["resale"], lowest_price, rel_tol=1e-15)
        if too_high and not faults.touch(f"coefficients.market.{index}.price", "coefficients.road_price_factor"):
            message = _("Must be at most the lowest price, %s CFA, or trading would print money.")
            faults.add(f"coefficients.market.{index}.resale", message % number(lowest_price))


def check_distinct(path: str, values: Sequence[str], faults: Faults, taken: Sequence[str] = ()) -> None:
    seen = set(taken)
    for index, value in enumerate(values):
        if faults.covers(path % index):
            continue
        if value in seen:
            faults.add(path % index, _("%s is there already.") % quoted(value))
        seen.add(value)
