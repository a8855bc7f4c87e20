"""Putting people in a course and its sections."""

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction

from main.models import Assignment, CourseSection, Game, Mark, Override, TermException
from main.models.games import GameQuerySet


def default_section(course: Course) -> CourseSection:
    return CourseSection.objects.get(course=course, is_default=True)


@transaction.atomic
def enrol(user: User, section: CourseSection) -> None:
    """Make the user a member of the section's course, in this section and no other."""
    user.groups.add(section.course.group_id)
    user.sections.remove(*user.sections.filter(course=section.course_id))
    user.sections.add(section)
    move_games(Game.objects.filter(course=section.course_id, player=user), section)


def move_games(games: GameQuerySet, section: CourseSection) -> None:
    """Put these games in the section, and under its terms."""
    games = games.exclude(section=section)
    counted = games.filter(is_practice=False).exclude(offering=None)
    assignments = Assignment.objects.select_related("section")
    moved_from = list(assignments.filter(pk__in=counted.values("offering")))
    moved_to = {one: _counterpart(one, section) for one in moved_from}
    for old, new in moved_to.items():
        if new != old:
            _move_decisions(counted.filter(offering=old), old, new)
            counted.filter(offering=old).update(offering=new)
    games.update(section=section)
    for assignment in set(moved_to.values()):
        assignment.update_games()


def _move_decisions(games: GameQuerySet, old: Assignment, new: Assignment) -> None:
    """What staff decided about these players follows their games, unless something is decided there already."""
    for model in (Mark, Override, TermException):
        decided = model.objects.filter(assignment=new).exclude(student=None).values_list("student", flat=True)
        theirs = model.objects.filter(assignment=old, student__in=games.values("player"))
        theirs.exclude(student__in=decided).update(assignment=new)


def _counterpart(assignment: Assignment, section: CourseSection) -> Assignment:
    """Where sections have assignments of their own for one starting state, a move must not give fresh attempts."""
    same = Assignment.objects.alone().of(section.course_id).filter(state=assignment.state_id)
    if own := same.filter(section=section, section__is_default=False).first():
        return own
    return assignment if assignment.section.is_default else same.filter(section__is_default=True).first() or assignment
