"""A careful player of version 2, made of rules of thumb whose numbers are its genes.

It feeds, schools and doctors the family first, and takes from the lake and the forest only what they can spare. It
judges everything else, inventions too, by how soon it would earn its price.
"""

from pathlib import Path

from engine.contract import Decisions, State
from engine.genes import Gene, Genes, Genome, shipped_genes
from engine.luck import Luck
from engine.records import declare
from engine.village.v2.matters import left_to_family
from engine.village.v2.steward.family_rule import fitted
from engine.village.v2.steward.habits import Habits
from engine.village.v2.steward.plan import Plan
from engine.village.v2.steward.thinking import decide


class Steward:
    """A bot. Genes that are left out take their defaults."""

    def __init__(self, genes: Genes) -> None:
        self.habits = Habits(**genes)

    def __call__(self, view: State, seat: int, luck: Luck) -> Decisions:
        plan = Plan(view, self.habits)
        if not plan.c.left_to_family:
            return decide(plan)
        if "loans" in left_to_family(plan.v, plan.c):
            plan.credit = 0
        return fitted(view, decide(plan))


GENOME = Genome(
    "steward",
    "Runs the family and the village by rules of thumb.",
    [
        Gene(
            one.name,
            one.minimum or 0,
            one.maximum or 0,
            one.default,
            one.description,
            one.unit,
            whole=one.type == "int",
            group=one.category,
        )
        for one in declare(Habits)
    ],
    Steward,
)

steward = Steward(GENOME.defaults())
novice = Steward(
    {
        "doctor_below": 60,
        "school_until": 13,
        "nets_wanted": 50,
        "nets_early": -3,
        "lake_kept": 30,
        "seeds_margin": 5,
        "savings": 0.5,
        "dearest_purchase": 0.5,
        "credit_for_supplies": 0,
        "credit_for_equipment": 0,
        "return_wanted": 20,
        "highest_tax": 10,
        "tax_while_saving": 10,
    }
)
"""Like a middling student: fertilizes, buys one net late and no oxen, overfishes a little and ends school early."""
champion = Steward(shipped_genes(Path(__file__).parent.parent / "champions" / "champion.json"))
