"""A table's turn, and what each seat sees of it. All of a table's matches end together."""

from collections.abc import Mapping, Sequence

from engine.contract import State
from engine.dilemma.matches import goes_on
from engine.dilemma.moves import C, D, Move, carry_out
from engine.dilemma.pairs.variables import HiddenFromPlayers, Partner, Side, Variables
from engine.dilemma.rules import LEVEL_WITHIN, WORDS, all_moves, is_over, played_match, shuffle
from engine.dilemma.scoring import Payoffs, score
from engine.dilemma.variables import Coefficients
from engine.luck import Luck


def partner_of(seat: int, match: int, circle: Sequence[int]) -> int:
    """The circle method: everyone meets everyone else before any two meet again. Matches count from 0."""
    place, last = circle.index(seat), len(circle) - 1
    if place == last:
        return circle[match % last]
    opposite = (2 * match - place) % last
    return circle[last if opposite == place else opposite]


def start(state: State, luck: Luck) -> State:
    v = Variables.load(state["variables"])
    v.circle = shuffle(range(v.seats), luck)
    v.sides = [Side(moves=[""], meant=[""]) for _seat in v.circle]
    return {**state, "variables": vars(v)}


def play_turn(state: State, chosen: Mapping[int, Move], luck: Luck) -> State:
    if not state["variables"]["sides"]:
        state = start(state, luck)
    v, c = Variables.load(state["variables"]), Coefficients.load(state["coefficients"])
    v.turns_played += 1
    v.match_ended = not goes_on(len(v.sides[0]["moves"][-1]) + 1, c.turns, c.continuation, luck)
    v.matches_played += v.match_ended
    next_match = [""] if v.match_ended and v.matches_played < v.match_count else []

    def extended(matches: list[str], move: Move) -> list[str]:
        return [*matches[:-1], matches[-1] + move, *next_match]

    v.sides = [
        Side(
            moves=extended(side["moves"], carry_out(chosen[seat], c.noise, luck, side=seat)),
            meant=extended(side["meant"], chosen[seat]),
        )
        for seat, side in enumerate(v.sides)
    ]
    return {**state, "variables": vars(v)}


def stop(state: State) -> State:
    """The match in progress becomes the last. One that has had no turn is dropped, unless it is the first."""
    v = Variables.load(state["variables"])
    begun = max(1, v.matches_played + (v.turns_played > 0 and not v.match_ended))
    v.sides = [Side(moves=side["moves"][:begun], meant=side["meant"][:begun]) for side in v.sides]
    v.match_count, v.matches_played, v.ended_early = begun, begun, True
    return {**state, "variables": vars(v)}


def view(state: State, seat: int) -> State:
    """The seat's matches, as the game with one seat holds them. A view has no `sides`, so its own view is itself."""
    if not state["variables"].get("sides"):
        return state
    v, payoffs = Variables.load(state["variables"]), Payoffs.among(state["coefficients"])
    own = v.sides[seat]
    met = [partner_of(seat, match, v.circle) for match in range(len(own["moves"]))]
    v.matches = [
        played_match(own["moves"][match], v.sides[other]["moves"][match], own["meant"][match], payoffs)
        for match, other in enumerate(met)
    ]
    (mine, theirs), meant = all_moves(v.matches), "".join(own["meant"])
    v.points, v.their_points = float(score(mine, theirs, payoffs)), float(score(theirs, mine, payoffs))
    if mine:
        _tell_last_turn(v, Move(meant[-1]), Move(mine[-1]), Move(theirs[-1]), payoffs)
    if is_over(state):
        v.partners = [Partner(seat=other, meant=v.sides[other]["meant"][match]) for match, other in enumerate(met)]
        they_meant = "".join(partner["meant"] for partner in v.partners)
        v.all_cooperate_points, v.all_defect_points = (
            float(score(_always(move, meant, mine), _always(move, they_meant, theirs), payoffs)) for move in (C, D)
        )
    return {
        **state,
        "variables": {name: one for name, one in vars(v).items() if name not in HiddenFromPlayers.defaults},
    }


def ending(state: State, seat: int) -> str | None:
    if not is_over(state):
        return None
    v = Variables.load(view(state, seat)["variables"])
    if not v.turns_played:
        return "unplayed"
    further = abs(v.points - v.all_cooperate_points) - abs(v.points - v.all_defect_points)
    return "distrust" if further > LEVEL_WITHIN else "trust" if further < -LEVEL_WITHIN else "halfway"


def last_turn(state: State) -> list[tuple[Move, Move]]:
    """Each seat's move and its partner's, as they came out. Empty before the first turn."""
    v = Variables.load(state["variables"])
    if not (v.turns_played and v.sides):
        return []
    match = v.matches_played - 1 if v.match_ended or v.ended_early else v.matches_played
    moves = [Move(side["moves"][match][-1]) for side in v.sides]
    return [(move, moves[partner_of(seat, match, v.circle)]) for seat, move in enumerate(moves)]


def _tell_last_turn(v: Variables, meant: Move, mine: Move, theirs: Move, payoffs: Payoffs) -> None:
    v.move = "cooperate" if meant is C else "defect"
    v.my_move, v.their_move, v.slipped = WORDS[mine], WORDS[theirs], mine is not meant
    v.payoff, v.their_payoff = float(payoffs.pay(mine, theirs)), float(payoffs.pay(theirs, mine))


def _always(move: Move, meant: str, came_out: str) -> list[Move]:
    """How always choosing this move would have come out, with the same turns flipped."""
    return [move if chosen == played else move.opposite for chosen, played in zip(meant, came_out, strict=True)]
