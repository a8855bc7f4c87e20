"""The steward in the village council: what to build, and the tax that pays for it."""

from engine.village.steward.plan import Plan, enough, whole
from engine.village.units import Project

WISH_LIST: tuple[Project, ...] = (
    "road",
    "irrigation",
    "water_pump",
    "clinic",
    "electricity",
    "latrines",
    "school_meals",
)


def build(plan: Plan) -> None:
    """Build in the order of the wish list. Only a subsidised project may jump the queue."""
    v = plan.v
    spent, waiting = 0.0, False
    for project in _still_wanted(plan):
        price = plan.prices.project(project)
        in_turn = not waiting or project in v.subsidy_offers or plan.seasons_left == 1
        if in_turn and spent + price <= v.village_fund and not _awaits_subsidy(plan, project):
            v.build.append(project)
            spent += price
        else:
            waiting = True
    v.village_fund -= spent


def set_the_tax(plan: Plan, income: float) -> None:
    """Take what households can spare for the next project, unless the game is too short to pay for it."""
    v = plan.v
    v.tax_rate = 0
    if income <= 0 or not (wanted := _still_wanted(plan)):
        return
    discount = plan.c.subsidy_price_factor if _awaits_subsidy(plan, wanted[0]) else 1
    lacking = plan.prices.project(wanted[0]) * discount - v.village_fund
    village_income = plan.households * income
    if lacking < village_income * (plan.seasons_left - 1):
        needed = enough(plan.habits.tax_margin * lacking, village_income / 100, whole(plan.habits.highest_tax))
        v.tax_rate = whole(100 * (plan.spare + income) / income, needed)


def _still_wanted(plan: Plan) -> list[Project]:
    wishes, standing = WISH_LIST[: int(plan.habits.projects_wanted)], plan.v.built + plan.v.build
    return [project for project in wishes if project not in standing and project in plan.projects]


def _awaits_subsidy(plan: Plan, project: str) -> bool:
    """Donors are all but sure to help with the road, if the game lasts until they come."""
    v, c = plan.v, plan.c
    if project != "road" or project in v.subsidy_offers or not (c.subsidies_enabled and c.road_subsidy_chance):
        return False
    years_to_wait = c.base_year + c.road_subsidy_after + 1 - v.year
    return 2 * years_to_wait < plan.seasons_left and c.subsidy_price_factor < 1
