"""How pages show an engine's score."""

from collections.abc import Mapping

from engine.contract import Result, State


class Scoring:
    """The score as it is ranked. A subclass shows players another figure while their game is under way."""

    pace = ""
    """The series, if any, that holds the final score which a game is heading for. It ends equal to the score."""
    pace_label = ""
    """With `%(points)s`."""
    needs: tuple[str, ...] = ()
    """The series that `shown` and `closing_points` read."""
    caption = ""
    closing_label = ""
    """Says what `closing_points` are for, with `%(points)s`."""
    note_under_way = ""
    """Says how `shown` differs from the score."""
    note_for_ranks = ""
    """Says how an unfinished game counts, beside a list of scores."""
    full_score: float | None = None
    """What scores are out of, if they have a maximum."""

    def shown(self, result: Result, series: Mapping[str, float]) -> Result:
        """What a debrief tells a player, and compares."""
        return result

    def most(self, view: State) -> Mapping[str, float]:
        """The most that each part can be, if there is a limit."""
        return {}

    def closing_points(self, score: float, series: Mapping[str, float]) -> float:
        """The part of a turn's score that is for the whole game, though added in its last turn."""
        return 0
