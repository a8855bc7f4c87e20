"""Risk's players that have genes."""

from functools import partial

from engine.genes import Genome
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
