"""Each student's grade on an assignment. It is never stored, but follows from the games, the rule and the marks."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Count, Max, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from main.grading import parts
from main.grading.findings import Budget, add_findings, is_worked_out
from main.grading.parts import Earned, Rivals
from main.grading.played import Played, games_played
from main.grading.rule import RANK, REFLECTION, Rule
from main.models import Assignment, CourseSection, Override, Reflection, State
from main.models.courses import section_of, students_of
from main.people.students import Placement, students_by_section
from main.web.rounding import round_to_total

Roll = Mapping[CourseSection, Sequence[User]]


class PartGrade(NamedTuple):
    label: str
    points: float
    out_of: float
    reason: str


@dataclass
class Grade:
    student_id: int
    section_id: int
    out_of: float
    by_rule: float | None = None
    """What the parts add up to. None for a student who has done nothing yet."""
    parts: list[PartGrade] = field(default_factory=list)
    game: Played | None = None
    """The attempt that counts."""
    attempts: int = 0
    comment: str = ""
    """The marker's."""
    override: Override | None = None
    is_excused: bool = False
    has_extension: bool = False
    """The class's deadline has passed, and theirs has not."""
    lacks_mark: bool = False
    lacks_findings: bool = False

    @property
    def points(self) -> float | None:
        """While it waits for a mark, the points so far."""
        if self.override:
            return round(self.override.share * self.out_of, 2)
        return None if self.is_excused else self.by_rule

    @property
    def waits_for_mark(self) -> bool:
        return self.lacks_mark and not (self.override or self.is_excused)

    @property
    def is_pending(self) -> bool:
        """There was no time to work it out. Asking again gets further."""
        return self.lacks_findings and not (self.override or self.is_excused)

    @property
    def is_complete(self) -> bool:
        """Whether it has points, and staff have nothing more to add."""
        return self.points is not None and not self.waits_for_mark

    @property
    def is_to_come(self) -> bool:
        """They have done nothing yet, but were given more time, so a 0 would be too early."""
        return self.has_extension and self.points is None and not (self.is_excused or self.is_pending)

    @property
    def is_under_way(self) -> bool:
        """The game that counts can still be played on."""
        if not self.game or self.game.is_over or self.override or self.is_excused:
            return False
        return self.game.closes is None or self.game.closes > timezone.now()


def grades_of(
    assignment: Assignment,
    student_id: int | None = None,
    *,
    rule: Rule | None = None,
    roll: Roll | None = None,
    budget: Budget | None = None,
) -> dict[int, Grade]:
    """By student, for all who are set the assignment or for one of them. Empty if it is not graded.

    `rule` is one to try in place of the stored one, and `roll` is `students_by_section`, if the caller has it.
    """
    if not (rule := rule or (Rule.stored(assignment.rule) if assignment.rule else None)):
        return {}
    only = None if rule.part(RANK) else student_id
    played = games_played(assignment, only)
    grades = _blank_grades(assignment, only, roll, {game.student for game in played})
    games: dict[int, list[Played]] = defaultdict(list)
    for game in played:
        if game.student in grades:
            games[game.student].append(game)
    rivals = _rivals(rule, [theirs for student, theirs in games.items() if not grades[student].is_excused])
    if student_id is not None:
        grades = {student_id: grades[student_id]} if student_id in grades else {}
    candidates = {student: _candidates(rule, games[student]) for student in grades}
    add_findings(assignment, rule, [game for theirs in candidates.values() for game in theirs], budget or Budget())

    theirs = {} if student_id is None else {"student": student_id}
    overrides = {one.student_id: one for one in assignment.overrides.filter(**theirs).select_related("made_by")}
    marks = {one.student_id: one for one in assignment.marks.filter(**theirs)}
    writers = _writers(assignment) if rule.part(REFLECTION) else set()
    for student, grade in grades.items():
        mark = marks.get(student)
        grade.override, grade.comment = overrides.get(student), mark.comment if mark else ""
        grade.attempts = len(games[student])
        work_out(grade, rule, candidates[student], rivals, mark.points if mark else None, student in writers)
    return grades


def work_out(
    grade: Grade, rule: Rule, games: Sequence[Played], rivals: Rivals, mark: float | None, has_written: bool
) -> None:
    """Fill in the grade from whichever of the games earns most; of equals, the one with the highest score."""
    grade.lacks_mark = has_written and mark is None
    grade.lacks_findings = not all(is_worked_out(rule, game) for game in games)
    if grade.lacks_findings or not (games or has_written or (mark is not None and rule.part(REFLECTION))):
        return
    reflection, unplayed = parts.reflection(mark, has_written), Earned(0, _("No move was made."))
    by_score: Sequence[Played | None] = sorted(games, key=lambda game: -game.score)
    for game in by_score or [None]:
        earned = [
            reflection if part.kind == REFLECTION else parts.earned_by(game, part, rivals) if game else unplayed
            for part in rule.parts
        ]
        if game and all(one.share is None for one in earned):
            note = _("With nothing else to grade, taking part earns it.")
            earned = [Earned(game.own_share, f"{one.reason} {note}") for one in earned]
        in_points = _in_points(rule, earned, grade.out_of)
        total = round(sum(part.points for part in in_points), 2)
        if grade.by_rule is None or total > grade.by_rule:
            grade.by_rule, grade.parts, grade.game = total, in_points, game


def _in_points(rule: Rule, earned: list[Earned], out_of: float) -> list[PartGrade]:
    """Rounded so that the parts add up: to tenths of a point, or to hundredths if there are few. Halves go up."""
    units = 10 if out_of >= 50 and out_of == round(out_of, 1) else 100
    weights = [0 if one.share is None else part.weight for part, one in zip(rule.parts, earned, strict=True)]
    possible = round_to_total([units * out_of * weight / sum(weights) for weight in weights], round(units * out_of))
    return [
        PartGrade(part.label, math.floor(most * (one.share or 0) + 0.5 + 1e-9) / units, most / units, one.reason)
        for part, one, most in zip(rule.parts, earned, possible, strict=True)
    ]


def _blank_grades(
    assignment: Assignment, student_id: int | None, roll: Roll | None, players: Collection[int]
) -> dict[int, Grade]:
    """Someone who has played keeps their grade on moving to a section that is left out."""
    course = assignment.section.course
    if student_id is None:
        roll = students_by_section(course) if roll is None else roll
        places = {student.pk: section.pk for section, students in roll.items() for student in students}
    elif students_of(course).filter(pk=student_id).exists():
        places = {student_id: section_of(student_id, course.pk).pk}
    else:
        places = {}
    table, grades = assignment.terms_table(), {}
    for student, section in places.items():
        terms, own = table.of(section, student), table.by_student.get(student)
        if not terms.is_left_out or (student in players and not (own and own.is_left_out)):
            has_extension = assignment.has_closed and not terms.has_closed
            grades[student] = Grade(
                student, section, assignment.out_of, is_excused=terms.is_excused, has_extension=has_extension
            )
    return grades


def _candidates(rule: Rule, games: list[Played]) -> list[Played]:
    return {"best": games, "first": games[:1], "last": games[-1:]}[rule.attempt]


def _rivals(rule: Rule, by_student: list[list[Played]]) -> Rivals:
    if not rule.part(RANK):
        return Rivals()
    games = [max(_candidates(rule, theirs), key=lambda game: game.score) for theirs in by_student]
    scores: dict[int, dict[int, float]] = defaultdict(dict)
    if any(game.is_stopped for game in games):
        turns = State.objects.filter(game__match__in={game.match for game in games}).order_by("turn")
        for pk, rounds, score in turns.values_list("game", "rounds", "score"):
            scores[pk][rounds] = score
    return Rivals(games, scores)


def _writers(assignment: Assignment) -> set[int]:
    written = Reflection.objects.filter(game__in=assignment.counted_games()).exclude(text="")
    return set(written.values_list("game__player", flat=True))


def stamp_of(assignment: Assignment) -> str:
    """It changes whenever one of the grades may have. It takes a few small queries, and reads no turn.

    Take it before the grades, and do not rely on it while any of them `is_pending`.
    """
    course, games = assignment.section.course, assignment.counted_games()
    facts = (
        (assignment.rule, assignment.out_of, assignment.grades_released, assignment.section_id),
        games.aggregate(Count("pk"), Sum("turn"), Sum("player"), Max("last_played"), Count("closes"), Max("closes")),
        sorted(_writers(assignment)),
        list(assignment.marks.order_by("pk").values_list("student", "points", "comment")),
        list(assignment.overrides.order_by("pk").values_list("student", "share", "note")),
        list(assignment.exceptions.values_list("section", "student", "is_left_out", "is_excused")),
        sorted(students_of(course).values_list("pk", flat=True)),
        sorted(Placement.objects.filter(coursesection__course=course).values_list("user", "coursesection")),
    )
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]
