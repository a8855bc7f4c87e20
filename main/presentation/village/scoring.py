"""Version 2's score: well-being for the player, and the points earned so far for ranks."""

from collections.abc import Mapping
from typing import cast

from engine.contract import Result, State
from engine.text import gettext_noop
from engine.village.v2.score import most_points
from engine.village.v2.season import read
from engine.village.v2.series import SCORE_LABELS
from main.presentation.scoring import Scoring
from main.web.rounding import round_to_total

_LEFT_BEHIND = ("net_worth", "lake", "forest")


class Wellbeing(Scoring):
    full_score = 100
    pace = "wellbeing"
    pace_label = gettext_noop("well-being %(points)s")
    needs = (pace, *(f"wellbeing_{part}" for part in SCORE_LABELS))
    caption = gettext_noop("Well-being, in points")
    closing_label = gettext_noop("and %(points)s for the net worth, lake and forest that the family leaves")
    note_under_way = gettext_noop(
        "While a game goes on, well-being is the score that it would end with at this pace. "
        "Ranks and grades count only the points earned so far, so stopping early never pays."
    )
    note_for_ranks = gettext_noop(
        "An unfinished game has only the points earned so far, which is less than the well-being that its player sees. "
        "Seasons not played count as zero."
    )

    def shown(self, result: Result, series: Mapping[str, float]) -> Result:
        """In tenths of a point that add up."""
        if self.pace not in series:
            return result
        total = round(round(series[self.pace], 1) * 10)
        tenths = round_to_total([10 * series[f"wellbeing_{part}"] for part in SCORE_LABELS], total)
        return Result(total / 10, {part: n / 10 for part, n in zip(SCORE_LABELS, tenths, strict=True)}, result.ending)

    def most(self, view: State) -> Mapping[str, float]:
        return {part: most for part, most in cast(dict[str, float], most_points(read(view)[1])).items() if most}

    def widest_gap(self, result: Result, most: Mapping[str, float]) -> tuple[str, float]:
        """The part that is furthest below its most, and by how much."""
        return max(((part, most[part] - result.parts[part]) for part in most), key=lambda gap: gap[1])

    def closing_points(self, score: float, series: Mapping[str, float]) -> float:
        is_final = series.get(self.pace) == score
        return sum(series[f"wellbeing_{part}"] for part in _LEFT_BEHIND) if is_final else 0
