"""The order in which the steward makes up its mind."""

from engine.contract import Decisions
from engine.village.v2.steward import council, farm, home, labour, trade
from engine.village.v2.steward.outlook import Outlook
from engine.village.v2.steward.plan import Plan
from engine.village.v2.steward.worth import Worth


def decide(plan: Plan) -> Decisions:
    """Pays for needs first, then for this season's harvest, then for what lasts."""
    home.buy_food(plan)
    home.consider_a_child(plan)
    home.plan_the_days(plan)
    home.see_the_doctor(plan)
    home.buy_nets(plan)
    outlook = Outlook(plan)
    fields = farm.Fields(plan, outlook)
    farm.choose_the_crop(plan, fields)
    trade.buy_what_cannot_wait(plan, outlook, fields)
    farm.buy_supplies(plan, fields)
    worth = Worth(plan, outlook, fields)
    next_project = council.build(plan, outlook, worth)
    trade.buy_equipment(plan, outlook, worth)
    trade.buy_fuel(plan, outlook, worth)
    trade.invest(plan, outlook, worth)
    trade.round_up_the_loan(plan)
    labour.set_the_limits(plan, outlook)
    income = labour.share_out_the_hours(plan, outlook, fields)
    council.set_the_tax(plan, next_project, income)
    return plan.decisions()
