"""Eating last season's food, cooking the next season's, and drinking."""

from engine.village.people import HealthLedger, Person
from engine.village.season import Season
from engine.village.units import DAYS_IN_SEASON, KCAL_IN_FOOD_UNIT
from engine.village.variables import Variables


def food_at_hand(v: Variables) -> float:
    return v.food_store + KCAL_IN_FOOD_UNIT * v.food_to_buy


def eat(season: Season) -> None:
    """Eat the stored food, and change each person's health for hunger, illness and the clinic."""
    v, c = season.v, season.c
    v.food_short = food_at_hand(v) < season.people_at_start * c.calories_needed
    clinic_healing = season.clinic_healing if "clinic" in v.built else 0.0
    for person in v.people:
        ledger = season.ledgers[person.name]
        ledger.eaten = c.calories_needed
        if v.food_short:
            ledger.eaten = float(DAYS_IN_SEASON * season.plans[person.name]["daily_calories"])
            ledger.hunger = c.health_per_calorie * (ledger.eaten - c.calories_needed)
        if clinic_healing:
            ledger.clinic = clinic_healing * (100 - person.health)
        if person.illnesses:
            ledger.illness = -season.effects.on("illness", c.health_lost_to_illness)
        _change_health(person, ledger, ledger.hunger + ledger.healing + ledger.illness)


def cook(season: Season) -> None:
    v, c = season.v, season.c
    v.food_harvested = (v.maize + season.other_grain) * c.maize_calories + v.fish * c.fish_calories
    if "school_meals" in v.built:
        v.school_meals_food = c.school_meal_calories * sum([person.schooling != "none" for person in v.people])
    v.food_wanted = uncooked = min(v.food_harvested, season.food_to_keep)
    fuel_needed = season.effects.on("fuel_needed")
    for fuel in season.fuels():
        can_cook = fuel.can_cook(season) / fuel_needed
        v.fuel_could_cook += can_cook
        if cooked := min(uncooked, can_cook):
            fuel.burn(season, cooked * fuel_needed)
            uncooked -= cooked
    v.food_cooked = v.food_wanted - uncooked
    v.food_store = v.food_cooked + v.school_meals_food


def drink(season: Season) -> None:
    v = season.v
    if "water_pump" in v.built:
        return
    v.water_wanted = len(v.people) * season.c.water_needed
    if v.water < v.water_wanted:
        for person in v.people:
            ledger = season.ledgers[person.name]
            ledger.thirst = -100 * (v.water_wanted - v.water) / v.water_wanted
            _change_health(person, ledger, ledger.thirst)


def _change_health(person: Person, ledger: HealthLedger, change: float) -> None:
    health = person.health + change
    if health < 0:
        ledger.floor -= health
        health = 0.0
    person.health = ledger.end = health if health < 100 else 100.0
