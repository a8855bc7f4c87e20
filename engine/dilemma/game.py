"""The dilemma as an engine with one seat."""

from pathlib import Path

from engine.contract import Decisions, State
from engine.dilemma import rules
from engine.dilemma.base import SeriesOfMatches
from engine.dilemma.bots import BOTS
from engine.dilemma.duel import duel
from engine.dilemma.equations import EQUATIONS
from engine.dilemma.genome import CHAMPION, MEMORY_ONE, STATE_MACHINE
from engine.dilemma.pairs import Pairs
from engine.dilemma.pairs.variables import TABLE_SIZES
from engine.dilemma.scenarios import SCENARIOS
from engine.dilemma.variables import HIDDEN, TRANSIENT, Variables
from engine.luck import Luck
from engine.records import declare
from engine.text import gettext_noop


class Dilemma(SeriesOfMatches):
    key = "dilemma"
    version = 1
    holds_bare_key = True
    title = gettext_noop("The prisoner’s dilemma")
    turn_is_round = True

    variables = declare(Variables)
    transient = TRANSIENT
    equations = EQUATIONS

    endings = {
        "ahead": gettext_noop("Ahead of tit for tat"),
        "level": gettext_noop("Level with tit for tat"),
        "behind": gettext_noop("Behind tit for tat"),
    }
    bots = BOTS | {"champion": CHAMPION}
    # Most of them answer a defection. In a field where few do, even `random` outscores tit for tat.
    house_bots = (
        *("tit-for-tat", "generous-tit-for-tat", "hard-tit-for-tat", "tit-for-two-tats", "two-tits-for-tat"),
        *("grudger", "soft-grudger", "go-by-majority", "win-stay-lose-shift"),
        *("joss", "prober", "cooperator", "defector", "random"),
    )
    genomes = (MEMORY_ONE, STATE_MACHINE)
    duel = staticmethod(duel)
    kit = "engine.dilemma.kit:DilemmaKit"
    scenarios = SCENARIOS
    events_file = Path(__file__).with_name("events.csv")

    def start(self, state: State, luck: Luck) -> State:
        return rules.start(state, luck)

    def step(self, state: State, seat: int, decisions: Decisions, luck: Luck) -> State:
        return rules.play_turn(state, rules.MOVES[decisions["move"]], luck)

    def view(self, state: State, seat: int) -> State:
        if rules.is_over(state):
            return state
        return {**state, "variables": {name: value for name, value in state["variables"].items() if name not in HIDDEN}}

    def ending(self, state: State, seat: int) -> str | None:
        return rules.ending(state)

    def together(self, start: State) -> tuple[str, State]:
        """Classmates take the opponents' places: as many matches, on the same terms, each with a new partner."""
        default, matches = Pairs().default_state(), len(start["variables"]["opponents"])
        seats = next((size for size in TABLE_SIZES if size > matches), TABLE_SIZES[-1])
        return f"{Pairs.key}@{Pairs.version}", {
            "variables": default["variables"] | {"seats": seats, "match_count": matches},
            "coefficients": {
                name: start["coefficients"].get(name, usual) for name, usual in default["coefficients"].items()
            },
        }

    def bots_meet(self, start: State) -> bool:
        return True

    def games_a_second(self, start: State) -> float:
        return 20_000_000 / (rules.mean_match(start) + 20) / len(start["variables"]["opponents"])

    def recorded_games_a_second(self, start: State) -> float:
        return min(100, 4000 / rules.mean_match(start) / len(start["variables"]["opponents"]))
