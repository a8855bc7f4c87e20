"""What a series of matches records, and its coefficients."""

from typing import Annotated, Literal, TypedDict

from engine.dilemma.matches import MOST_EXTRA_TURNS
from engine.dilemma.strategies import STRATEGIES
from engine.records import Record, Spec

MOST_TURNS = 10_000
SURPRISE = "surprise"
"""In place of an opponent's name: one is drawn when the game starts."""

Points = Annotated[float, Spec(unit="points")]
Payoff = Annotated[Points, Spec(minimum=-1_000_000, maximum=1_000_000)]
Turns = Annotated[int, Spec(unit="turns", minimum=0)]
Letters = Annotated[str, Spec(max_length=MOST_TURNS + MOST_EXTRA_TURNS)]
Opponent = Annotated[str, Spec(label="Opponent", choices=(SURPRISE, *STRATEGIES))]
PastMove = Literal["", "cooperate", "defect"]


class PlayedMatch(TypedDict):
    mine: Annotated[Letters, Spec(label="Your moves"), "As they came out: C to cooperate, D to defect."]
    theirs: Annotated[Letters, Spec(label="Their moves"), "As they came out."]
    meant: Annotated[Letters, Spec(label="The moves you chose"), "Before any noise."]
    points: Annotated[Points, Spec(label="Your points")]
    their_points: Points


class Secret(TypedDict):
    opponent: Annotated[Opponent, "Who it was."]
    meant: Annotated[Letters, Spec(label="The moves they chose"), "Before any noise."]
    turns: Annotated[Turns, "How long the match lasted."]
    tit_for_tat_moves: Annotated[Letters, "What tit for tat would have played in your place, with your luck."]
    tit_for_tat_replies: Annotated[Letters, Spec(label="Replies to tit for tat"), "What it would have met."]
    tit_for_tat_points: Annotated[Points, "What it would have scored."]


class Opponents(Record):
    opponents: Annotated[
        list[Opponent],
        Spec(min_length=1, max_length=len(STRATEGIES)),
        "One match is played against each. A surprise is drawn from the strategies not listed. Secret until the end.",
    ] = [SURPRISE] * 4
    shuffled: Annotated[bool, Spec(label="Shuffle the opponents"), "Whether they come in a random order."] = True


class Decision(Record):
    move: Annotated[Literal["cooperate", "defect"], Spec(label="Your move"), "What you choose this turn."] = "cooperate"


class Progress(Record):
    match_count: Annotated[int, Spec(label="Matches in the series", unit="matches", minimum=0), "One an opponent."] = 0
    matches_played: Annotated[int, Spec(unit="matches", minimum=0), "How many matches are over."] = 0
    turns_played: Annotated[Turns, "In all matches together."] = 0
    matches: Annotated[list[PlayedMatch], "The matches so far. The last is the one being played."] = []
    points: Annotated[Points, Spec(label="Your points"), "In all matches together. This is your score."] = 0.0
    their_points: Annotated[Points, Spec(label="Opponents’ points"), "What they have scored against you."] = 0.0


class LastTurn(Record):
    my_move: Annotated[PastMove, Spec(label="Your move as it came out"), "After any noise."] = ""
    their_move: Annotated[PastMove, "The opponent's move as it came out, after any noise."] = ""
    slipped: Annotated[bool, Spec(label="Your move was flipped"), "Whether noise reversed your choice."] = False
    payoff: Annotated[Points, Spec(label="Your payoff"), "What you scored last turn."] = 0.0
    their_payoff: Annotated[Points, "What the opponent scored last turn."] = 0.0
    match_ended: Annotated[bool, "Whether that turn was the last of its match."] = False


class RevealedAtTheEnd(Record):
    secrets: Annotated[
        list[Secret], Spec(label="Behind each match"), "Who each opponent was, and how tit for tat would have fared."
    ] = []
    tit_for_tat_points: Annotated[
        Points, Spec(label="Tit for tat’s points"), "What tit for tat would have scored in your place, with your luck."
    ] = 0.0


class Variables(Opponents, Decision, Progress, LastTurn, RevealedAtTheEnd):
    pass


class Matches(Record):
    turns: Annotated[
        Turns, Spec(label="Turns in a match", minimum=1, maximum=MOST_TURNS), "Every match lasts at least this long."
    ] = 10
    continuation: Annotated[
        float,
        Spec(label="Chance of another turn", unit="probability", minimum=0, maximum=0.99),
        "After those turns, the chance each time that the match goes on. Above 0, nobody knows which turn is the last.",
    ] = 0.0
    noise: Annotated[
        float, Spec(unit="probability", minimum=0, maximum=1), "The chance that a move comes out as its opposite."
    ] = 0.0


class Payoffs(Record):
    reward: Annotated[Payoff, "What each player gets when both cooperate."] = 3.0
    punishment: Annotated[Payoff, "What each player gets when both defect."] = 1.0
    temptation: Annotated[Payoff, "What a player gets for defecting against a cooperator."] = 5.0
    sucker: Annotated[Payoff, Spec(label="Sucker’s payoff"), "What a player gets for cooperating with a defector."] = (
        0.0
    )


class Coefficients(Matches, Payoffs):
    pass


HIDDEN = ("opponents", *RevealedAtTheEnd.defaults)
TRANSIENT = (*Decision.defaults, *Progress.defaults, *LastTurn.defaults, *RevealedAtTheEnd.defaults)
