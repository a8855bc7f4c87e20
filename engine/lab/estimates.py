"""One treatment's results: each measure's mean, and its difference from the first treatment's on the same luck."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from engine.lab.design import Design, Treatment
from engine.lab.errors import LabError
from engine.lab.statistics import Interval, Means, Moments, paired_interval, wilson
from engine.lab.summary import Summary
from engine.lab.tally import Tally
from engine.text import quoted


class Estimate(NamedTuple):
    games: int = 0
    """Those that have a value; for a difference, those that have one under both treatments."""
    mean: float | None = None
    interval: Interval | None = None

    @classmethod
    def of(cls, moments: Moments) -> "Estimate":
        return cls(moments.count, moments.mean, moments.interval) if moments.count else cls()

    def numbers(self, scale: int = 1) -> list[float | None]:
        """The mean and the two ends of its interval."""
        return [None if one is None else one * scale for one in (self.mean, *(self.interval or (None, None)))]

    def as_json(self) -> dict[str, Any]:
        return {"games": self.games, "mean": self.mean, "interval": list(self.interval) if self.interval else None}


class TreatmentResult(Summary):
    """It is also the usual report of its own games."""

    def __init__(self, design: Design, treatment: Treatment) -> None:
        super().__init__(Tally(treatment.plan.kit.engine.endings))
        self.design, self.values, self.cells = design, dict(treatment.values), treatment.cells()
        self._means: defaultdict[str, Means] = defaultdict(_no_means)

    def add(self, result: Mapping[str, Any]) -> None:
        self.tally.merge(Tally.from_json(result["tally"]))
        for name, cells in result["means"].items():
            self._means[name].merge(Means(cells))

    def heading(self) -> str:
        return ", ".join(f"{name}={cell}" for name, cell in zip(self.values, self.cells, strict=True))

    def estimate(self, measure: str | None = None) -> Estimate:
        """Of the outcome, or of another measure: an ending's fraction, `turns`, `score` or a series' last value."""
        moments = self._means["measures"].at(at := self._position(measure))
        if self.design.measures[at].kind != "ending" or not moments.count:
            return Estimate.of(moments)
        count = self.tally.outcomes[self.design.measures[at].name].count
        return Estimate(self.games, count / self.games, wilson(count, self.games))

    def difference(self, measure: str | None = None) -> Estimate:
        """This treatment's less the first's, game by game. The first has none."""
        gaps = self._means["differences"].at(at := self._position(measure))
        if self.design.measures[at].kind != "ending" or not gaps.count:
            return Estimate.of(gaps)
        # Each gap is 1, 0 or −1, so their sum and the sum of their squares count the games of each kind.
        lead, unlike = round(gaps.mean * gaps.count), round(gaps.squares + gaps.count * gaps.mean**2)
        interval = paired_interval((unlike + lead) // 2, (unlike - lead) // 2, gaps.count)
        return Estimate(gaps.count, lead / gaps.count, interval)

    def by_round(self, series: str) -> dict[int, tuple[Estimate, Estimate]]:
        """For each round in which the series has a value: its mean, and its difference."""
        if series not in self.design.series:
            raise LabError(f"{quoted(series)} was not recorded.")
        column, means, gaps = self.design.series.index(series), self._means["rounds"], self._means["round_differences"]
        return {
            at + 1: (Estimate.of(moments), Estimate.of(gaps.at(at, column)))
            for at in range(len(means.cells))
            if (moments := means.at(at, column)).count
        }

    def measured(self) -> dict[str, Any]:
        def both(estimate: Estimate, difference: Estimate) -> dict[str, Any]:
            return estimate.as_json() | {"difference": difference.as_json() if difference.games else None}

        return {
            "measures": {
                one.key: both(self.estimate(one.key), self.difference(one.key)) for one in self.design.measures
            },
            "rounds": {
                name: [{"round": number} | both(*pair) for number, pair in self.by_round(name).items()]
                for name in self.design.series
            },
        }

    def as_json(self) -> dict[str, Any]:
        return {"values": self.values} | super().as_json() | self.measured()

    def _position(self, measure: str | None) -> int:
        keys = [one.key for one in self.design.measures]
        if measure is not None and measure not in keys:
            raise LabError(f"{quoted(measure)} was not measured. These were: {', '.join(keys)}.")
        return keys.index(measure or keys[0])


def _no_means() -> Means:
    return Means([])
