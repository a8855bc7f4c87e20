"""Games, their turns, and the rules that they were begun under."""

import secrets
from datetime import datetime
from typing import Any, ClassVar, Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from main.models.configurations import Configuration, UserInput
from main.models.json_field import ExactJSONField
from main.models.keyed import Keyed, KeyedManager

LONGEST_GAME_NAME = 80
LONGEST_DESCRIPTION = 2000
LONGEST_REFLECTION = 20_000


def new_seed() -> int:
    return secrets.randbits(63)


class Rulebook(models.Model):
    """A frozen copy of a Configuration, a UserInput and their events. Games with the same rules share one."""

    digest = models.CharField(max_length=64, primary_key=True)
    content = ExactJSONField()

    def __str__(self) -> str:
        return self.digest


class GameQuerySet(models.QuerySet["Game"]):
    def alone(self) -> Self:
        """Those that are not played live in a room."""
        return self.filter(match=None)


class Game(models.Model):
    name = models.CharField(max_length=LONGEST_GAME_NAME)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="games")
    # The section's course, kept here because every request checks the player against it.
    course = models.ForeignKey("courseaffils.Course", models.PROTECT, related_name="games")
    section = models.ForeignKey("CourseSection", models.PROTECT, related_name="games")
    starting_state = models.ForeignKey("State", models.SET_NULL, null=True, related_name="games_begun")
    # Of the starting state's data when the game began. Scores compare only where it is the same.
    start_digest = models.CharField(max_length=16, blank=True)
    offering = models.ForeignKey("Assignment", models.SET_NULL, null=True, related_name="games")
    briefing = models.TextField(blank=True)
    attempt = models.PositiveIntegerField(default=1)
    # Practice, such as faculty trying a scenario, never counts in results.
    is_practice = models.BooleanField(default=False)
    # A what-if is practice that shares its original's luck, and its turns up to `branch_turn`.
    original = models.ForeignKey("self", models.CASCADE, null=True, related_name="branches")
    branch_turn = models.PositiveIntegerField(default=0)
    # What a what-if's form starts from, as `engine.hindsight.Step`s.
    plans = ExactJSONField(default=list)
    # Its player has taken it off their own list. It still counts, and faculty still see it.
    is_removed = models.BooleanField(default=False)
    # Its player's closing time, copied so that playing a turn needs no further query.
    closes = models.DateTimeField(null=True)
    configuration = models.ForeignKey(Configuration, models.PROTECT, related_name="games")
    user_input = models.ForeignKey(UserInput, models.PROTECT, related_name="games")
    rulebook = models.ForeignKey(Rulebook, models.PROTECT, related_name="games")
    seed = models.BigIntegerField(default=new_seed, editable=False)
    # Its table, if it is played live. Its States then hold this seat's views, and the table has the whole record.
    match = models.ForeignKey("Match", models.PROTECT, null=True, blank=True, related_name="games")
    seat = models.PositiveSmallIntegerField(default=0)
    started = models.DateTimeField(default=timezone.now)

    # A summary of the latest State, so that lists of games read no blobs.
    turn = models.PositiveIntegerField(default=0)
    rounds = models.PositiveIntegerField(default=0)
    length = models.PositiveIntegerField(null=True)
    score = models.FloatField(default=0)
    ending = models.CharField(max_length=50, blank=True)
    setbacks = ExactJSONField(default=dict)
    # The last report's gravest notice, if that was a warning or worse.
    trouble = models.TextField(blank=True)
    trouble_severity = models.CharField(max_length=20, blank=True)
    last_played = models.DateTimeField(default=timezone.now)

    # Not a column: main.access reads it with the game.
    archived: datetime | None = None

    objects = GameQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("game", args=[self.pk])

    def set_summary(self, summary: dict[str, Any]) -> None:
        """Set these fields, without saving them."""
        for name, value in summary.items():
            setattr(self, name, value)

    @property
    def finished(self) -> bool:
        return bool(self.ending)

    @property
    def is_over(self) -> bool:
        """Finished, or ended by the instructor at a point where the engine has no ending for it."""
        return self.finished or (self.closes is not None and self.match is not None and self.match.is_finished)

    @property
    def has_closed(self) -> bool:
        return self.archived is not None or (self.closes is not None and self.closes <= timezone.now())


class Reflection(models.Model):
    """What a player wrote about their game."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="reflection")
    # The whole reflection. Without `answers`, it is the answer to the usual question.
    text = models.TextField(max_length=LONGEST_REFLECTION)
    # Each {"key", "question", "text"}, with the question as the player read it: see main/reflections/answers.py.
    answers = ExactJSONField(default=list, blank=True)
    written = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return str(self.game)


class StateManager(KeyedManager["State"]):
    def turns(self) -> models.QuerySet["State"]:
        return self.exclude(game=None)

    def starting(self) -> models.QuerySet["State"]:
        return self.filter(game=None)

    def shipped(self) -> models.QuerySet["State"]:
        return self.starting().filter(course=None)


class State(Keyed):
    """One JSON blob of variables and coefficients: with a game, a turn; without one, a starting state.

    A starting state without a course is shipped: every course may offer or copy it, and none may change it.
    """

    game = models.ForeignKey(Game, models.CASCADE, null=True, blank=True, related_name="states", db_index=False)
    turn = models.PositiveIntegerField(default=0)
    # Submissions by all seats so far. With the game's seed, it fixes the luck of the next.
    steps = models.PositiveIntegerField(default=0)
    rounds = models.PositiveIntegerField(default=0)
    score = models.FloatField(default=0)
    marks = ExactJSONField(default=list, blank=True)
    series = ExactJSONField(default=dict, blank=True)
    moves = ExactJSONField(default=list, blank=True)
    report = ExactJSONField(default=dict, blank=True)

    configuration = models.ForeignKey(Configuration, models.PROTECT, related_name="states")
    course = models.ForeignKey("courseaffils.Course", models.PROTECT, null=True, blank=True, related_name="states")
    name = models.CharField(max_length=LONGEST_GAME_NAME, blank=True)
    description = models.TextField(blank=True, max_length=LONGEST_DESCRIPTION)
    # Raised by each edit, so that an editor can tell when someone else has saved in the meantime.
    revision = models.PositiveIntegerField(default=0)

    # Of a game's turn 0: the starting state as it then was, so that the game replays after faculty have edited that.
    begun_from = ExactJSONField(null=True, blank=True, editable=False)

    # Last, so that a database can read the other columns without paging through it.
    data = ExactJSONField()

    objects: ClassVar[StateManager] = StateManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "turn"], name="one_state_for_a_turn")]

    def __str__(self) -> str:
        return f"{self.game}, turn {self.turn}" if self.game_id else self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.game_id and not self._state.adding:
            raise ValueError("A turn of a game cannot be changed.")
        super().save(*args, **kwargs)

    @property
    def played_in(self) -> Game:
        """A turn's game."""
        if self.game is None:
            raise ValueError("A starting state belongs to no game.")
        return self.game

    @property
    def is_editable(self) -> bool:
        """By its course's faculty."""
        return self.course_id is not None and self.game_id is None
