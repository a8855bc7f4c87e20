"""What a game of Risk keeps, and the numbers that set its rules."""

from typing import Annotated, Literal, NotRequired, TypedDict

from engine.records import Record, Spec
from engine.risk.missions import MISSIONS

NOBODY = -1
LOG_LENGTH = 300
MOST_TURNS = 5000
ROLLS_SHOWN = 5

Seat = Annotated[int, Spec(minimum=0, maximum=5)]
Territory = Annotated[int, Spec(minimum=0, maximum=41)]
Armies = Annotated[int, Spec(unit="armies", minimum=0)]
CardCount = Annotated[int, Spec(unit="cards", minimum=0)]
Turns = Annotated[int, Spec(unit="turns", minimum=0)]
Points = Annotated[int, Spec(unit="points", minimum=0, maximum=1_000_000)]
Dice = Annotated[list[Annotated[int, Spec(minimum=1, maximum=6)]], Spec(max_length=3), "Highest first."]
SetName = Literal["infantry", "cavalry", "artillery", "mixed"]
BySeat = Spec(max_length=6)
ByTerritory = Spec(max_length=42)


class Throw(TypedDict):
    attack: Dice
    defence: Dice


class Entry(TypedDict):
    """Something that a seat did. Placements on one territory make one entry, as do rolls in a row on one border."""

    kind: Literal["turn", "turn_in", "place", "attack", "eliminate", "fortify", "card"]
    seat: Seat
    source: NotRequired[Territory]
    target: NotRequired[Territory]
    amount: NotRequired[Annotated[Armies, "Due at the start of a turn, bought, placed, sent to attack or moved."]]
    card_set: NotRequired[SetName]
    defender: NotRequired[Annotated[Seat, "Who was attacked or eliminated."]]
    lost: NotRequired[Annotated[Armies, "By the attacker."]]
    killed: NotRequired[Annotated[Armies, "Of the defender’s."]]
    conquered: NotRequired[bool]
    rolls: NotRequired[Annotated[int, Spec(unit="rolls", minimum=1)]]
    dice: NotRequired[Annotated[list[Throw], Spec(max_length=ROLLS_SHOWN), "The last five rolls at most."]]
    cards: NotRequired[Annotated[CardCount, "Taken from the eliminated player."]]


class TheBoard(Record):
    owners: Annotated[
        list[Seat],
        ByTerritory,
        "The seat that holds each of the 42 territories, in alphabetical order. The student is 0. "
        "Leave the list empty for a random deal.",
    ] = []
    armies: Annotated[
        list[Annotated[Armies, Spec(minimum=1)]],
        ByTerritory,
        "On each territory, in the same order. Leave the list empty for the players to place their own.",
    ] = []


class Secrets(Record):
    missions: Annotated[
        list[Annotated[str, Spec(choices=("", *MISSIONS))]],
        BySeat,
        "By seat. Those left empty are drawn. Players see only their own until the end.",
    ] = []
    cards: Annotated[
        list[Annotated[list[CardCount], Spec(max_length=3)]],
        BySeat,
        "By seat: how many infantry, cavalry and artillery cards. Players see only their own until the end.",
    ] = []


class YourMove(Record):
    move: Annotated[
        Literal[
            "auto",
            "place",
            "spread",
            "turn_in",
            "keep_cards",
            "attack",
            "blitz",
            "end_attacks",
            "fortify",
            "end_turn",
            "adjourn",
        ],
        "Attack rolls once, and blitz until one side has nobody left. Spread places all your armies along your "
        "borders. Auto turns in the best set, spreads, or else passes. Bots adjourn once the student is out.",
    ] = "auto"
    source: Annotated[Territory, "The territory to attack or fortify from, counted from 0."] = 0
    target: Annotated[Territory, "The territory to place on, attack or fortify, counted from 0."] = 0
    amount: Annotated[Armies, "How many armies to place or send. With 0, as many as can be."] = 0
    card_set: Annotated[Literal["best", SetName], "The three cards to turn in. Mixed is one of each kind."] = "best"


class Progress(Record):
    turns: Annotated[Turns, "One for each player’s whole turn."] = 0
    phase: Annotated[
        Literal["", "setup", "cards", "reinforce", "attack", "fortify", "over"], "Empty until the deal."
    ] = ""
    current: Annotated[Seat, Spec(label="Seat to move"), "Counted from 0."] = 0
    reserves: Annotated[list[Armies], BySeat, "The armies that each seat has yet to place."] = []
    card_counts: Annotated[list[CardCount], BySeat, "How many cards each seat holds. Everyone sees this."] = []
    conquered: Annotated[bool, Spec(label="Card earned"), "Whether this turn has had a conquest."] = False
    winner: Annotated[Seat, Spec(minimum=NOBODY), "The winning seat, or −1 for nobody."] = NOBODY


class History(Record):
    conquests: Annotated[list[Annotated[int, Spec(unit="territories", minimum=0)]], BySeat, "Made by each seat."] = []
    territories_lost: Annotated[list[Annotated[int, Spec(unit="territories", minimum=0)]], BySeat, "By each seat."] = []
    log: Annotated[
        list[Entry], Spec(max_length=LOG_LENGTH), "The first seat’s last move and all since: the last 300 at most."
    ] = []
    log_dropped: Annotated[int, Spec(unit="entries", minimum=0), "Earlier entries that the log had no room for."] = 0


class Variables(TheBoard, Secrets, YourMove, Progress, History):
    pass


class Classmates(TypedDict):
    seat: Annotated[Seat, "Whose view this is."]
    news: Annotated[
        list[Annotated[int, Spec(unit="entries", minimum=0)]],
        Spec(min_length=2, max_length=6),
        "By seat: how many of the log’s last entries tell of its last move and all since.",
    ]
    earlier: NotRequired[
        Annotated[list[Entry], Spec(max_length=LOG_LENGTH), "In a view: the seat’s turn before its last move."]
    ]


class PlayingTogether(TypedDict):
    classmates: NotRequired[Annotated[Classmates, "Only a game between classmates has this."]]


class TheTable(Record):
    players: Annotated[int, Spec(unit="players", minimum=2, maximum=6), "The student and the bots."] = 4
    opponents: Annotated[
        list[Literal["easy", "medium", "hard"]],
        Spec(min_length=1, max_length=5),
        "The bots that a student faces, in order of play. A short list repeats.",
    ] = ["medium"]
    turn_limit: Annotated[
        Turns, Spec(minimum=1, maximum=MOST_TURNS), "Counting every player’s turns. Then nobody has won."
    ] = 1500


class Score(Record):
    points_per_territory: Annotated[Points, "For each territory held."] = 1
    points_for_mission: Annotated[Points, "For the whole mission. Part of it earns its share."] = 50
    points_for_winning: Annotated[Points, "For winning the game."] = 100


class Coefficients(TheTable, Score):
    pass
