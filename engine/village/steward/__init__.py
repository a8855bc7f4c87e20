"""A careful player, made of rules of thumb whose numbers are its genes.

With the default genes it lives off the lake without emptying it, and taxes what it can spare until the village has a
road. Then it borrows for fertilized cotton and the business, builds the other projects, and raises as many children as
it can keep.
"""

from pathlib import Path

from engine.contract import Decisions, State
from engine.genes import Gene, Genes, Genome, shipped_genes
from engine.luck import Luck
from engine.records import declare
from engine.village.steward import council, home, labour, trade
from engine.village.steward.habits import Habits
from engine.village.steward.outlook import Outlook
from engine.village.steward.plan import Plan


class Steward:
    """A bot. Genes that are left out take their defaults."""

    def __init__(self, genes: Genes) -> None:
        self.habits = Habits(**genes)

    def __call__(self, view: State, seat: int, luck: Luck) -> Decisions:
        return self.plan(view).decisions()

    def plan(self, view: State) -> Plan:
        """Pays for needs before comforts, and for comforts before investments."""
        plan = Plan(view, self.habits)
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
        return plan


GENOME = Genome(
    "steward",
    "Runs the family and the village by rules of thumb.",
    [
        Gene(one.name, one.minimum or 0, one.maximum or 0, one.default, one.description, one.unit, one.type == "int")
        for one in declare(Habits)
    ],
    Steward,
)

steward = Steward(GENOME.defaults())
novice = Steward(
    {
        "savings": 0.4,
        "doctor_below": 70,
        "largest_family": 4,
        "crops_on_credit": 1.5,
        "return_wanted": 30,
        "projects_wanted": 4,
    }
)
"""Has the right ideas and too little in reserve, like a middling student."""
champion = Steward(shipped_genes(Path(__file__).parent.parent / "champions" / "champion.json"))
