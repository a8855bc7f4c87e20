"""What the families decide together, and the fund that pays for it."""

import math
from collections import Counter
from collections.abc import Iterable
from statistics import median_low

from engine.village import money
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.goods import Prices
from engine.village.v2.season import Season
from engine.village.v2.variables import Variables

RULES_WITH_LIMITS = ("quota", "wardens")


def agreed_limit(proposals: Iterable[int]) -> int:
    """The lower middle one. 0 means no limit, and so counts as the highest."""
    return median_low([(not limit, limit) for limit in proposals])[1]


def agreed_projects(proposals: list[list[str]]) -> list[str]:
    """Those that more than half want, in the order in which they were first proposed."""
    votes = Counter(project for proposal in proposals for project in proposal)
    return [project for project, count in votes.items() if 2 * count > len(proposals)]


def vote(season: Season) -> None:
    v = season.v
    tax, fish, wood = v.tax_rate, v.fishing_limit, v.wood_limit
    if voters := [one.v for one in season.neighbours]:
        tax = median_low([one.tax_rate for one in voters])
        fish, wood = agreed_limit(one.fishing_limit for one in voters), agreed_limit(one.wood_limit for one in voters)
    v.agreed_tax_rate = tax
    if season.rule in RULES_WITH_LIMITS:
        v.agreed_fishing_limit, v.agreed_wood_limit = fish, wood


def pay_running_costs(season: Season) -> None:
    v, c = season.v, season.c
    due = season.prices.upkeep
    if due > v.village_fund:
        v.built, v.projects_lost = v.built[:-1], v.built[-1:]
    v.upkeep_spending = min(due, v.village_fund)
    v.village_fund -= v.upkeep_spending
    if season.rule == "wardens" and v.village_fund >= c.warden_cost:
        v.wardens_on_duty, v.warden_spending = True, c.warden_cost
        v.village_fund -= c.warden_cost


def build(season: Season) -> None:
    v = season.v
    for project in agreed_projects([one.v.build for one in season.neighbours]) if season.neighbours else v.build:
        # Prices that add up to exactly the fund may leave a hair too little for the last of them.
        price = season.prices.project(project)
        if price <= v.village_fund or math.isclose(price, v.village_fund):
            v.village_spending += price
            v.village_fund = max(0.0, v.village_fund - price)
            v.built, v.projects_built = [*v.built, project], [*v.projects_built, project]


def fine_a_cheat(season: Season) -> None:
    v, c = season.v, season.c
    if v.agreed_fishing_limit and v.fish > v.agreed_fishing_limit:
        v.fish_over_limit = v.fish - v.agreed_fishing_limit
        if v.wardens_on_duty and season.luck.draw(f"warden/{season.seat}", 99) < round(100 * c.warden_chance, 9):
            worth = v.fish_over_limit * c.fish_calories * season.prices.food_sale
            v.fine = min(c.fine_multiple * worth, max(0.0, v.cash))
            v.cash -= v.fine


def collect_taxes(season: Season) -> None:
    if paid := season.for_each_household(_paid_to_the_fund):
        money.fill_the_fund(season, paid)


def _paid_to_the_fund(season: Season) -> float:
    return season.v.taxes + season.v.fine if season.v.people else 0.0


def offer_subsidies(season: Season) -> None:
    season.v.subsidy_offers = subsidies_by_now(season.v, season.c)


def subsidies_by_now(v: Variables, c: Coefficients) -> list[str]:
    offers = v.subsidy_offers
    for entry in c.subsidy_timetable if c.subsidies_enabled else ():
        project = entry["project"]
        is_new = v.seasons_played >= entry["after"] and project not in offers and project not in v.built
        if is_new and project in Prices(v, c).full_projects:
            offers = [*offers, project]
    return offers
