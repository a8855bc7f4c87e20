"""A class playing together: the room, its tables, and what each seat has decided."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from main.models.assignments import LONGEST_BRIEFING
from main.models.configurations import Configuration, UserInput
from main.models.courses import new_join_code
from main.models.games import LONGEST_GAME_NAME, Game, Rulebook, State, new_seed
from main.models.json_field import ExactJSONField

LONGEST_CHAT_LINE = 300


class Room(models.Model):
    """One game for a whole class. Playing again makes another Room, which takes over the code."""

    class Status(models.TextChoices):
        LOBBY = "lobby", _("In the lobby")
        PLAYING = "playing", _("Playing")
        PAUSED = "paused", _("Paused")
        ENDED = "ended", _("Ended")

    class Pacing(models.TextChoices):
        TABLE = "table", _("As soon as everyone at a table has decided")
        TIMER = "timer", _("When the timer runs out")
        HOST = "host", _("When I say")

    course = models.ForeignKey("courseaffils.Course", models.CASCADE, related_name="rooms")
    # With one, it is for that section's students alone, and the section's assistants can run it.
    section = models.ForeignKey("CourseSection", models.SET_NULL, null=True, blank=True, related_name="rooms")
    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="rooms_hosted")
    name = models.CharField(max_length=LONGEST_GAME_NAME)
    briefing = models.TextField(blank=True, max_length=LONGEST_BRIEFING)
    code = models.CharField(max_length=20, unique=True, default=new_join_code, editable=False)
    previous = models.OneToOneField("self", models.SET_NULL, null=True, blank=True, related_name="next")
    # An instructor trying it alone. Its games are practice, and students cannot enter.
    is_rehearsal = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    starting_state = models.ForeignKey(State, models.SET_NULL, null=True, related_name="rooms")
    configuration = models.ForeignKey(Configuration, models.PROTECT, related_name="rooms")
    user_input = models.ForeignKey(UserInput, models.PROTECT, related_name="rooms")
    rulebook = models.ForeignKey(Rulebook, models.PROTECT, related_name="rooms")
    seed = models.BigIntegerField(default=new_seed, editable=False)
    shared_luck = models.BooleanField(default=True)

    table_size = models.PositiveSmallIntegerField(default=1)
    # The names of bots that sit at every table. Their seats are never given to a student.
    house_bots = ExactJSONField(default=list, blank=True)
    # The coefficients among the engine's `switches` that the instructor has set, by name.
    switches = ExactJSONField(default=dict, blank=True)
    pacing = models.CharField(max_length=10, choices=Pacing.choices, default=Pacing.TABLE)
    # For a round, or for a turn where seats move one after the other. Without it there is no clock.
    seconds = models.PositiveIntegerField(null=True, blank=True)
    has_chat = models.BooleanField(default=False)

    status = models.CharField(max_length=10, choices=Status.choices, default=Status.LOBBY, db_index=True)
    paused_at = models.DateTimeField(null=True, blank=True)
    # When the instructor last added time, so that a form that is sent twice adds it once.
    extended_at = models.DateTimeField(null=True, blank=True)
    # When a server last looked at its clocks. A long gap means that nobody could reach the site.
    heartbeat = models.DateTimeField(default=timezone.now)

    # The starting state as it was when the room was opened.
    start = ExactJSONField()

    def __str__(self) -> str:
        return self.name

    @property
    def is_under_way(self) -> bool:
        return self.status in (self.Status.PLAYING, self.Status.PAUSED)


class Attendee(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="attendees")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="attendances")
    # Where the instructor has put them, counted from 1. The others are dealt at random.
    table = models.PositiveSmallIntegerField(null=True, blank=True)
    # The instructor has taken them out. The row stays, so that the code does not let them in again.
    is_removed = models.BooleanField(default=False)
    joined = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "user"], name="one_attendance_of_a_room")]

    def __str__(self) -> str:
        return f"{self.user} in {self.room}"


class Match(models.Model):
    """One table. Its MatchSteps are the record, and each student's Game holds only that seat's views of them."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="matches")
    number = models.PositiveSmallIntegerField()
    seed = models.BigIntegerField(editable=False)
    # The number of its latest MatchStep.
    step = models.PositiveIntegerField(default=0)
    # Raised by whatever changes the table, so that a step is stored only if nothing has since it was read.
    revision = models.PositiveIntegerField(default=0)
    rounds = models.PositiveIntegerField(default=0)
    is_finished = models.BooleanField(default=False)
    # When the present round or turn began, and when it closes.
    opened = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField(null=True, blank=True)
    # The engine failed to play the step. The table then waits for the instructor to try again.
    has_failed = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["room", "number"], name="one_table_of_a_number")]

    def __str__(self) -> str:
        return f"{self.room}, table {self.number}"


class Seat(models.Model):
    match = models.ForeignKey(Match, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField()
    # Without one, a bot plays: the one named, or else the engine's stand-in.
    game = models.OneToOneField(Game, models.SET_NULL, null=True, blank=True, related_name="place")
    bot = models.CharField(max_length=100, blank=True)

    is_to_move = models.BooleanField(default=False)
    has_decided = models.BooleanField(default=False)
    is_out = models.BooleanField(default=False)
    # The rounds or turns in a row that a stand-in has played, and when the student's page last called.
    missed = models.PositiveSmallIntegerField(default=0)
    seen = models.DateTimeField(default=timezone.now)
    own_moves = models.PositiveIntegerField(default=0)
    stand_in_moves = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["match", "number"], name="one_seat_of_a_number")]

    def __str__(self) -> str:
        return f"{self.match}, seat {self.number + 1}"


class Submission(models.Model):
    """A student's plan for the step after `step`. Until that is played, they may replace it."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="submissions", db_index=False)
    step = models.PositiveIntegerField()
    seat = models.PositiveSmallIntegerField()
    decisions = ExactJSONField()
    # The form as it was filled in, to show again.
    typed = ExactJSONField(default=dict)
    received = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "step", "seat"], name="one_submission_for_a_step")]

    def __str__(self) -> str:
        return f"{self.match}, step {self.step}, seat {self.seat + 1}"


class MatchStep(models.Model):
    """A table's whole state, secrets included, and what led to it from the step before. It never changes."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="steps", db_index=False)
    number = models.PositiveIntegerField()
    # In order: each {"seat", "decisions", "by"}, where "by" is "student", "stand-in" or "bot".
    moves = ExactJSONField(default=list)
    # After the moves: the coefficients that the instructor changed, and whether the instructor ended the game.
    switches = ExactJSONField(default=dict)
    was_stopped = models.BooleanField(default=False)
    # As `engine.table.Table.steps`.
    luck_steps = models.PositiveIntegerField(default=0)
    rounds = models.PositiveIntegerField(default=0)
    is_between_rounds = models.BooleanField(default=True)
    # The engine's `table_series`, which the whole class may see.
    series = ExactJSONField(default=dict)
    played = models.DateTimeField(default=timezone.now)
    # Of step 0: the seated starting state, from which the match replays.
    begun_from = ExactJSONField(null=True, blank=True)
    data = ExactJSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "number"], name="one_step_of_a_number")]

    def __str__(self) -> str:
        return f"{self.match}, step {self.number}"


class ChatLine(models.Model):
    match = models.ForeignKey(Match, models.CASCADE, related_name="chat")
    game = models.ForeignKey(Game, models.CASCADE, related_name="chat")
    text = models.CharField(max_length=LONGEST_CHAT_LINE)
    sent = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
