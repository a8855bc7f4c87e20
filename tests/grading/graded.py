"""Short ways to set a graded assignment and to play it."""

from unittest.mock import patch

from main.grading.findings import Budget
from main.grading.grades import grades_of
from main.grading.rule import configuration_of, default_rule, parse_rule
from main.models import Assignment, Game, State
from main.playing import start_game
from tests.helpers import let_bot_play

TAKING_PART, RANK, REFLECTION = ({"kind": kind, "weight": 1} for kind in ("taking_part", "rank", "reflection"))
BOTS = {"kind": "score", "weight": 1, "against": "bots"}


def marks(zero, full):
    return {"kind": "score", "weight": 1, "against": "marks", "zero": zero, "full": full}


def ready(key):
    return {"kind": "goal", "weight": 1, "ready": key}


def goal(condition, when="end"):
    return {"kind": "goal", "weight": 1, "name": "A goal", "condition": condition, "when": when}


def state_of(course, key="village-2/default", variables=None, **coefficients):
    shipped = State.objects.get(key=key)
    data = {
        "variables": shipped.data["variables"] | (variables or {}),
        "coefficients": shipped.data["coefficients"] | coefficients,
    }
    return State.objects.create(configuration=shipped.configuration, course=course, name="A start", data=data)


def grade_by(assignment, *parts, attempt="best"):
    """With no parts, the default rule."""
    configuration = configuration_of(assignment)
    rule = parse_rule({"attempt": attempt, "parts": [*parts]}, configuration) if parts else default_rule(configuration)
    assignment.rule = rule.data()
    assignment.save()
    return assignment


def homework(course, *parts, state=None, attempt="best", **terms):
    """Of four seasons, unless it has a state."""
    state = state or state_of(course, game_length=4)
    section = course.sections.get(is_default=True)
    assignment = Assignment.objects.create(section=section, state=state, title="Homework", seed=5, **terms)
    return grade_by(assignment, *parts, attempt=attempt)


def play(student, assignment, bot="steward", turns=1000, seed=1):
    with patch("secrets.randbits", return_value=seed):
        game = start_game(student, assignment)
    let_bot_play(game, bot, turns)
    return game


def scored(student, assignment, score, **summary):
    """A finished game, as far as its summary tells."""
    game = start_game(student, assignment)
    summary = {"turn": 4, "rounds": 4, "ending": "survived", "score": score} | summary
    Game.objects.filter(pk=game.pk).update(**summary)
    return game


def grade_of(student, assignment):
    """The class's pages and the student's own must agree."""
    grade = grades_of(assignment, budget=Budget(600))[student.pk]
    assert grades_of(assignment, student.pk) == {student.pk: grade}
    return grade


def points_of(assignment, *students):
    return [grade_of(student, assignment).points for student in students]
