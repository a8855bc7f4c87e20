"""The report of an evolution."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.contract import Bot
from engine.genes import Genes
from engine.lab.champions import Champion
from engine.lab.contest import Contest, Outcome
from engine.lab.fitness import Merit
from engine.lab.histories import draw_evolution
from engine.lab.lineage import Lineage
from engine.lab.players import Player
from engine.lab.recipe import Recipe
from engine.lab.report import Report, Sheet
from engine.lab.setup import Setup
from engine.lab.statistics import Moments, wilson
from engine.lab.summary import INTERVAL
from engine.text import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Evolution(Report):
    """Can be reported as soon as one generation has been played."""

    def __init__(self, setup: Setup, contest: Contest, recipe: Recipe, lineage: Lineage, command: str) -> None:
        self.setup, self.contest, self.recipe, self.lineage, self.command = setup, contest, recipe, lineage, command
        self.finalists: list[Merit] = []
        self.judgement: list[dict[str, Any]] = []
        self.judged_against: list[str] = []

    @property
    def genes(self) -> Genes:
        """The champion's. If the run stopped before the play-off ended, those of the last generation's best."""
        return self.finalists[0].genes if self.finalists else self.lineage.ranked[0]

    @property
    def champion(self) -> Player:
        """For `simulate`, `tournament` or another evolution's opponents."""
        bot: Bot = self.contest.genome.bot(self.genes)
        return Player("evolved", bot)

    def judge(self, outcomes: Mapping[str, Sequence[Outcome]], field: Sequence[Player]) -> None:
        self.judged_against = [player.name for player in field]
        for name, own in outcomes.items():
            hoped_for, scores = sum(one.hoped_for for one in own), np.array([one.score for one in own], float)
            moments = Moments.of(scores)
            self.judgement.append(
                {
                    "bot": name,
                    "games": len(own),
                    "hoped_for": hoped_for / len(own),
                    "interval": list(wilson(hoped_for, len(own))),
                    "score": moments.mean,
                    "score_interval": moments.interval and list(moments.interval),
                    "median_score": float(np.median(scores)),
                }
            )

    def champion_json(self) -> dict[str, Any]:
        saved = Champion(self.contest.genome, self.genes).as_json(self.setup.kit.engine, self.command, self.setup.seed)
        return saved if self.finalists else saved | {"interrupted_after_generation": len(self.lineage.history)}

    def heading(self) -> str:
        recipe, count = self.recipe, len(self.lineage.history)
        return (
            f"{self.setup.title}: {counted(count, 'generation')} of {recipe.population:,} "
            f"{self.contest.genome.name} bots, {counted(recipe.games, 'game')} each. "
            f"Seed {self.setup.seed}."
        )

    def as_json(self) -> dict[str, Any]:
        return self.setup.as_json() | {
            "recipe": self.recipe._asdict(),
            "champion": self.champion_json(),
            "judged_against": self.judged_against,
            "judgement": self.judgement,
            "finalists": [merit._asdict() for merit in self.finalists],
            "generations": self.lineage.history,
        }

    def tables(self) -> list[Sheet]:
        hoped, history = self.setup.kit.engine.hoped_for.capitalize(), self.lineage.history
        genes = Sheet(
            "Genes of the champion" if self.finalists else "Genes of the best so far",
            ("Gene", "Value", "Default", "Least", "Most", "Unit"),
            [(g.name, self.genes[g.name], g.default, g.low, g.high, g.unit) for g in self.contest.genome.genes],
            ("", *[",g"] * 4),
            f"To repeat: {self.command}",
        )
        generations = Sheet(
            "Generations",
            ("Generation", f"Fittest: {hoped}", "Fittest: score", f"Pool: {hoped}", "Pool: score"),
            [
                (row["generation"], *(row[part][who] for who in ("best", "mean") for part in ("hoped_for", "score")))
                for row in history
            ],
            ("", ".1%", "", ".1%"),
            "Each generation has luck of its own, and the fittest was partly the luckiest.",
        )
        judgement = Sheet(
            "On fresh luck",
            ("Bot", "Games", hoped, *INTERVAL, "Mean score", "Median score"),
            [
                (r["bot"], r["games"], r["hoped_for"], *r["interval"], r["score"], r["median_score"])
                for r in self.judgement
            ],
            ("", "", *[".1%"] * 3),
            f"Against: {', '.join(self.judged_against)}." if self.judged_against else "",
        )
        return [generations, genes, *([judgement] if self.judgement else [])]

    def figure(self) -> "Figure":
        hoped, history = self.setup.kit.engine.hoped_for, self.lineage.history
        measures = {"fitness": "Fitness: TrueSkill within the generation"} if self.recipe.fitness == "trueskill" else {}
        if self.recipe.result == "ending":
            measures["hoped_for"] = f"Share of games “{hoped}”"
        measures["score"] = "Mean score"
        return draw_evolution(self.heading(), history, measures, self.contest.genome.genes, self.genes)
