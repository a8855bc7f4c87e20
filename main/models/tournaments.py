"""A contest between strategies that students enter by form."""

from typing import Any, Self

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from engine.contract import Engine
from engine.public_start import public_start
from main.models.courses import CourseSection
from main.models.games import State, new_seed
from main.models.jobs import Job
from main.models.json_field import ExactJSONField
from main.models.retired import engine_or_retired

LONGEST_NAME = 100
LONGEST_ENTRY_NAME = 40
LONGEST_INSTRUCTIONS = 10_000


class Tournament(models.Model):
    class Format(models.TextChoices):
        ROUND_ROBIN = "round_robin", _("Round robin")
        LADDER = "ladder", _("TrueSkill ladder")

    class Shown(models.TextChoices):
        OFF = "off", _("Students see no results")
        ENTRY_NAMES = "entry_names", _("Published under entry names")
        REAL_NAMES = "real_names", _("Published with students’ names")

    course = models.ForeignKey("courseaffils.Course", models.CASCADE, related_name="tournaments")
    name = models.CharField(max_length=LONGEST_NAME)
    instructions = models.TextField(blank=True, max_length=LONGEST_INSTRUCTIONS)
    # A tournament of the whole course also takes in sections that are made later.
    is_for_everyone = models.BooleanField(default=True)
    sections = models.ManyToManyField(CourseSection, blank=True, related_name="tournaments")
    deadline = models.DateTimeField()

    # `start` is a copy without the hidden variables, so that the state can be changed or deleted.
    state = models.ForeignKey(State, models.SET_NULL, null=True, related_name="tournaments")
    engine_key = models.CharField(max_length=50)
    engine_version = models.PositiveIntegerField(default=1)
    start = ExactJSONField()
    genomes = ExactJSONField(default=list)
    house_bots = ExactJSONField(default=list)
    format = models.CharField(max_length=20, choices=Format.choices, default=Format.ROUND_ROBIN)
    rounds = models.PositiveSmallIntegerField(default=20)
    # Every run has the same luck, so that running it again cannot be a way to choose the winner.
    seed = models.BigIntegerField(default=new_seed, editable=False)

    job = models.OneToOneField(Job, models.SET_NULL, null=True, blank=True, related_name="tournament")
    shown = models.CharField(max_length=20, choices=Shown.choices, default=Shown.OFF)

    class Meta:
        ordering = ["-deadline", "-pk"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def ready_made(cls, state: State, **fields: Any) -> Self:
        """Unsaved. It takes every kind of strategy, and seats the bots that the engine suggests."""
        engine = state.configuration.engine
        return cls(
            state=state,
            engine_key=engine.key,
            engine_version=engine.version,
            start=public_start(engine, state.data),
            genomes=[genome.name for genome in engine.genomes],
            house_bots=list(engine.house_bots or engine.ladder),
            **fields,
        )

    @property
    def engine(self) -> Engine:
        return engine_or_retired(self.engine_key, self.engine_version)

    @property
    def has_closed(self) -> bool:
        return self.deadline <= timezone.now()

    @property
    def is_published(self) -> bool:
        return self.job_id is not None and self.shown != self.Shown.OFF


class TournamentEntry(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tournament_entries")
    name = models.CharField(max_length=LONGEST_ENTRY_NAME)
    genome = models.CharField(max_length=50)
    genes = ExactJSONField()
    saved = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["tournament", "student"], name="one_entry_a_student")]

    def __str__(self) -> str:
        return self.name
