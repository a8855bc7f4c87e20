"""Which assignment a game's reflection belongs to, when it closes, and whether it is still owed."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from main.models import Assignment, Game, Mark
from main.models.assignments import Terms
from main.reflections.answers import is_complete, reflection_on
from main.reflections.questions import asks_for_reflection, questions_of


class Owed(NamedTuple):
    assignment: Assignment
    game: Game
    closes: datetime | None
    is_begun: bool


def assignment_of(game: Game) -> Assignment | None:
    assignments = Assignment.objects.select_related("section")
    if game.match_id:
        return assignments.filter(room__matches=game.match_id).first()
    return assignments.filter(pk=game.offering_id).first() if game.offering_id else None


def closing_of(game: Game, assignment: Assignment | None) -> datetime | None:
    """The player's own deadline. The end of a room is not one: a class reflects afterwards."""
    if game.is_practice:
        return None
    if not game.match_id:
        return game.closes
    return assignment.terms_table().of(game.section_id, game.player_id).closes if assignment else None


def released_mark(game: Game, assignment: Assignment | None) -> Mark | None:
    """The mark that the game's player may see."""
    if game.is_practice or not assignment or not assignment.grades_released:
        return None
    is_released = assignment.grades_released <= timezone.now()
    return assignment.marks.filter(student=game.player_id).first() if is_released else None


def owed_by(student_id: int, assignments: Mapping[Assignment, Terms]) -> list[Owed]:
    """Those with a game that is over, and no game on which every question is answered. It takes one query or none."""
    asking = {
        assignment: terms
        for assignment, terms in assignments.items()
        if asks_for_reflection(assignment) and not (terms.has_closed or terms.is_excused or terms.is_left_out)
    }
    if not asking:
        return []
    rooms = [assignment.room_id for assignment in asking if assignment.room_id]
    counted = Game.objects.filter(
        Q(offering__in=asking) | Q(match__room__in=rooms), player=student_id, is_practice=False
    )
    games = list(counted.select_related("reflection", "match").defer("briefing", "plans").order_by("-pk"))
    owed = []
    for assignment, terms in asking.items():
        own, questions = [game for game in games if _is_of(game, assignment)], questions_of(assignment)
        over = [game for game in own if game.is_over]
        if over and not any(is_complete(reflection_on(game), questions) for game in own):
            begun = [game for game in own if reflection_on(game)]
            owed.append(Owed(assignment, (begun or over)[0], terms.closes, bool(begun)))
    return owed


def _is_of(game: Game, assignment: Assignment) -> bool:
    return game.match.room_id == assignment.room_id if game.match else game.offering_id == assignment.pk


def is_owed(game: Game) -> bool:
    """Whether its player should be led to the reflection. A game that is under way takes no query."""
    if game.is_practice or game.archived or not game.is_over:
        return False
    if not (assignment := assignment_of(game)) or not asks_for_reflection(assignment):
        return False
    return bool(owed_by(game.player_id, {assignment: assignment.terms_table().of(game.section_id, game.player_id)}))
