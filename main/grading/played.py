"""The games that a grade can rest on, from their summary columns alone."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from statistics import median_low

from django.db.models import Exists, OuterRef, Subquery

from engine.contract import Engine
from main.configurations.rules import rules_of
from main.models import Assignment, MatchStep, Seat, State
from main.models.games import GameQuerySet
from main.presentation import presenter_for

LEFT_EARLY = timedelta(minutes=5)
"""A student whose page fell silent this long before most of the class's had left the room."""

_COLUMNS = ("pk", "player", "attempt", "starting_state", "rulebook", "seed", "seat")
_PROGRESS = ("turn", "rounds", "length", "score", "ending", "closes")


@dataclass(frozen=True)
class Finding:
    """How a game stands with one goal."""

    is_met: bool
    round: int | None = None
    """When it was first broken, if it must hold throughout, or else when it first held."""
    error: str = ""


@dataclass(frozen=True)
class BotScores:
    """The bots' scores after each round, from round 0."""

    weak: list[float]
    strong: list[float]


@dataclass
class Played:
    pk: int
    student: int
    attempt: int
    arm: int | None
    rulebook: str
    seed: int
    seat: int
    turn: int
    rounds: int
    length: int | None
    score: float
    ending: str
    closes: datetime | None = None

    # In a room:
    match: int | None = None
    own_moves: int = 0
    stand_in_moves: int = 0
    missed_rounds: int = 0
    """Those before the student arrived, and those that the class played after they had left."""
    own_rounds: int = 0
    is_out: bool = False
    is_stopped: bool = False
    """The instructor ended it early."""

    # What `findings.add_findings` adds:
    goals: dict[str, Finding] = field(default_factory=dict)
    bot_scores: BotScores | None = None

    @property
    def engine(self) -> Engine:
        return rules_of(self.rulebook).engine

    @property
    def is_over(self) -> bool:
        return bool(self.ending) or self.is_stopped or self.is_out

    @property
    def has_failed(self) -> bool:
        """Whether the player's own play cut it short."""
        if self.is_stopped or not self.is_over or self.ending == self.engine.hoped_for:
            return False
        is_short = self.length is not None and self.rounds < self.length
        return is_short or not self.ending or self.ending in presenter_for(self.engine).grading.failures

    @property
    def own_share(self) -> float:
        """How much of the game the student played themselves."""
        if self.match is None:
            return 1
        share = self.own_moves / (self.own_moves + self.stand_in_moves)
        return share * self.own_rounds / (self.own_rounds + self.missed_rounds)


def games_played(assignment: Assignment, student_id: int | None = None) -> list[Played]:
    """In the order that they were begun. One in which the student made no move is passed over, if it had any."""
    games = assignment.counted_games().order_by("attempt", "pk")
    if student_id is not None:
        games = games.filter(player=student_id)
    if assignment.room_id:
        return _in_a_room(assignment.room_id, games)
    return [Played(*row) for row in games.exclude(turn=0, ending="").values_list(*_COLUMNS, *_PROGRESS)]


def _in_a_room(room_id: int, games: GameQuerySet) -> list[Played]:
    rows = (
        games.filter(place__own_moves__gt=0)
        .annotate(
            arrived=Subquery(State.objects.filter(game=OuterRef("pk"), turn=0).values("rounds")),
            was_stopped=Exists(
                MatchStep.objects.filter(match=OuterRef("match"), number=OuterRef("match__step"), was_stopped=True)
            ),
        )
        .values_list(
            *("arrived", "was_stopped", "match__is_finished", "place__is_out", "place__seen"),
            *(*_COLUMNS, *_PROGRESS, "match", "place__own_moves", "place__stand_in_moves"),
        )
    )
    seats = list(Seat.objects.filter(match__room=room_id, own_moves__gt=0).values_list("seen", "match__rounds"))
    if not seats:
        return []
    usual_leaving, usual_rounds = (median_low(column) for column in zip(*seats, strict=True))
    found = []
    for arrived, was_stopped, is_finished, is_out, seen, *columns in rows:
        game = Played(*columns)
        game.is_out = is_out
        game.is_stopped = is_finished and not is_out and (was_stopped or not game.ending)
        game.own_rounds, game.missed_rounds = max(1, game.rounds - arrived), arrived
        # A table waits when all of its students have gone, so no stand-in's moves show their absence.
        if game.is_stopped and seen < usual_leaving - LEFT_EARLY:
            game.missed_rounds += max(0, usual_rounds - game.rounds)
        found.append(game)
    return found
