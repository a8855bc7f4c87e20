"""The dilemma as an engine with a seat for each player."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from engine.arithmetic import total
from engine.contract import Bot, Decisions, Scenario, State
from engine.dilemma.base import SeriesOfMatches
from engine.dilemma.bots import BOTS
from engine.dilemma.moves import C
from engine.dilemma.pairs import rules
from engine.dilemma.pairs.equations import EQUATIONS
from engine.dilemma.pairs.variables import TABLE_SIZES, TRANSIENT, RevealedAtTheEnd, Table, Variables
from engine.dilemma.rules import MOVES, mean_match
from engine.dilemma.scoring import Payoffs
from engine.luck import Luck
from engine.records import declare
from engine.simultaneous import Simultaneous
from engine.text import gettext_noop
from engine.variables import Variable

STAND_IN = "tit-for-tat"
"""It never defects first, and cannot be exploited for long."""
_SPARRING = ("joss", "suspicious-tit-for-tat", "win-stay-lose-shift", "prober", "cycler-ccd")
"""Between them they both cooperate and defect, which is what tells one kind of player from another."""


def sparring_partner(seat: int) -> str:
    """The strategy in this seat when a student plays alone."""
    return _SPARRING[seat % len(_SPARRING)]


class Pairs(SeriesOfMatches, Simultaneous):
    key = "pairs"
    version = 1
    holds_bare_key = True
    title = gettext_noop("The dilemma in pairs")

    variables = declare(Variables)
    transient = TRANSIENT
    equations = EQUATIONS
    not_graphed = (*Table.defaults, *RevealedAtTheEnd.defaults)

    endings = {
        "trust": gettext_noop("Scored like a table that cooperates"),
        "halfway": gettext_noop("Scored halfway between cooperating and defecting tables"),
        "distrust": gettext_noop("Scored like a table that defects"),
        "unplayed": gettext_noop("Ended before the first turn"),
    }
    bots = BOTS
    switches = ("noise",)
    table_figures = (
        Variable("cooperating", "float", gettext_noop("Players cooperating"), unit="%", minimum=0, maximum=100),
        Variable(
            "pairs_cooperating",
            "float",
            gettext_noop("Pairs in which both cooperate"),
            unit="%",
            minimum=0,
            maximum=100,
        ),
        Variable("mean_payoff", "float", gettext_noop("Average payoff"), unit="points"),
    )
    conduct = Variable("cooperated", "bool", gettext_noop("Chose to cooperate"), category=gettext_noop("Cooperation"))
    derived = (*SeriesOfMatches.derived, conduct)
    extremes = {"cooperator": gettext_noop("All cooperate"), "defector": gettext_noop("All defect")}
    scenarios = (
        Scenario(
            "default",
            "Which strategy are you?",
            "Meet five partners, one after another, and play as you see fit. Then learn which of twenty well-known "
            "strategies you most resembled.",
            {"seats": 6, "match_count": 5},
            {"turns": 5, "continuation": 0.5},
        ),
    )
    events_file = Path(__file__).with_name("events.csv")

    def start(self, state: State, luck: Luck) -> State:
        return rules.start(state, luck)

    def seats(self, state: State) -> int:
        return int(state["variables"]["seats"])

    def joint_step(self, state: State, moves: Mapping[int, Decisions], luck: Luck) -> State:
        return rules.play_turn(state, {seat: MOVES[made["move"]] for seat, made in moves.items()}, luck)

    def seat_view(self, state: State, seat: int) -> State:
        return rules.view(state, seat)

    def opponent(self, state: State, seat: int) -> Bot:
        return self.bots[sparring_partner(seat)]

    def ending(self, state: State, seat: int) -> str | None:
        return rules.ending(state, seat)

    def derived_series(self, view: State) -> Mapping[str, float]:
        chosen = {"cooperated": int(view["variables"]["move"] == "cooperate")} if self.rounds(view) else {}
        return {**super().derived_series(view), **chosen}

    def table_sizes(self, start: State) -> Sequence[int]:
        return TABLE_SIZES

    def seated(self, start: State, seats: int) -> State:
        return start | {"variables": start["variables"] | {"seats": seats}}

    def stand_in(self, state: State, seat: int) -> Bot:
        return self.bots[STAND_IN]

    def stopped(self, state: State) -> State:
        return rules.stop(state)

    def table_series(self, state: State) -> Mapping[str, float]:
        """Of the last turn as it came out. The choices would give away the noise, and a match's number its end."""
        if not (played := rules.last_turn(state)):
            return {}
        payoffs = Payoffs.among(state["coefficients"])
        return {
            "cooperating": 100 * sum(mine is C for mine, _theirs in played) / len(played),
            "pairs_cooperating": 100 * played.count((C, C)) / len(played),
            "mean_payoff": total(payoffs.pay(*moves) for moves in played) / len(played),
        }

    def games_a_second(self, start: State) -> float:
        return 3000 / (mean_match(start) * int(start["variables"]["match_count"]) * self.seats(start))
