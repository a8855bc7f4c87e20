"""A member of the family, and the ledger of what happened to their health."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, Self

from engine.arithmetic import total
from engine.records import Record, Spec
from engine.village.units import CaloriesResult, Gender, Health, HealthChange, Name, Seasons, Years

if TYPE_CHECKING:
    from engine.village.coefficients import Coefficients

ADULT_AGE = 15
SCHOOL_AGES = frozenset(range(5, 18))
CHILDBEARING_AGES = range(20, 40)
PRIMARY_SEASONS = 12

Schooling = Literal["none", "primary", "secondary"]
CauseOfDeath = Literal["", "childbirth", "hunger", "thirst", "illness", "weakness", "frailty"]


class Person(Record):
    name: Annotated[Name, "No two living people share one."] = ""
    role: Annotated[Literal["child", "mother", "father"], "A family has at most one mother and one father."] = "child"
    gender: Gender = "female"
    age: Years = 0
    health: Annotated[Health, "Their strength to work and to resist illness."] = 100.0
    health_history: Annotated[
        list[Health], Spec(min_length=3, max_length=3), "Health at the end of the last three seasons, newest first."
    ] = [100.0, 100.0, 100.0]
    illnesses: Annotated[list[Name], "What they suffered from in the last season."] = []
    pregnant: Annotated[bool, "She gives birth in the coming season."] = False
    education: Annotated[Seasons, "Seasons of school so far."] = 0
    schooling: Annotated[Schooling, "What they attended in the last season."] = "none"
    missed_primary: Annotated[bool, "Having missed a season of primary school rules out secondary school."] = False

    @property
    def school_level(self) -> Schooling:
        """The school that would take them this season."""
        if self.age not in SCHOOL_AGES:
            return "none"
        if self.education < PRIMARY_SEASONS:
            return "primary"
        return "secondary" if self.role == "child" and not self.missed_primary else "none"

    @property
    def skill(self) -> float:
        if self.age < 5:
            return 0.0
        skill = self.health / 100 * (6 + self.education / 2) / 12
        return skill * 0.95 ** (self.age - 50) if self.age > 50 else skill

    def capacity(self, c: Coefficients, trying_for_child: bool = False) -> int:
        """The hours a day that they have for work and school."""
        if self.age >= ADULT_AGE:
            expecting = self.pregnant or (trying_for_child and self.role == "mother")
            return c.hours_pregnant if expecting else c.hours_adult
        if self.age >= 10:
            return c.hours_age_10_to_14
        return c.hours_age_5_to_9 if self.age >= 5 else c.hours_under_5

    def hours_allowed(self, c: Coefficients, school: bool, trying_for_child: bool = False) -> int:
        """The most that they can work."""
        hours = self.capacity(c, trying_for_child)
        if school and (level := self.school_level) != "none":
            hours -= c.hours_primary_school if level == "primary" else c.hours_secondary_school
        return hours if hours > 0 else 0


class HealthLedger(Record):
    """One person's season. `start` and the changes add up to `end`."""

    name: Name = ""
    age: Years = 0
    newborn: Annotated[bool, "Born this season; `start` is their health at birth."] = False
    start: Health = 0.0
    doctor: Annotated[HealthChange, "Gained from the doctor."] = 0.0
    rest: Annotated[HealthChange, "Gained from hours not worked."] = 0.0
    clinic: Annotated[HealthChange, "Gained from the clinic."] = 0.0
    hunger: Annotated[HealthChange, "Lost to eating too little."] = 0.0
    illness: Annotated[HealthChange, "Lost to illness."] = 0.0
    thirst: Annotated[HealthChange, "Lost to too little water."] = 0.0
    floor: Annotated[HealthChange, "The part of the losses that would have taken health below 0."] = 0.0
    end: Health = 0.0
    eaten: CaloriesResult = 0.0
    illnesses: list[Name] = []
    cause_of_death: Annotated[CauseOfDeath, "Empty for the living."] = ""

    @property
    def healing(self) -> float:
        """Gained as the season goes on."""
        return self.clinic

    @classmethod
    def open(cls, person: Person, newborn: bool = False) -> Self:
        ledger = cls.load(cls.defaults)
        ledger.name, ledger.age, ledger.newborn = person.name, person.age, newborn
        ledger.start = ledger.end = person.health
        ledger.illnesses = []
        return ledger


def mean_health(people: list[Person]) -> float:
    return total([person.health for person in people]) / len(people) if people else 0.0


def parent(people: list[Person], role: str) -> Person | None:
    for person in people:
        if person.role == role:
            return person
    return None
