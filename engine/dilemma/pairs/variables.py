"""What a table records, and what one seat sees of it."""

from typing import Annotated, TypedDict

from engine.dilemma.strategies import STRATEGIES
from engine.dilemma.variables import Decision, LastTurn, Letters, Points, Progress
from engine.records import Record, Spec

TABLE_SIZES = (2, 4, 6, 8, 10, 12)


class Side(TypedDict):
    moves: Annotated[list[Letters], "In each match, as they came out."]
    meant: Annotated[list[Letters], Spec(label="Moves chosen"), "In each match, before any noise."]


class Partner(TypedDict):
    seat: Annotated[int, Spec(minimum=0), "Where they sat, counted from 0."]
    meant: Annotated[Letters, Spec(label="The moves they chose"), "Before any noise."]


class Table(Record):
    seats: Annotated[
        int,
        Spec(label="Players at the table", choices=TABLE_SIZES),
        "Two keep one partner throughout. More change partners after each match.",
    ] = 2
    match_count: Annotated[
        int, Spec(label="Matches", unit="matches", minimum=1, maximum=len(STRATEGIES)), "How many each player plays."
    ] = 4


class HiddenFromPlayers(Record):
    circle: Annotated[
        list[int], Spec(label="Order of the round robin"), "The seats, in the order that decides who meets whom."
    ] = []
    sides: Annotated[list[Side], Spec(label="Every seat’s moves"), "A player sees only their own matches."] = []


class RevealedAtTheEnd(Record):
    partners: Annotated[list[Partner], "Your partner in each match."] = []
    all_cooperate_points: Annotated[
        Points,
        Spec(label="If all had cooperated"),
        "Your points if everyone had always chosen to, with the same noise.",
    ] = 0.0
    all_defect_points: Annotated[
        Points, Spec(label="If all had defected"), "Your points if everyone had always chosen to, with the same noise."
    ] = 0.0
    ended_early: Annotated[bool, "Whether the instructor ended the game."] = False


class OneSeat(Decision, Progress, LastTurn):
    """As in the game with one seat. Only a view fills in those that differ from seat to seat."""


class Variables(Table, HiddenFromPlayers, RevealedAtTheEnd, OneSeat, revises=OneSeat):
    pass


TRANSIENT = tuple(name for name in Variables.defaults if name not in Table.defaults)
