"""Each pump makes a balloon worth a point more, and each balloon bursts at a secret number of pumps."""

from pathlib import Path
from typing import Annotated

from engine.contract import Decisions, Engine, Scenario, State
from engine.faults import Faults
from engine.luck import Luck
from engine.records import Record, Spec, declare
from engine.units import countable

countable("balloon", "balloons")
countable("pump", "pumps")


class Game(Record):
    pumps: Annotated[int, Spec(minimum=1), "How many times to pump the next balloon."] = 1
    limits: Annotated[list[int], "The pump at which each balloon bursts. They are secret until the end."] = []
    balloons_done: Annotated[int, Spec(unit="balloons", minimum=0)] = 0
    bursts: Annotated[int, Spec(unit="balloons", minimum=0)] = 0
    last_limit: Annotated[int, Spec(unit="pumps", minimum=0), "Where the last balloon burst, or would have."] = 0
    earnings: Annotated[int, Spec(unit="points", minimum=0)] = 0


class Rules(Record):
    balloons: Annotated[int, Spec(unit="balloons", minimum=1, maximum=100)] = 10
    strongest: Annotated[int, Spec(unit="pumps", minimum=2, maximum=1000), "Every balloon bursts by this pump."] = 20
    target: Annotated[int, Spec(unit="points", minimum=0), "The earnings that win."] = 45


def at_random(view: State, seat: int, luck: Luck) -> Decisions:
    return {"pumps": 1 + luck.draw("pumps", view["coefficients"]["strongest"] - 1)}


def timid(view: State, seat: int, luck: Luck) -> Decisions:
    return {"pumps": 1}


def halfway(view: State, seat: int, luck: Luck) -> Decisions:
    """The best play on average."""
    return {"pumps": view["coefficients"]["strongest"] // 2}


class Balloons(Engine):
    key, version, title = "balloons", 1, "Balloons"
    round_name, rounds_name, turn_is_round = "Balloon", "balloons", True
    variables, coefficients = declare(Game), declare(Rules)
    decisions = ("pumps",)
    transient = tuple(Game.defaults)
    endings = {"won": "You reached the target", "lost": "You fell short of the target"}
    bots = {"random": at_random, "timid": timid, "halfway": halfway}
    ladder = ("timid", "random", "halfway")
    scenarios = (Scenario("default", "Ten balloons", "Earn 45 points, at one a pump. Each bursts by pump 20."),)
    events_file = Path(__file__).with_name("events.csv")

    def check_start(self, state: State, faults: Faults) -> None:
        if state["variables"].get("balloons_done"):
            faults.add("variables.balloons_done", "Must be 0 at the start.")

    def start(self, state: State, luck: Luck) -> State:
        rules = Rules.load(state["coefficients"])
        limits = [1 + luck.draw(f"limit#{index}", rules.strongest - 1) for index in range(rules.balloons)]
        return {**state, "variables": state["variables"] | {"limits": limits}}

    def settle(self, state: State, seat: int, given: Decisions, faults: Faults) -> Decisions:
        pumps, strongest = given.get("pumps", 1), state["coefficients"]["strongest"]
        if pumps > strongest:
            faults.add("pumps", f"No balloon takes more than {strongest} pumps.")
        return {"pumps": pumps}

    def step(self, state: State, seat: int, decisions: Decisions, luck: Luck) -> State:
        game = Game.load(state["variables"] | decisions)
        game.last_limit = game.limits[game.balloons_done]
        if game.pumps < game.last_limit:
            game.earnings += game.pumps
        else:
            game.bursts += 1
        game.balloons_done += 1
        return {**state, "variables": vars(game)}

    def view(self, state: State, seat: int) -> State:
        if self.ending(state, seat):
            return state
        return {**state, "variables": {name: value for name, value in state["variables"].items() if name != "limits"}}

    def ending(self, state: State, seat: int) -> str | None:
        game, rules = Game.load(state["variables"]), Rules.load(state["coefficients"])
        if game.balloons_done < rules.balloons:
            return None
        return "won" if game.earnings >= rules.target else "lost"

    def score_parts(self, view: State, seat: int) -> dict[str, float]:
        return {"earnings": view["variables"]["earnings"]}

    def rounds(self, view: State) -> int:
        return Game.load(view["variables"]).balloons_done

    def length(self, view: State) -> int:
        return Rules.load(view["coefficients"]).balloons
