"""Well-being: how the family lived in each season, and what it leaves."""

import math

from engine.village.people import SCHOOL_AGES
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.season import Season
from engine.village.v2.variables import ScoreParts, Variables

SEASONS_OF_FULL_SCHOOLING = 26
_FIRST_SCHOOL_AGE, _LAST_SCHOOL_AGE = min(SCHOOL_AGES), max(SCHOOL_AGES)


def most_points(c: Coefficients) -> ScoreParts:
    return {
        "health": c.health_points,
        "livelihood": c.livelihood_points,
        "schooling": c.schooling_points,
        "net_worth": c.worth_points,
        "lake": c.lake_points,
        "forest": c.forest_points,
    }


def comfort(amount_a_person: float, c: Coefficients) -> float:
    """From 0 at the floor to 1 at the ceiling. Each doubling adds the same."""
    if amount_a_person <= c.living_floor:
        return 0.0
    if amount_a_person >= c.living_ceiling:
        return 1.0
    floor = math.log(c.living_floor)
    return (math.log(amount_a_person) - floor) / (math.log(c.living_ceiling) - floor)


def add_score(season: Season) -> None:
    """Before anyone grows older. The dead stay in the count, as zeros, so that losing someone never pays."""
    v, c = season.v, season.c
    v.living = v.income + v.own_food - v.taxes - v.fine - v.supplies_spending - v.loan_interest - v.business_wear
    everyone = len(v.people) + v.deaths
    alive, length, played = len(v.people) / everyone, c.game_length, v.seasons_played + 1
    health = 0.0
    for person in v.people:
        health += person.health

    so_far = v.score_parts
    health = so_far["health"] + c.health_points * health / 100 / everyone / length
    livelihood = so_far["livelihood"] + c.livelihood_points * alive * comfort(v.living / everyone, c) / length
    schooling = so_far["schooling"] + c.schooling_points * alive * _schooling(v) / length
    worth = c.worth_points * alive * comfort(v.net_worth / everyone, c)
    lake = c.lake_points * alive * _stock_mark(v.fish_stock / c.fish_capacity, v.lake_lowest, c)
    forest = c.forest_points * alive * _stock_mark(v.wood_stock / c.forest_capacity, v.forest_lowest, c)

    if played >= length:
        v.score_parts = v.wellbeing_parts = _parts(health, livelihood, schooling, worth, lake, forest)
        v.score = v.wellbeing = health + livelihood + schooling + worth + lake + forest
        return
    v.score_parts, v.score = _parts(health, livelihood, schooling), health + livelihood + schooling
    if v.people and v.cash >= -c.debt_limit:
        pace = length / played
        v.wellbeing_parts = _parts(health * pace, livelihood * pace, schooling * pace, worth, lake, forest)
        v.wellbeing = v.score * pace + worth + lake + forest
    else:
        v.wellbeing_parts, v.wellbeing = v.score_parts, v.score


def _parts(
    health: float, livelihood: float, schooling: float, worth: float = 0.0, lake: float = 0.0, forest: float = 0.0
) -> ScoreParts:
    return {
        "health": health,
        "livelihood": livelihood,
        "schooling": schooling,
        "net_worth": worth,
        "lake": lake,
        "forest": forest,
    }


def _schooling(v: Variables) -> float:
    marks, children = 0.0, 0
    for person in v.people:
        if person.role == "child" and person.age >= _FIRST_SCHOOL_AGE:
            children += 1
            if person.age > _LAST_SCHOOL_AGE:
                marks += min(1.0, person.education / SEASONS_OF_FULL_SCHOOLING)
            else:
                marks += person.schooling != "none"
    return marks / children if children else float(not v.deaths)


def _stock_mark(share: float, lowest_share: float, c: Coefficients) -> float:
    """The lowest counts too, or it would pay to empty the lake early and let it grow back."""
    return (min(1.0, share / c.healthy_stock_share) + min(1.0, lowest_share / c.healthy_stock_share)) / 2
