"""Each player keeps their tokens or puts them in a pot, which is multiplied and shared equally."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from engine.contract import Decisions, Scenario, State
from engine.faults import Faults
from engine.luck import Luck
from engine.records import Record, Spec, declare
from engine.simultaneous import Simultaneous
from engine.units import countable
from engine.variables import Variable

countable("token", "tokens")
Tokens = Annotated[int, Spec(unit="tokens", minimum=0)]
Earnings = Annotated[float, Spec(unit="tokens", minimum=0)]


class Game(Record):
    contribution: Annotated[Tokens, Spec(label="Your contribution"), "You keep the rest of your tokens."] = 0
    pot: Annotated[Tokens, Spec(label="Put in the last pot")] = 0
    share: Annotated[Earnings, Spec(label="Each player’s share of it")] = 0.0
    earnings: Annotated[Earnings, Spec(label="Your earnings")] = 0.0
    contributions: Annotated[list[Tokens], Spec(label="Last gave")] = []
    totals: Annotated[list[Earnings], Spec(label="Earned in all"), "Secret until the end."] = []
    rounds_done: Annotated[int, Spec(minimum=0)] = 0
    was_public: Annotated[bool, Spec(label="The last round was public")] = False
    is_over: Annotated[bool, Spec(label="The game is over")] = False


class Rules(Record):
    players: Annotated[int, Spec(unit="players", minimum=2, maximum=8)] = 4
    rounds: Annotated[int, Spec(minimum=1, maximum=100)] = 10
    endowment: Annotated[Tokens, Spec(minimum=1, maximum=1000), "What each player gets in each round."] = 20
    multiplier: Annotated[float, Spec(minimum=1, maximum=10), "The pot is multiplied by this."] = 1.6
    is_public: Annotated[bool, Spec(label="Contributions are public"), "Players see what each other gave."] = False


def at_random(view: State, seat: int, luck: Luck) -> Decisions:
    return {"contribution": luck.draw("contribution", view["coefficients"]["endowment"])}


def generous(view: State, seat: int, luck: Luck) -> Decisions:
    return {"contribution": view["coefficients"]["endowment"]}


def selfish(view: State, seat: int, luck: Luck) -> Decisions:
    return {"contribution": 0}


def conditional(view: State, seat: int, luck: Luck) -> Decisions:
    """Gives half at first, and then what the others gave on average."""
    game, rules = Game.load(view["variables"]), Rules.load(view["coefficients"])
    average = (game.pot - game.contribution) // (rules.players - 1)
    return {"contribution": average if game.rounds_done else rules.endowment // 2}


class PublicGoods(Simultaneous):
    key, version, title = "public_goods", 1, "Public goods"
    variables, coefficients = declare(Game), declare(Rules)
    decisions = ("contribution",)
    transient = tuple(Game.defaults)
    endings = {"gained": "You earned more than if nobody had given", "no_gain": "You gained nothing from the pot"}
    bots = {"random": at_random, "generous": generous, "selfish": selfish, "conditional": conditional}
    ladder = ("generous", "conditional", "selfish")
    scenarios = (
        Scenario(
            "default",
            "The common pot",
            "Each round you get 20 tokens. Keep them, or put some in the pot. The pot is multiplied, and then shared "
            "equally among all the players, whatever they gave. Earn as much as you can.",
        ),
    )
    events_file = Path(__file__).with_name("events.csv")

    seat_variables = ("contributions", "totals")
    switches = ("is_public", "multiplier")
    table_figures = (Variable("average", "float", "Average contribution", unit="tokens", minimum=0),)
    conduct = Variable("contribution", "int", "Given in a round", unit="tokens")
    conduct = Variable("contribution", "int", "Contribution", unit="tokens")
    extremes = {"generous": "All give everything", "selfish": "Nobody gives"}

    def table_sizes(self, start: State) -> range:
        return range(2, 9)

    def seated(self, start: State, seats: int) -> State:
        return start | {"coefficients": start["coefficients"] | {"players": seats}}

    def seats(self, state: State) -> int:
        return Rules.load(state["coefficients"]).players

    def start(self, state: State, luck: Luck) -> State:
        return state | {"variables": state["variables"] | vars(Game(totals=[0.0] * self.seats(state)))}

    def settle(self, state: State, seat: int, given: Decisions, faults: Faults) -> Decisions:
        contribution, endowment = given.get("contribution", 0), state["coefficients"]["endowment"]
        if contribution > endowment:
            faults.add("contribution", f"You can give at most {endowment}.")
        return {"contribution": contribution}

    def joint_step(self, state: State, moves: Mapping[int, Decisions], luck: Luck) -> State:
        game, rules = Game.load(state["variables"]), Rules.load(state["coefficients"])
        game.contributions = [move["contribution"] for move in moves.values()]
        game.pot = sum(game.contributions)
        game.share = round(game.pot * rules.multiplier / rules.players, 2)
        kept = [rules.endowment - given for given in game.contributions]
        game.totals = [round(total + own + game.share, 2) for total, own in zip(game.totals, kept, strict=True)]
        game.rounds_done += 1
        game.was_public, game.is_over = rules.is_public, game.rounds_done == rules.rounds
        return state | {"variables": vars(game)}

    def seat_view(self, state: State, seat: int) -> State:
        game = Game.load(state["variables"])
        if game.totals:  # A view's own view has none.
            game.earnings = game.totals[seat]
            game.contribution = game.contributions[seat] if game.contributions else 0
        if not game.is_over:
            game.totals, game.contributions = [], game.contributions if game.was_public else []
        return state | {"variables": vars(game)}

    def stopped(self, state: State) -> State:
        return state | {"variables": state["variables"] | {"is_over": True}}

    def table_series(self, state: State) -> dict[str, float]:
        game = Game.load(state["variables"])
        return {"average": game.pot / self.seats(state)} if game.rounds_done else {}

    def ending(self, state: State, seat: int) -> str | None:
        game, rules = Game.load(state["variables"]), Rules.load(state["coefficients"])
        if not game.is_over:
            return None
        return "gained" if game.totals[seat] > rules.endowment * game.rounds_done else "no_gain"

    def score_parts(self, view: State, seat: int) -> dict[str, float]:
        return {"earnings": view["variables"]["earnings"]}

    def rounds(self, view: State) -> int:
        return Game.load(view["variables"]).rounds_done

    def length(self, view: State) -> int:
        return Rules.load(view["coefficients"]).rounds
