"""What staff have put into a grade by hand, and what grading keeps. The rest is worked out from the games."""

from django.conf import settings
from django.db import models

from main.models.assignments import LONGEST_NOTE, Assignment
from main.models.games import Game
from main.models.json_field import ExactJSONField

LONGEST_COMMENT = 5000


class ByHand(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="%(class)ss")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="%(class)ss")
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    made = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["assignment", "student"], name="one_%(class)s_for_a_student")]

    def __str__(self) -> str:
        return f"{self.assignment}: {self.student}"


class Mark(ByHand):
    """A marker's verdict on a student's reflection."""

    OUT_OF = 10

    points = models.FloatField(null=True, blank=True)
    comment = models.TextField(blank=True, max_length=LONGEST_COMMENT)
    # A digest of the answers that the marker had before them, which tells whether those have changed since.
    version_read = models.CharField(max_length=16, blank=True)


class Override(ByHand):
    """A grade that replaces the rule's."""

    # From 0 to 1, so that it holds when the assignment's points change.
    share = models.FloatField()
    note = models.CharField(max_length=LONGEST_NOTE, blank=True)


class GameFindings(models.Model):
    """What grading has read from a game's turns, kept so that it reads them once. It can be deleted at any time."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="findings")
    # Where the game stood when its goals were judged.
    turn = models.PositiveIntegerField()
    is_stopped = models.BooleanField()
    goals = ExactJSONField()
    # Names the BotMarks that its score is measured against.
    conditions = models.CharField(max_length=32, blank=True)

    def __str__(self) -> str:
        return str(self.game)


class BotMarks(models.Model):
    """What the bots scored from one start, under one set of rules and luck. It never changes, so no grade drifts."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="bot_marks")
    conditions = models.CharField(max_length=32)
    marks = ExactJSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "conditions"], name="one_set_of_bot_marks")]

    def __str__(self) -> str:
        return f"{self.assignment}: {self.conditions}"
