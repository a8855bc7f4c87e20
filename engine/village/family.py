"""Birth, death and growing older."""

from engine.arithmetic import total
from engine.variables import LONGEST_LIST
from engine.village.people import CauseOfDeath, HealthLedger, Person
from engine.village.season import Season
from engine.village.units import Gender


def give_birth(season: Season) -> None:
    v, c, mother = season.v, season.c, season.giving_birth
    if mother is None:
        return
    mother.pregnant = False
    name, gender = _name_the_baby(season)
    health = float(season.luck.draw("newborn_health", 100))
    baby = Person(
        name=name, role="child", gender=gender, age=0, health=health, health_history=[health] * 3,
        illnesses=[], pregnant=False, education=0, schooling="none", missed_primary=False,
    )  # fmt: skip
    v.people = [*v.people, baby]
    v.births += 1
    season.ledgers[name] = season.ledger_type.open(baby, newborn=True)
    risk = c.childbirth_risk_with_clinic if "clinic" in v.built else c.childbirth_risk
    if season.luck.draw("childbirth", 100) > 100 - risk:
        _die(season, mother, "childbirth")


def _name_the_baby(season: Season) -> tuple[str, Gender]:
    births, children = season.v.births, season.c.children
    if births < len(children):
        given_name, gender = children[births]["name"], children[births]["gender"]
    else:
        given_name, gender = f"Child {births + 1}", "female" if season.luck.draw("newborn_gender", 1) else "male"
    name, number = given_name, births + 1
    while name in season.ledgers:
        name, number = f"{given_name} {number}", number + 1
    return name, gender


def bury_the_dead(season: Season) -> None:
    c = season.c
    for person in season.v.people:
        ledger = season.ledgers[person.name]
        if person.health <= c.fatal_health:
            _die(season, person, _greatest_loss(ledger))
        elif total(person.health_history) / 3 < c.fatal_average_health:
            _die(season, person, "frailty" if ledger.newborn else "weakness")


def _greatest_loss(ledger: HealthLedger) -> CauseOfDeath:
    if ledger.newborn and not ledger.start:
        return "frailty"
    losses: dict[CauseOfDeath, float] = {"hunger": ledger.hunger, "thirst": ledger.thirst, "illness": ledger.illness}
    cause = min(losses, key=losses.__getitem__)
    if losses[cause] < 0:
        return cause
    return "frailty" if ledger.newborn else "weakness"


def _die(season: Season, person: Person, cause: CauseOfDeath) -> None:
    v = season.v
    season.ledgers[person.name].cause_of_death = cause
    v.people = [living for living in v.people if living is not person]
    v.died = [*v.died, person.name]
    v.deaths += 1
    v.departed = [
        *v.departed[1 - LONGEST_LIST :],
        {
            "name": person.name,
            "age": person.age,
            "cause": cause,
            "illnesses": list(person.illnesses),
            "year": v.year,
            "season": v.season,
        },
    ]


def pass_time(season: Season) -> None:
    v = season.v
    new_year = v.season == 2
    for person in v.people:
        person.health_history = [person.health, *person.health_history[:2]]
        person.age += new_year
    v.year += new_year
    v.season = 1 if new_year else 2
    v.seasons_played += 1
    nets = len(v.bednet_ages)
    v.bednet_ages = [age + 1 for age in v.bednet_ages if age + 1 < season.c.net_lifetime]
    v.nets_worn_out = nets - len(v.bednet_ages)
