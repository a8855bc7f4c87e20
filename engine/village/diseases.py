"""What the family can catch. A new disease is one class with `@disease` above it.

Diseases are tried in this order, and then a scenario's `custom_diseases` and flu. `diseases_off` takes their names.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from operator import attrgetter
from typing import TYPE_CHECKING, TypeVar

from engine.village.fuels import FUELS

if TYPE_CHECKING:
    from engine.village.coefficients import Coefficients, CustomDisease
    from engine.village.people import Person
    from engine.village.season import Season

# Resistance below this means that the disease strikes.
RESISTANCE_NEEDED = 0.5


class Disease(ABC):
    name: str
    strikes_only_the_well = False
    """Tried last, and only on someone who has caught nothing else."""

    @abstractmethod
    def strikes(self, person: Person, season: Season) -> bool: ...

    def draw(self, person: Person, season: Season, n: int = 100) -> int:
        return season.luck.draw(f"{self.name}/{person.name}", n)


DISEASES: list[Disease] = []
_TRIED_LAST = attrgetter("strikes_only_the_well")
DiseaseType = TypeVar("DiseaseType", bound=type[Disease])


def disease(kind: DiseaseType) -> DiseaseType:
    DISEASES.append(kind())
    DISEASES.sort(key=_TRIED_LAST)
    return kind


@disease
class Pneumonia(Disease):
    """Comes with cooking smoke, and hardest to the very young. Only the first fuel's stove that is owned counts."""

    name = "pneumonia"

    def strikes(self, person: Person, season: Season) -> bool:
        c = season.c
        resistance = c.pneumonia_health_factor * person.health
        if person.age < 5:
            resistance -= c.pneumonia_infant_penalty
        for fuel in FUELS:
            if fuel.stove in season.v.equipment:
                resistance += fuel.smoke_protection(c)
                break
        return resistance * self.draw(person, season) / 100 < RESISTANCE_NEEDED


@disease
class Diarrhoea(Disease):
    """Comes with dirty water."""

    name = "diarrhoea"

    def strikes(self, person: Person, season: Season) -> bool:
        c, built = season.c, season.v.built
        resistance = c.diarrhoea_health_factor * person.health
        if "latrines" in built:
            resistance += c.diarrhoea_latrines_bonus
        if "water_pump" in built:
            resistance += c.diarrhoea_pump_bonus
        return resistance * self.draw(person, season) / 100 < RESISTANCE_NEEDED


@disease
class Malaria(Disease):
    """Comes from infected neighbours, after rain. No luck is involved."""

    name = "malaria"

    def strikes(self, person: Person, season: Season) -> bool:
        c, v = season.c, season.v
        resistance = c.malaria_health_factor * person.health
        if v.bednet_ages:
            resistance += c.malaria_net_bonus * season.net_coverage
        if v.village_infected and v.village_population:
            resistance -= c.malaria_exposure * (v.village_infected / v.village_population) * season.infection_rate
        return resistance < RESISTANCE_NEEDED


@disease
class Flu(Disease):
    """Plain bad luck."""

    name = "flu"
    strikes_only_the_well = True

    def strikes(self, person: Person, season: Season) -> bool:
        return self.draw(person, season) / 100 > 1 - season.c.flu_chance


class ScenarioDisease(Disease):
    """One that a starting state adds: a fixed chance, halved by each protection present."""

    def __init__(self, description: CustomDisease) -> None:
        self.name = description["name"]
        self.description = description

    def strikes(self, person: Person, season: Season) -> bool:
        v = season.v
        present = {*v.built, *v.equipment, *(["bednet"] if v.bednet_ages else [])}
        halvings = len(present.intersection(self.description["protections"]))
        # Rounded, because 100 * 0.07 is a hair above 7 and would let a draw of 7 strike.
        return self.draw(person, season, 99) < round(100 * self.description["chance"] * 0.5**halvings, 9)


def diseases_in_play(c: Coefficients) -> list[Disease]:
    """In the order in which they are tried."""
    diseases = [known for known in DISEASES if known.name not in c.diseases_off]
    if c.custom_diseases:
        diseases += map(ScenarioDisease, c.custom_diseases)
        diseases.sort(key=_TRIED_LAST)
    return diseases
