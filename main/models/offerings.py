"""A starting state as a section's students may play it."""

from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from main.models.configurations import UserInput
from main.models.games import State, new_seed
from main.models.json_field import ExactJSONField

LONGEST_BRIEFING = 10_000
MOST_ATTEMPTS = 100


class HighScores(models.TextChoices):
    OFF = "off", _("Students see none")
    ALIASES = "aliases", _("Under aliases")
    NAMES = "names", _("Under their names")


class Offering(models.Model):
    section = models.ForeignKey("CourseSection", models.CASCADE, related_name="offerings")
    state = models.ForeignKey(
        State,
        models.CASCADE,
        related_name="offerings",
        limit_choices_to={"game": None},
        verbose_name=_("starting state"),
    )
    briefing = models.TextField(blank=True, max_length=LONGEST_BRIEFING)
    is_visible = models.BooleanField(default=True)
    opens = models.DateTimeField(null=True, blank=True)
    closes = models.DateTimeField(null=True, blank=True)
    attempts = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(MOST_ATTEMPTS)]
    )
    shared_luck = models.BooleanField(default=False)
    seed = models.BigIntegerField(default=new_seed, editable=False)
    # Until the luck is released, what-ifs and the bot's game stop at the last turn that the student has played.
    luck_released = models.BooleanField(default=False)
    # The debrief of a finished game shows the strong bot's game, under the same luck.
    shows_yardstick = models.BooleanField(default=False)
    high_scores = models.CharField(max_length=10, choices=HighScores.choices, default=HighScores.OFF)
    # Without one, students control what the Configuration's default UserInput holds.
    user_input = models.ForeignKey(UserInput, models.PROTECT, null=True, blank=True, related_name="offerings")
    # Who decides each matter, where that differs from the starting state: see main/presentation/delegation.py.
    deciders = ExactJSONField(default=dict, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["section", "state"], name="one_offering_of_a_state")]

    def __str__(self) -> str:
        return str(self.state)

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        self.games.filter(is_practice=False).update(closes=self.closes)

    @property
    def has_opened(self) -> bool:
        return self.opens is None or self.opens <= timezone.now()

    @property
    def has_closed(self) -> bool:
        return self.closes is not None and self.closes <= timezone.now()
