"""Risk's players that have genes."""

from functools import partial
from pathlib import Path

from engine.genes import Genome, shipped_genes
from engine.risk.genetic import linear, strategist
from engine.risk.genetic.player import GeneticPlayer

STRATEGIST = Genome(
    "strategist",
    "Prices every territory, knows the exact odds, plans several conquests ahead and watches the leading rival.",
    strategist.GENES,
    partial(GeneticPlayer, "strategist"),
)
LINEAR = Genome(
    "linear",
    "Ranks each possible move by a weighted sum of its features, and takes the best if it beats a threshold.",
    linear.GENES,
    partial(GeneticPlayer, "linear"),
)

_CHAMPIONS = Path(__file__).parents[1] / "champions"
EVOLVED = {
    "linear": LINEAR.bot(shipped_genes(_CHAMPIONS / "linear.json")),
    "champion": STRATEGIST.bot(shipped_genes(_CHAMPIONS / "champion.json")),
}
