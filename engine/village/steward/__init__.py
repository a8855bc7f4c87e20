"""A careful player, made of rules of thumb.

It lives off the lake without emptying it, and taxes what it can spare until the village has a road. Then it borrows
for fertilized cotton and the business, builds the other projects, and raises as many children as it can keep.
"""

from engine.contract import Decisions, State
from engine.luck import Luck
from engine.village.steward import council, home, labour, trade
from engine.village.steward.outlook import Outlook
from engine.village.steward.plan import Plan


def steward(view: State, seat: int, luck: Luck) -> Decisions:
    """Pays for needs before comforts, and for comforts before investments."""
    plan = Plan(view)
    council.build(plan)
    home.buy_food(plan)
    home.see_the_doctor(plan)
    home.buy_a_first_net(plan)
    home.consider_a_child(plan)
    home.plan_the_days(plan)
    outlook = Outlook(plan)
    trade.choose_the_crop(plan, outlook)
    home.buy_comforts(plan)
    trade.invest(plan, outlook)
    income = labour.share_out_the_hours(plan, outlook)
    council.set_the_tax(plan, income)
    return plan.decisions()
