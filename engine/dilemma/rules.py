"""A series: one player meets unnamed opponents in turn, while tit for tat plays the same matches out of sight."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from engine.contract import State
from engine.dilemma.matches import Match, goes_on, turn
from engine.dilemma.moves import C, D, Move, carry_out, choose, history
from engine.dilemma.scoring import Payoffs, score, tally
from engine.dilemma.strategies import STRATEGIES, tit_for_tat
from engine.dilemma.variables import SURPRISE, Coefficients, PastMove, PlayedMatch, Secret, Variables
from engine.luck import Luck

WORDS: dict[Move, PastMove] = {C: "cooperate", D: "defect"}
MOVES: dict[str, Move] = {word: move for move, word in WORDS.items()}
LEVEL_WITHIN = 1e-6
"""Scores this close differ only by rounding."""
_T = TypeVar("_T")


def line_up(opponents: Sequence[str], shuffled: bool, luck: Luck) -> list[str]:
    """Who is met, in order."""
    unlisted = [name for name in STRATEGIES if name not in opponents]
    names = [
        unlisted.pop(luck.draw(f"surprise#{place}", len(unlisted) - 1)) if name == SURPRISE else name
        for place, name in enumerate(opponents)
    ]
    return shuffle(names, luck) if shuffled else names


def shuffle(things: Iterable[_T], luck: Luck) -> list[_T]:
    order = list(things)
    for place in range(1, len(order)):
        other = luck.draw(f"order#{place}", place)
        order[place], order[other] = order[other], order[place]
    return order


def start(state: State, luck: Luck) -> State:
    v = Variables.load(state["variables"])
    v.secrets = [
        Secret(opponent=name, meant="", turns=0, tit_for_tat_moves="", tit_for_tat_replies="", tit_for_tat_points=0.0)
        for name in line_up(v.opponents, v.shuffled, luck)
    ]
    v.match_count, v.matches = len(v.secrets), [played_match("", "", "", Payoffs())]
    return {**state, "variables": vars(v)}


def play_turn(state: State, move: Move, luck: Luck) -> State:
    if not state["variables"]["secrets"]:
        state = start(state, luck)
    v, c = Variables.load(state["variables"]), Coefficients.load(state["coefficients"])
    payoffs = Payoffs.among(state["coefficients"])
    match, secret = v.matches[-1], v.secrets[v.matches_played]

    reply = choose(STRATEGIES[secret["opponent"]], history(match["theirs"]), history(match["mine"]), luck, side=1)
    mine, theirs = carry_out(move, c.noise, luck, side=0), carry_out(reply, c.noise, luck, side=1)
    match = played_match(match["mine"] + mine, match["theirs"] + theirs, match["meant"] + move, payoffs)
    secret = _behind_the_scenes(secret, reply, c.noise, payoffs, luck)

    v.matches = [*v.matches[:-1], match]
    v.secrets = [secret if place == v.matches_played else other for place, other in enumerate(v.secrets)]
    v.move = "cooperate" if move is C else "defect"
    v.my_move, v.their_move, v.slipped = WORDS[mine], WORDS[theirs], mine is not move
    v.payoff, v.their_payoff = float(payoffs.pay(mine, theirs)), float(payoffs.pay(theirs, mine))
    _add_up(v, payoffs)

    v.match_ended = not goes_on(secret["turns"], c.turns, c.continuation, luck)
    v.matches_played += v.match_ended
    if v.match_ended and v.matches_played < v.match_count:
        v.matches = [*v.matches, played_match("", "", "", payoffs)]
    return {**state, "variables": vars(v)}


def played_match(mine: str, theirs: str, meant: str, payoffs: Payoffs) -> PlayedMatch:
    points, their_points = float(score(mine, theirs, payoffs)), float(score(theirs, mine, payoffs))
    return PlayedMatch(mine=mine, theirs=theirs, meant=meant, points=points, their_points=their_points)


def all_moves(matches: Sequence[PlayedMatch]) -> tuple[str, str]:
    """The player's and the opponents', in the whole series."""
    return "".join(match["mine"] for match in matches), "".join(match["theirs"] for match in matches)


def mean_match(start: State) -> float:
    c = start["coefficients"]
    return float(c["turns"] + c["continuation"] / (1 - c["continuation"]))


def is_over(state: State) -> bool:
    return bool(0 < state["variables"]["match_count"] <= state["variables"]["matches_played"])


def ending(state: State) -> str | None:
    if not is_over(state):
        return None
    lead = state["variables"]["points"] - state["variables"]["tit_for_tat_points"]
    return "ahead" if lead > LEVEL_WITHIN else "behind" if lead < -LEVEL_WITHIN else "level"


def _behind_the_scenes(secret: Secret, reply: Move, noise: float, payoffs: Payoffs, luck: Luck) -> Secret:
    so_far = Match(history(secret["tit_for_tat_moves"]), history(secret["tit_for_tat_replies"]))
    moves, replies = turn(tit_for_tat, STRATEGIES[secret["opponent"]], so_far, noise, luck)
    return Secret(
        opponent=secret["opponent"],
        meant=secret["meant"] + reply,
        turns=len(moves),
        tit_for_tat_moves="".join(moves),
        tit_for_tat_replies="".join(replies),
        tit_for_tat_points=float(score(moves, replies, payoffs)),
    )


def _add_up(v: Variables, payoffs: Payoffs) -> None:
    mine, theirs = all_moves(v.matches)
    both_cooperated, betrayed, betraying, both_defected = tally(mine, theirs)
    v.turns_played = len(mine)
    v.points = float(payoffs.total((both_cooperated, betrayed, betraying, both_defected)))
    v.their_points = float(payoffs.total((both_cooperated, betraying, betrayed, both_defected)))
    moves = "".join(secret["tit_for_tat_moves"] for secret in v.secrets)
    replies = "".join(secret["tit_for_tat_replies"] for secret in v.secrets)
    v.tit_for_tat_points = float(score(moves, replies, payoffs))
