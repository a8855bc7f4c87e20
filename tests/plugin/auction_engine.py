"""An engine from outside the project, found through its entry point: two seats, a secret, and no templates."""

from typing import Annotated, Literal, TypedDict

from engine.contract import Engine, Scenario
from engine.records import Record, Spec, declare

Coins = Annotated[int, Spec(unit="coins", minimum=0)]


class Note(TypedDict):
    words: Annotated[str, Spec(min_length=1)]
    certainty: Annotated[float, Spec(minimum=0, maximum=1)]


class Variables(Record):
    lots_sold: int = 0
    profits: list[int] = [0, 0]
    worth: Annotated[Coins, "What each lot is worth. It is secret until the end."] = 0
    sealed_bids: list[int] = []
    bid: Annotated[Coins, "The higher bid buys the lot."] = 0
    manner: Literal["calm", "bold"] = "calm"
    smile: bool = False
    notes: list[Note] = []


class Coefficients(Record):
    lots: Annotated[int, Spec(minimum=1)] = 3
    highest_bid: Coins = 900_000


def bid_at_random(view, seat, luck):
    return {"bid": luck.draw("bid", view["coefficients"]["highest_bid"])}


class Auction(Engine):
    key, version, title = "auction", 1, "Sealed bids"
    variables, coefficients = declare(Variables), declare(Coefficients)
    decisions = ("bid", "manner", "smile", "notes")
    endings = {"won": "You won", "lost": "You lost"}
    bots = {"random": bid_at_random}
    ladder = ("random", "random", "random")
    scenarios = (Scenario("default", "Three lots", "Bid against a rival."),)

    def settle(self, state, seat, given, faults):
        if given.get("bid", 0) > state["coefficients"]["highest_bid"]:
            faults.add("bid", "That is more than anyone may bid.")
        return {name: Variables.defaults[name] for name in self.decisions} | given

    def start(self, state, luck):
        return {**state, "variables": state["variables"] | {"worth": 100_000 + luck.draw("worth", 800_000)}}

    def seats(self, state):
        return 2

    def to_move(self, state):
        return (len(state["variables"]["sealed_bids"]),)

    def step(self, state, seat, decisions, luck):
        v = Variables.load(state["variables"])
        v.sealed_bids = [*v.sealed_bids, decisions["bid"]]
        if len(v.sealed_bids) == 2:
            buyer = v.sealed_bids.index(max(v.sealed_bids))
            v.profits = [profit + (v.worth - v.sealed_bids[buyer]) * (i == buyer) for i, profit in enumerate(v.profits)]
            v.lots_sold, v.sealed_bids = v.lots_sold + 1, []
        return {**state, "variables": vars(v)}

    def view(self, state, seat):
        hidden = () if self.ending(state, seat) else ("worth", "profits", "sealed_bids")
        return {**state, "variables": {name: value for name, value in state["variables"].items() if name not in hidden}}

    def ending(self, state, seat):
        v = Variables.load(state["variables"])
        if v.lots_sold < state["coefficients"]["lots"]:
            return None
        return "won" if v.profits[seat] == max(v.profits) else "lost"

    def score_parts(self, view, seat):
        return {"profit": view["variables"].get("profits", [0, 0])[seat]}

    def rounds(self, view):
        return view["variables"]["lots_sold"]


class SecondCoefficients(Coefficients):
    fee: Annotated[Coins, "What each bidder pays to bid for a lot."] = 1000


class AuctionWithFees(Auction):
    """A later version, installed beside the first: it has a new coefficient and another result."""

    version = 2
    coefficients = declare(SecondCoefficients)
    scenarios = (Scenario("default", "Lots with a fee", "Pay to bid against a rival."),)

    def step(self, state, seat, decisions, luck):
        played = super().step(state, seat, decisions, luck)
        profits = [*played["variables"]["profits"]]
        profits[seat] -= state["coefficients"]["fee"]
        return {**played, "variables": played["variables"] | {"profits": profits}}
