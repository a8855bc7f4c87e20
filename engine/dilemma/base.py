"""What the dilemma's engines share: each seat sees a series of matches."""

from collections.abc import Mapping, Sequence

from engine.contract import Decisions, Engine, State
from engine.dilemma import rules, series
from engine.dilemma.scoring import tally
from engine.dilemma.variables import HIDDEN, Coefficients, Decision
from engine.faults import Faults
from engine.records import declare
from engine.series import Mark
from engine.text import gettext as _
from engine.text import gettext_noop
from engine.variables import Variable


class SeriesOfMatches(Engine):
    round_name = gettext_noop("Turn")
    rounds_name = gettext_noop("turns")

    coefficients = declare(Coefficients)
    decisions = ("move",)

    score_labels = series.SCORE_LABELS
    derived: Sequence[Variable] = series.DERIVED
    presets = series.PRESETS
    mark_kinds = series.MARK_KINDS
    setbacks_name = gettext_noop("Costly turns")
    ladder = ("cooperator", "random", "tit-for-tat")
    not_graphed: Sequence[str] = ("shuffled", "match_count", *HIDDEN)
    """Settings, and what is seen only at the end: neither makes a line."""

    def check_start(self, state: State, faults: Faults) -> None:
        defaults = self.default_state()["variables"]
        for name in self.transient:
            if name not in self.decisions and state["variables"][name] != defaults[name]:
                faults.add(f"variables.{name}", _("This is filled in during play. Leave it at its default."))

    def settle(self, state: State, seat: int, given: Decisions, faults: Faults) -> Decisions:
        return Decision.defaults | given

    def score_parts(self, view: State, seat: int) -> Mapping[str, float]:
        return series.score_parts(view)

    def rounds(self, view: State) -> int:
        return int(view["variables"]["turns_played"])

    def length(self, view: State) -> int | None:
        if view["coefficients"]["continuation"]:
            return None
        return int(view["coefficients"]["turns"] * view["variables"]["match_count"]) or None

    def series(self, view: State) -> dict[str, float]:
        left_out = (*self.not_graphed, *(() if self.rounds(view) else ("payoff", "their_payoff")))
        return {name: value for name, value in super().series(view).items() if name not in left_out}

    def derived_series(self, view: State) -> Mapping[str, float]:
        return series.derived_series(view)

    def marks(self, view: State) -> Sequence[Mark]:
        return series.marks(view)

    def setbacks(self, view: State) -> Mapping[str, int]:
        _cooperated, betrayals, _betraying, deadlocks = tally(*rules.all_moves(view["variables"]["matches"]))
        return series.setbacks(betrayals, deadlocks)
