"""Two bots on the same luck, game by game."""

from dataclasses import dataclass, field
from typing import Any, Self

from engine.lab.kit import Batch
from engine.lab.report import Cell, Sheet
from engine.lab.statistics import Moments, paired_interval
from engine.lab.summary import INTERVAL
from engine.lab.tally import Tally


@dataclass
class Differences:
    """The first bot's results less the second's."""

    only_first: int = 0
    """Games in which the first alone came to the hoped-for ending."""
    only_second: int = 0
    turns: Moments = field(default_factory=Moments)
    score: Moments = field(default_factory=Moments)

    @classmethod
    def of(cls, first: Batch, second: Batch) -> Self:
        hoped, rival_hoped = first.endings[:, 0] == 0, second.endings[:, 0] == 0
        return cls(
            int((hoped & ~rival_hoped).sum()),
            int((rival_hoped & ~hoped).sum()),
            Moments.of(first.rounds - second.rounds),
            Moments.of(first.scores[:, 0] - second.scores[:, 0]),
        )

    def merge(self, other: "Differences") -> None:
        self.only_first += other.only_first
        self.only_second += other.only_second
        self.turns.merge(other.turns)
        self.score.merge(other.score)

    @property
    def fraction(self) -> float:
        return (self.only_first - self.only_second) / (self.turns.count or 1)

    def as_json(self) -> dict[str, Any]:
        return {
            "fraction": self.fraction,
            "interval": list(paired_interval(self.only_first, self.only_second, self.turns.count)),
            "only_bot": self.only_first,
            "only_against": self.only_second,
            "turns": self.turns.as_json(),
            "score": self.score.as_json(),
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        turns, score = Moments.from_json(saved["turns"]), Moments.from_json(saved["score"])
        return cls(saved["only_bot"], saved["only_against"], turns, score)

    def table(self, names: list[str], first: Tally, second: Tally) -> Sheet:
        hoped, ours, theirs = first.hoped_for, first.overall(), second.overall()
        interval = paired_interval(self.only_first, self.only_second, self.turns.count)
        fractions = (first.fraction(hoped), second.fraction(hoped), self.fraction, *interval)
        rows: list[tuple[Cell, ...]] = [(f"{hoped} (%)", *(100 * fraction for fraction in fractions))]
        rows += [
            (label, one.moments.mean, other.moments.mean, gap.mean, *(gap.interval or (None, None)))
            for label, one, other, gap in (
                ("mean turns", ours.turns, theirs.turns, self.turns),
                ("mean score", ours.score, theirs.score, self.score),
            )
        ]
        columns = ("Measure", *names, "Difference", *INTERVAL)
        note = "Where an interval includes 0, these games do not tell the bots apart."
        return Sheet("Comparison on the same luck", columns, rows, ("", *["z,.3f"] * 5), note)
