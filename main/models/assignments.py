"""A game that a course sets, its terms, and the exceptions to them."""

from collections import defaultdict
from datetime import datetime
from typing import Any, NamedTuple, Self

from courseaffils.models import Course
from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from main.models.configurations import Configuration, UserInput
from main.models.games import LONGEST_GAME_NAME, Game, GameQuerySet, State, new_seed
from main.models.json_field import ExactJSONField

LONGEST_BRIEFING = 10_000
LONGEST_NOTE = 300
MOST_ATTEMPTS = 100


class HighScores(models.TextChoices):
    OFF = "off", _("Students see none")
    ALIASES = "aliases", _("Under aliases")
    NAMES = "names", _("Under their names")


class Terms(NamedTuple):
    """What holds for one student or one section, once the exceptions are applied."""

    opens: datetime | None = None
    closes: datetime | None = None
    attempts: int | None = None
    is_left_out: bool = False
    is_excused: bool = False

    @property
    def has_opened(self) -> bool:
        return self.opens is None or self.opens <= timezone.now()

    @property
    def has_closed(self) -> bool:
        return self.closes is not None and self.closes <= timezone.now()


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def of(self, course: Course | int) -> Self:
        return self.filter(section__course=course)

    def alone(self) -> Self:
        """Those that students start by themselves, and not in a room."""
        return self.filter(room=None)

    def dealing(self, state: State) -> Self:
        """Those that have this starting state, alone or as an arm."""
        return self.filter(models.Q(state=state) | models.Q(pk__in=state.arm_of.values("pk")))


class Assignment(models.Model):
    """Its released name is Offering, which the relations to it keep."""

    # The default section stands for the whole course. Any other has the assignment to itself.
    section = models.ForeignKey("CourseSection", models.CASCADE, related_name="offerings")
    title = models.CharField(max_length=LONGEST_GAME_NAME, blank=True)
    state = models.ForeignKey(
        State,
        models.CASCADE,
        related_name="offerings",
        limit_choices_to={"game": None},
        verbose_name=_("starting state"),
    )
    # Students are dealt between `state` and these, which have its Configuration.
    other_states = models.ManyToManyField(State, blank=True, related_name="arm_of")
    # With a room, it grades the games played there, and nobody starts it alone.
    room = models.OneToOneField("Room", models.CASCADE, null=True, blank=True, related_name="assignment")
    # The key of the ready lesson that it was made from.
    lesson = models.CharField(max_length=50, blank=True)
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

    # The reflection's questions, each {"key", "text"}. Without any, students get the usual one.
    questions = ExactJSONField(default=list, blank=True)
    # How it is graded: see main/grading/rule.py. Empty if it is not.
    rule = ExactJSONField(default=dict, blank=True)
    out_of = models.FloatField(default=100)
    grades_released = models.DateTimeField(null=True, blank=True)

    # Of those that an upgrade joined into this one, or that it was copied from. Their addresses lead here.
    former_ids = ExactJSONField(default=list, blank=True, editable=False)

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title or str(self.state)

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        self.update_games()

    def update_games(self) -> None:
        """Give each game its player's closing time. Call it after changing an exception."""
        terms, stale = TermsTable(self, self.exceptions.model.objects.filter(assignment=self)), defaultdict(list)
        games = Game.objects.filter(offering=self, is_practice=False)
        for pk, player, section, closes in games.values_list("pk", "player", "section", "closes"):
            if (due := terms.of(section, player).closes) != closes:
                stale[due].append(pk)
        for due, pks in stale.items():
            games.filter(pk__in=pks).update(closes=due)

    def counted_games(self) -> GameQuerySet:
        games = Game.objects.filter(is_practice=False)
        return games.filter(match__room=self.room_id) if self.room_id else games.filter(offering=self)

    def terms_table(self) -> "TermsTable":
        return TermsTable(self, self.exceptions.all())

    def last_extension(self) -> datetime | None:
        """When the last of those who have more time than the class must finish, if that is still to come."""
        if not self.closes:
            return None
        later = (one.closes for one in self.exceptions.all() if not (one.is_excused or one.is_left_out))
        return max((closes for closes in later if closes and closes > max(self.closes, timezone.now())), default=None)

    @property
    def has_closed_for_all(self) -> bool:
        return self.has_closed and not self.last_extension()

    @property
    def arms(self) -> list[State]:
        """Every starting state that it deals."""
        return [self.state, *(sorted(self.other_states.all(), key=lambda state: state.pk) if self.pk else ())]

    @property
    def name(self) -> str:
        return str(self)

    @property
    def configuration(self) -> Configuration:
        return self.state.configuration

    @property
    def has_arms(self) -> bool:
        return len(self.arms) > 1

    @property
    def briefing_shown(self) -> str:
        """An arm's description would tell students which one they got."""
        return self.briefing or ("" if self.has_arms else self.state.description)

    @property
    def course_id(self) -> int:
        return self.section.course_id

    @property
    def terms(self) -> Terms:
        """Before any exception."""
        return Terms(self.opens, self.closes, self.attempts)

    @property
    def has_opened(self) -> bool:
        return self.terms.has_opened

    @property
    def has_closed(self) -> bool:
        return self.terms.has_closed


Offering = Assignment


class TermException(models.Model):
    """Other terms for one section or one student. An empty field changes nothing.

    A section's replace the assignment's. A student's times and attempts only ever add to their section's, so that an
    extension does not turn into an early deadline when the whole class gets more time.
    """

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="exceptions")
    section = models.ForeignKey("CourseSection", models.CASCADE, null=True, blank=True, related_name="exceptions")
    student = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="exceptions"
    )
    opens = models.DateTimeField(null=True, blank=True)
    closes = models.DateTimeField(null=True, blank=True)
    attempts = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(MOST_ATTEMPTS)]
    )
    # Those who are left out do not see the assignment. Those who are excused may play it, and need no grade.
    is_left_out = models.BooleanField(null=True, blank=True)
    is_excused = models.BooleanField(default=False)
    note = models.CharField(max_length=LONGEST_NOTE, blank=True)
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    made = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["assignment", "section"], name="one_exception_for_a_section"),
            models.UniqueConstraint(fields=["assignment", "student"], name="one_exception_for_a_student"),
            models.CheckConstraint(
                condition=models.Q(section=None) ^ models.Q(student=None), name="exception_for_section_or_student"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.assignment}: {self.student or self.section}"


def is_free_play(assignment: Assignment) -> bool:
    """Whether it is a shipped scenario as a new course gets it, with nothing asked of anybody."""
    terms: list[Assignment | TermException] = [assignment, *assignment.exceptions.all()]
    made_its_own = (
        *(assignment.title, assignment.briefing, assignment.lesson, assignment.rule, assignment.questions),
        *(assignment.room_id, assignment.state.course_id, assignment.user_input_id, assignment.deciders),
        assignment.has_arms,
    )
    return not (any(made_its_own) or any(one.opens or one.closes or one.attempts for one in terms))


class TermsTable:
    """Everyone's terms on one assignment, at no further query."""

    def __init__(self, assignment: Assignment, exceptions: models.QuerySet[TermException]) -> None:
        self.assignment = assignment
        self.by_section = {one.section_id: one for one in exceptions if one.section_id}
        self.by_student = {one.student_id: one for one in exceptions if one.student_id}
        # A room that is for one section is set for that section, and for whoever played in it before moving.
        self.room_section_id = assignment.room.section_id if assignment.room else None
        self.players = set(assignment.counted_games().values_list("player", flat=True) if self.room_section_id else ())

    def of(self, section_id: int, student_id: int | None = None) -> Terms:
        owner, terms = self.assignment.section, self.assignment.terms
        is_outside_room = self.room_section_id not in (None, section_id) and student_id not in self.players
        terms = terms._replace(is_left_out=is_outside_room or (not owner.is_default and owner.pk != section_id))
        if theirs := self.by_section.get(section_id):
            times = theirs.opens or terms.opens, theirs.closes or terms.closes, theirs.attempts or terms.attempts
            terms = Terms(*times, *_flags(terms, theirs))
        if student_id and (own := self.by_student.get(student_id)):
            terms = Terms(
                terms.opens and min(terms.opens, own.opens or terms.opens),
                terms.closes and max(terms.closes, own.closes or terms.closes),
                terms.attempts and max(terms.attempts, own.attempts or 0),
                *_flags(terms, own),
            )
        return terms


def _flags(terms: Terms, exception: TermException) -> tuple[bool, bool]:
    is_left_out = terms.is_left_out if exception.is_left_out is None else exception.is_left_out
    return is_left_out, terms.is_excused or exception.is_excused
