"""A grading rule as data."""

import pytest

from main.grading.rule import MOST_GOALS, InvalidRule, Rule, default_rule, parse_rule, ready_goals
from main.models import Configuration, State
from tests.grading.graded import BOTS, RANK, TAKING_PART, goal, grade_of, homework, marks, play, ready


@pytest.fixture
def village(db):
    return Configuration.objects.get(key="village-2")


def test_a_rule_is_stored_with_its_ready_goals_written_out_and_reads_back_the_same(village):
    rule = parse_rule({"parts": [TAKING_PART, ready("lake-above-half"), marks(0, 80.0)]}, village)
    assert rule.data()["parts"][1] == {
        **{"kind": "goal", "weight": 1, "ready": "lake-above-half", "name": "The lake stays above half"},
        **{"condition": "after.fish_stock >= coefficients.fish_capacity / 2", "when": "throughout"},
    }
    assert Rule.stored(rule.data()) == parse_rule(rule.data(), village) == rule


@pytest.mark.parametrize(
    ("data", "path", "words"),
    [
        ([], "rule", "Must be an object"),
        ({"parts": []}, "parts", "from 1 to 14 parts"),
        ({"parts": [RANK], "attempt": ["best"]}, "attempt", "“best”, “first” and “last”"),
        ({"parts": [RANK], "curve": 1}, "curve", "not known"),
        ({"parts": ["rank"]}, "parts.0", "Must be an object"),
        ({"parts": [{"kind": "luck", "weight": 1}]}, "parts.0.kind", "Must be one of"),
        *(
            ({"parts": [RANK | {"weight": weight}]}, "parts.0.weight", "from 0.1 to 1,000")
            for weight in (0, -1, True, "5", float("nan"), 10**400, None)
        ),
        ({"parts": [BOTS, marks(0, 1)]}, "parts.1", "already"),
        ({"parts": [marks(5, 5)]}, "parts.0.full", "must be higher"),
        ({"parts": [BOTS | {"full": 80}]}, "parts.0.full", "not known"),
        ({"parts": [ready("two-piles")]}, "parts.0.ready", "“everyone-survives”"),
        ({"parts": [goal("cash > 5")]}, "parts.0.condition", "Did you mean “before.cash” or “after.cash”?"),
        ({"parts": [goal("after.cash")]}, "parts.0.condition", "not a yes or no"),
        ({"parts": [goal("ending == 'survive'")]}, "parts.0.condition", "Did you mean “survived”?"),
        ({"parts": [goal("True", "often")]}, "parts.0.when", "Must be one of"),
        ({"parts": [goal("True") | {"name": "a\0"}]}, "parts.0.name", "1 to 100 characters"),
        ({"parts": [goal(f"after.cash > {n}") for n in range(MOST_GOALS + 1)]}, "parts", "at most 10 goals"),
    ],
)
def test_a_fault_names_its_place_and_cause(village, data, path, words):
    with pytest.raises(InvalidRule) as refused:
        parse_rule(data, village)
    assert list(refused.value.faults) == [path]
    assert words in refused.value.faults[path]


def test_every_engines_default_rule_and_ready_goals_are_valid(db):
    for configuration in Configuration.objects.all():
        rule = default_rule(configuration)
        assert parse_rule(rule.data(), configuration) == rule
        assert parse_rule({"parts": [ready(key) for key in ready_goals(configuration)]}, configuration)


@pytest.mark.parametrize(("key", "bot"), [("dilemma-1/default", "tit-for-tat"), ("mod10-1/shuffled", "lookahead")])
def test_the_strong_bots_own_play_earns_the_whole_score_under_shared_luck(course, student, key, bot):
    state = State.objects.get(key=key)
    goals = map(ready, ready_goals(state.configuration))
    assignment = homework(course, BOTS, *goals, state=state, shared_luck=True)
    play(student, assignment, bot)
    grade = grade_of(student, assignment)
    assert grade.parts[0].points == grade.parts[0].out_of
    assert not any(finding.error for finding in grade.game.goals.values())
