"""The village around the family: its projects, its people, and help from outside."""

import math

from engine.arithmetic import total
from engine.village.season import Season

YEARS_FROM_FREE_NETS_TO_OUTBREAK = 3


def build(season: Season) -> None:
    v = season.v
    if v.build:
        v.village_spending = total([season.prices.project(project) for project in v.build])
        v.village_fund -= v.village_spending
        v.built = v.built + v.build


def hand_out_nets(season: Season) -> None:
    v, c = season.v, season.c
    enough = season.people_at_start // 2
    if c.free_nets_enabled and season.elapsed == c.free_nets_after and len(v.bednet_ages) < enough:
        v.free_nets = enough
        v.bednet_ages = v.bednet_ages + [0] * enough


def live_and_die(season: Season) -> None:
    """Births, deaths and malaria in the village."""
    v, c = season.v, season.c
    population, infected = v.village_population, v.village_infected
    if c.epidemics_enabled and season.elapsed == c.malaria_arrives_after and v.season == 2:
        infected = max(infected, min(c.malaria_first_cases, population))
    susceptible = population - infected
    spreading = c.epidemics_enabled and season.elapsed >= c.malaria_arrives_after
    new_cases = min(susceptible, season.infection_rate * susceptible * infected) if spreading else 0

    clinic = "clinic" in v.built
    powered_clinic = clinic and "electricity" in v.built
    recovered = infected * (c.recovery_base + c.recovery_clinic * clinic + c.recovery_powered_clinic * powered_clinic)
    v.malaria_deaths = infected * max(0.0, c.malaria_mortality + c.malaria_mortality_per_health * season.village_health)
    v.village_births = c.birth_rate * population
    v.village_deaths = c.death_rate * population + v.malaria_deaths

    population = max(0, round(population + v.village_births - v.village_deaths))
    infected = max(0, round(infected + new_cases - recovered - c.death_rate * infected - v.malaria_deaths))
    outbreak_year = c.free_nets_after + YEARS_FROM_FREE_NETS_TO_OUTBREAK
    if c.epidemics_enabled and c.free_nets_enabled and season.elapsed == outbreak_year:
        infected = max(infected, math.floor(c.epidemic_share * population) + 1)
    v.village_population, v.village_infected = population, min(infected, population)
    v.epidemic = population > 0 and v.village_infected / population >= c.epidemic_share


def offer_subsidies(season: Season) -> None:
    v, c = season.v, season.c
    if not c.subsidies_enabled:
        return
    road_due = season.elapsed > c.road_subsidy_after
    others_due = "road" in v.built and season.elapsed >= c.other_subsidies_after
    for entry in c.projects:
        project = entry["project"]
        if project in v.built or project in v.subsidy_offers:
            continue
        due, chance = (road_due, c.road_subsidy_chance) if project == "road" else (others_due, c.other_subsidy_chance)
        if due and season.luck.draw(f"subsidy/{project}", 100) < chance:
            v.subsidy_offers = [*v.subsidy_offers, project]
