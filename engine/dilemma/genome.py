"""Memory-one strategies as genes."""

from pathlib import Path

from engine.dilemma.bots import Player
from engine.dilemma.families import MemoryOne
from engine.genes import Gene, Genome, shipped_genes
from engine.text import gettext_noop

# The defaults are tit for tat.
MEMORY_ONE = Genome(
    "memory-one",
    gettext_noop("Cooperates with a chance that depends only on the last turn."),
    (
        Gene("opening", 0, 1, 1, gettext_noop("The chance of cooperating on the first turn.")),
        Gene("after_cc", 0, 1, 1, gettext_noop("The chance of cooperating after both cooperated.")),
        Gene("after_cd", 0, 1, 0, gettext_noop("The chance of cooperating after only the opponent defected.")),
        Gene("after_dc", 0, 1, 1, gettext_noop("The chance of cooperating after only the opponent cooperated.")),
        Gene("after_dd", 0, 1, 0, gettext_noop("The chance of cooperating after both defected.")),
    ),
    lambda genes: Player(MemoryOne(**genes, description="")),
)
CHAMPION = MEMORY_ONE.bot(shipped_genes(Path(__file__).with_name("champion.json")))
