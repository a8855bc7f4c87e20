"""The start of each person's season: doctor, pregnancy, school, illness and rest."""

from collections.abc import Sequence

from engine.village.diseases import Disease
from engine.village.people import Person
from engine.village.season import Season

CURED_ABOVE = 90


def care_for_people(season: Season) -> None:
    c, diseases = season.c, season.diseases()
    for person in season.v.people:
        plan, ledger = season.plans[person.name], season.ledgers[person.name]
        if plan["doctor"]:
            ledger.doctor = _heal(person, 100 if person.health > CURED_ABOVE else (100 - person.health) / 2)
        if season.v.try_for_child and person.role == "mother":
            person.pregnant = True
        _attend_school(person, plan["school"])
        person.illnesses = _fall_ill(person, diseases, season)
        ledger.illnesses = person.illnesses.copy()
        if hours_off := person.capacity(c) - plan["hours"]:
            ledger.rest = _heal(person, c.health_per_rest_hour * hours_off)


def _heal(person: Person, points: float) -> float:
    """Add health up to 100, and return how much was added."""
    before = person.health
    person.health = min(100.0, before + points)
    return person.health - before


def _attend_school(person: Person, attends: bool) -> None:
    level = person.school_level
    person.schooling = level if attends else "none"
    if attends:
        person.education += 1
    elif level == "primary":
        person.missed_primary = True


def _fall_ill(person: Person, diseases: Sequence[Disease], season: Season) -> list[str]:
    illnesses: list[str] = []
    for disease in diseases:
        if not (illnesses and disease.strikes_only_the_well) and disease.strikes(person, season):
            illnesses.append(disease.name)
    return illnesses
