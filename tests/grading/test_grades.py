"""What games played alone earn."""

from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from main.grading import findings
from main.grading.findings import Budget
from main.grading.grades import grades_of, stamp_of
from main.models import GameFindings, Reflection, State
from main.people.students import move_students
from tests.grading.graded import (
    BOTS,
    RANK,
    REFLECTION,
    TAKING_PART,
    goal,
    grade_by,
    grade_of,
    homework,
    marks,
    play,
    points_of,
    ready,
    scored,
    state_of,
)
from tests.helpers import let_bot_play
from tests.matches.rooms import new_student


def students(course, count):
    return [new_student(course, f"s{course.group.user_set.count()}") for _ in range(count)]


def reasons(student, assignment):
    return [part.reason for part in grade_of(student, assignment).parts]


def test_the_parts_are_weighted_and_add_up(course, student):
    assignment = homework(course, TAKING_PART, marks(20, 70) | {"weight": 2}, REFLECTION, out_of=20)
    Reflection.objects.create(game=scored(student, assignment, 45), text="I fished.")
    waiting = grade_of(student, assignment)
    assert (waiting.points, waiting.waits_for_mark, waiting.is_complete) == (10, True, False)
    assignment.marks.create(student=student, points=7, comment="Say why.")
    grade = grade_of(student, assignment)
    assert [part[:3] for part in grade.parts] == [("Taking part", 5, 5), ("Score", 5, 10), ("Reflection", 3.5, 5)]
    assert (grade.points, grade.is_complete, grade.comment) == (13.5, True, "Say why.")


def test_thirds_still_come_to_full_marks(course, student):
    assignment = homework(course, TAKING_PART, marks(0, 1), RANK)
    scored(student, assignment, 5)
    assert points_of(assignment, student) == [100]


@pytest.mark.parametrize("key", ["village-1/one-class", "village-2/default"])
def test_by_default_ordinary_play_gets_an_ordinary_grade(course, key):
    assignment = homework(course, state=State.objects.get(key=key), shared_luck=True)
    idle, novice, steward = players = students(course, 3)
    for player, bot in zip(players, ["idle", "novice", "steward"], strict=True):
        play(player, assignment, bot)
    assert points_of(assignment, idle, steward) == [50, 100]
    assert 60 < grade_of(novice, assignment).points < 95


def test_stopping_early_earns_no_goal_until_the_game_is_finished(course, student):
    assignment = homework(course, TAKING_PART, ready("everyone-survives"), ready("lake-above-half"), out_of=60)
    game = play(student, assignment, turns=1)
    assert reasons(student, assignment) == ["Played 1 of 4 seasons.", *["Not met: the game was not finished."] * 2]
    assert (grade_of(student, assignment).points, grade_of(student, assignment).is_under_way) == (5, True)
    let_bot_play(game, "steward")
    assert points_of(assignment, student) == [60]


def test_losing_early_does_not_save_the_lake(course, student):
    assignment = homework(course, ready("lake-above-half"), state=state_of(course))
    assert play(student, assignment, "random").ending == "died"
    assert reasons(student, assignment) == ["Not met: the game ended early. The family died."]


def test_a_goal_can_be_for_the_end_for_every_turn_or_for_any(course, student):
    second, other = "after.seasons_played == 2", "after.seasons_played != 2"
    assignment = homework(course, goal(other), goal(other, "throughout"), goal(second), goal(second, "once"))
    game = play(student, assignment, turns=1)
    assert reasons(student, assignment)[3] == "Not met at any time."
    let_bot_play(game, "steward")
    assert reasons(student, assignment) == [
        *("Met at the end.", "Not met: it first failed in season 2.", "Not met at the end.", "Met in season 2.")
    ]
    assert points_of(assignment, student) == [50]


def test_a_goal_reads_only_what_the_student_could_see(course, student):
    state = state_of(course, "dilemma-1/default", turns=2)
    assignment = homework(course, goal("len(before.secrets) == 4", "once"), state=state)
    game = play(student, assignment, "cooperator", turns=1)
    assert len(game.states.get(turn=0).data["variables"]["secrets"]) == 4
    assert points_of(assignment, student) == [0]


def test_a_goal_that_cannot_be_worked_out_is_not_met_and_says_so(course, student):
    assignment = homework(course, goal("1 / after.deaths > 0"))
    play(student, assignment)
    assert reasons(student, assignment) == ["Not met, because it could not be judged. It divided by zero."]


@pytest.mark.parametrize(("attempt", "points"), [("first", 30), ("best", 80), ("last", 50)])
def test_the_rule_says_which_attempt_counts_and_a_stray_start_is_none(course, student, attempt, points):
    assignment = homework(course, marks(0, 100), attempt=attempt)
    for score in (None, 30, 80, 50, None):
        scored(student, assignment, score) if score else play(student, assignment, turns=0)
    assert points_of(assignment, student) == [points]


def test_the_best_attempt_is_the_one_that_earns_most(course, student):
    assignment = homework(course, TAKING_PART, marks(0, 100))
    finished = scored(student, assignment, 40)
    scored(student, assignment, 50, ending="", rounds=2)
    assert (grade_of(student, assignment).game.pk, grade_of(student, assignment).points) == (finished.pk, 70)


def test_ranks_are_within_an_arm_and_ties_share_the_better_place(course):
    assignment, other = homework(course, RANK), state_of(course)
    players = students(course, 7)
    for player, score in zip(players[:5], [90, 70, 70, 50, 10], strict=True):
        scored(player, assignment, score)
    for player, score in zip(players[5:], [5, 1], strict=True):
        scored(player, assignment, score, starting_state=other)
    assert points_of(assignment, *players) == [100, 75, 75, 25, 0, 100, 0]
    assignment.exceptions.create(student=players[0], is_excused=True)
    assert points_of(assignment, *players[:2]) == [None, 100]


def test_each_arm_is_measured_against_bots_from_its_own_start(course):
    assignment = homework(course, BOTS, shared_luck=True)
    assignment.other_states.add(state_of(course, variables={"cash": 200_000}, game_length=4))
    players = students(course, 2)
    assert len({round(play(player, assignment).score) for player in players}) == 2
    assert points_of(assignment, *players) == [100, 100]
    assert assignment.bot_marks.count() == 2


@pytest.mark.parametrize("key", ["dilemma-1/default", "village-2/trap"])
def test_playing_as_the_strong_bot_does_earns_full_marks_whatever_the_luck(course, key):
    assignment = homework(course, BOTS, state=State.objects.get(key=key))
    strong, players = assignment.configuration.engine.ladder[-1], students(course, 3)
    scores = [play(player, assignment, strong, seed=seed).score for seed, player in enumerate(players)]
    assert min(scores) < 0.9 * max(scores)
    assert points_of(assignment, *players) == [100, 100, 100]


def test_where_one_move_changes_everything_all_are_measured_against_the_same_average(course):
    assignment = homework(course, BOTS, state=State.objects.get(key="risk-1/duel"))
    for player in (players := students(course, 2)):
        scored(player, assignment, 20, ending="won")
    assert len({grade_of(player, assignment).parts[0] for player in players}) == assignment.bot_marks.count() == 1


def test_stopping_while_ahead_does_not_pay(course, student):
    assignment = homework(course, marks(0, 10), RANK)
    scored(student, assignment, 10, rounds=1, ending="")
    assert points_of(assignment, student) == [25]


def test_half_a_tenth_of_a_point_goes_to_the_student(course, student):
    assignment = homework(course, marks(0, 16))
    scored(student, assignment, 1)
    assert points_of(assignment, student) == [6.3]


def test_a_move_to_a_section_that_is_left_out_loses_no_grade(course, student, classmate):
    assignment = homework(course, TAKING_PART)
    scored(student, assignment, 1)
    assignment.exceptions.create(section=(other := course.sections.create(name="Tuesday")), is_left_out=True)
    move_students([student.pk, classmate.pk], other)
    assert (list(grades_of(assignment)), points_of(assignment, student)) == ([student.pk], [100])
    assignment.exceptions.create(student=student, is_left_out=True)
    assert grades_of(assignment) == {}


def test_the_bots_make_only_the_students_decisions(course, student, classmate):
    assignment = homework(course, BOTS, shared_luck=True)
    play(student, assignment, "idle")
    narrow = assignment.state.configuration.default_user_input
    narrow.variables.set(narrow.variables.filter(name="try_for_child"))
    play(classmate, assignment, "idle")
    free, held = (grade_of(player, assignment).game.bot_scores.strong[-1] for player in (student, classmate))
    assert held < free


def test_a_grade_does_not_drift(course, student, monkeypatch):
    assignment = homework(course, BOTS, state=state_of(course, game_length=12))
    play(student, assignment, "novice")
    before = grade_of(student, assignment)
    assert 0 < before.points < 100
    monkeypatch.setattr(findings.bots, "scores_of", None)
    assignment.state.data["variables"]["cash"] = 1e6
    assignment.state.save()
    assignment.shared_luck = True
    GameFindings.objects.all().delete()
    assert grade_of(student, assignment) == before


def test_without_rank_no_classmates_play_changes_a_grade(course, student):
    assignment = homework(course, TAKING_PART, BOTS, ready("everyone-survives"), ready("lake-above-half"), REFLECTION)
    assignment.shared_luck = True
    assignment.save()
    others = students(course, 2)
    play(student, assignment, "novice")
    with transaction.atomic():
        alone = grade_of(student, assignment)
        transaction.set_rollback(True)
    games = st.tuples(st.sampled_from(others), st.sampled_from(["random", "idle", "steward"]), st.integers(0, 4))

    @settings(max_examples=12)
    @given(st.lists(games, min_size=1, max_size=3))
    def check(played):
        with transaction.atomic():
            for player, bot, turns in played:
                play(player, assignment, bot, turns)
                grades_of(assignment, player.pk)
            assert grade_of(student, assignment) == alone
            transaction.set_rollback(True)

    check()


def test_excuses_overrides_and_who_has_a_grade_at_all(course, student, classmate, teacher, assistant):
    assignment = homework(course, TAKING_PART, out_of=10)
    scored(student, assignment, 1)
    assert {pk: grade.points for pk, grade in grades_of(assignment).items()} == {student.pk: 10, classmate.pk: None}
    assert grades_of(assignment, teacher.pk) == grades_of(assignment, assistant.pk) == {}
    assignment.exceptions.create(student=student, is_excused=True)
    assert points_of(assignment, student) == [None]
    assignment.overrides.create(student=student, share=0.85)
    assert points_of(assignment, student) == [8.5]
    assignment.exceptions.create(student=classmate, is_left_out=True)
    assert list(grades_of(assignment)) == [student.pk]


def test_turns_are_read_once_and_queries_do_not_grow_with_the_class(course):
    assignment = homework(course, TAKING_PART, BOTS, ready("lake-above-half"), RANK, REFLECTION, shared_luck=True)

    def queries_with(more):
        for player in students(course, more):
            play(player, assignment)
        grades_of(assignment)
        with CaptureQueriesContext(connection) as queries:
            grades_of(assignment)
        assert not [query for query in queries if "main_state" in query["sql"] or "SELECT" not in query["sql"]]
        return len(queries)

    assert queries_with(1) == queries_with(4)


def test_what_there_is_no_time_for_waits_and_each_request_gets_further(course):
    assignment = homework(course, ready("lake-above-half"))
    for player in students(course, 3):
        play(player, assignment)
    for pending in (2, 1, 0):
        grades = grades_of(assignment, budget=Budget(0)).values()
        assert sum(grade.is_pending for grade in grades) == pending
        assert all(grade.points == (None if grade.is_pending else 100) for grade in grades)


def test_the_stamp_changes_with_whatever_can_change_a_grade(course, student):
    assignment = homework(course, TAKING_PART, REFLECTION)
    game = play(student, assignment, turns=1)
    changes = [
        lambda: let_bot_play(game, "steward", 1),
        lambda: Reflection.objects.create(game=game, text="So."),
        lambda: assignment.marks.create(student=student, points=3),
        lambda: assignment.marks.update(points=4),
        lambda: assignment.overrides.create(student=student, share=1),
        lambda: assignment.overrides.all().delete(),
        lambda: assignment.exceptions.create(student=student, is_excused=True),
        lambda: move_students([student.pk], course.sections.create(name="Tuesday")),
        lambda: new_student(course, "late"),
        lambda: grade_by(assignment, RANK),
        lambda: setattr(assignment, "out_of", 5),
        lambda: setattr(assignment, "grades_released", timezone.now() - timedelta(days=1)),
        game.delete,
    ]
    for change in changes:
        before = stamp_of(assignment)
        grades_of(assignment)
        assert stamp_of(assignment) == before
        change()
        assert stamp_of(assignment) != before
