"""What a game of Mod10 keeps, and the numbers that set its rules."""

from typing import Annotated, Literal, TypedDict

from engine.records import Record, Spec

PILES = 7
FIRST_DEAL = 15
FILTER_TURN = 7
LONGEST_GAME = 20_000
MOVES_SHOWN = 60

Cards = Annotated[int, Spec(unit="cards", minimum=0)]
Turns = Annotated[int, Spec(unit="turns", minimum=0)]
Triplets = Annotated[int, Spec(unit="triplets", minimum=0)]
Piles = Annotated[int, Spec(unit="piles", minimum=0, maximum=PILES)]
Points = Annotated[int, Spec(unit="points", minimum=0, maximum=1_000_000)]
PileIndex = Annotated[int, Spec(minimum=0, maximum=PILES - 1)]


class Played(TypedDict):
    turn: Turns
    pile: Annotated[PileIndex, "Counted from 0."]
    move: Literal["deal", "old", "mixed", "new"]
    cards: Annotated[str, "The card dealt, or the three taken."]
    cleared: Annotated[bool, "Whether it emptied the pile."]


class TheCards(Record):
    deck: Annotated[
        str,
        Spec(max_length=300),
        "From the top down, such as “Ks 7s Td”. Leave it empty for a shuffle, or give all 52. Players do not see it.",
    ] = ""
    piles: Annotated[
        list[str],
        Spec(max_length=PILES),
        "Each pile’s cards, oldest first. An empty one is gone. Leave the list empty to deal from the deck.",
    ] = []
    current_pile: Annotated[PileIndex, "The pile that got the last card, counted from 0."] = 0


class YourMove(Record):
    move: Annotated[
        Literal["auto", "deal", "old", "mixed", "new"],
        "Deal a card, or take the newest card with the two oldest (old), with the second-newest and the oldest "
        "(mixed) or with the two next newest (new). Auto takes the first of these that is valid, or else deals.",
    ] = "auto"
    skip: Annotated[bool, Spec(label="Skip ahead"), "After this move, play on until the next real choice."] = False


class Progress(Record):
    turns: Annotated[Turns, "One for each card dealt after the first 15."] = 0
    cards_in_deck: Annotated[Cards, "The game is lost when none is left."] = 0
    piles_cleared: Annotated[Piles, "The game is won when all seven are gone."] = 0
    triplets_taken: Annotated[Triplets, "In the whole game."] = 0
    choices_made: Annotated[int, Spec(unit="choices", minimum=0), "How often it mattered which triplet was taken."] = 0
    valid_triplets: Annotated[list[Literal["old", "mixed", "new"]], "What can be taken from the current pile."] = []
    outcome: Annotated[Literal["", "win", "loss", "timeout", "filtered", "loop"], "Empty while the game goes on."] = ""
    loop_length: Annotated[Turns, "How long the cards took to come back to the same position."] = 0


class Position(TypedDict):
    turn: Turns
    values: Annotated[str, "The piles from the current one round, then the deck, with 0 for tens and faces."]


class Memory(Record):
    positions_seen: Annotated[
        list[Position],
        Spec(max_length=LONGEST_GAME),
        "The position after each triplet since a pile was last cleared. Players do not see it.",
    ] = []


class LastMove(Record):
    last_dealt: Annotated[Cards, Spec(label="Cards just dealt"), "By the last move, and in skipping ahead."] = 0
    last_taken: Annotated[Triplets, Spec(label="Triplets just taken"), "By the last move, and in skipping ahead."] = 0
    last_cleared: Annotated[list[PileIndex], Spec(label="Piles just cleared"), "Counted from 0."] = []
    last_moves: Annotated[
        list[Played], Spec(max_length=MOVES_SHOWN), "What was just dealt and taken, in order: the last 60 at most."
    ] = []


class Variables(TheCards, YourMove, Progress, LastMove, Memory):
    pass


class Limits(Record):
    turn_limit: Annotated[Turns, Spec(minimum=10, maximum=LONGEST_GAME), "A game this long is a timeout."] = 2000
    filter: Annotated[Piles, "Give up at turn 7 unless this many piles are gone. With 0, every game goes on."] = 0
    detect_loops: Annotated[bool, "End the game when the cards come back to an earlier position."] = False


class Score(Record):
    points_per_pile: Annotated[Points, "For each pile cleared."] = 10
    points_for_winning: Annotated[Points, "For clearing all seven."] = 30


class Coefficients(Limits, Score):
    pass
