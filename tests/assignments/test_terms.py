"""Whose terms hold, and that games follow them."""

from collections import Counter
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from main.models import Assignment, Game, State
from main.people.enrolment import default_section, enrol
from main.people.sections import add_section, delete_section
from main.people.students import move_students
from main.playing import CannotStart, start_game

pytestmark = pytest.mark.database
NOW = timezone.now()


def day(number):
    return NOW + timedelta(days=number)


@pytest.fixture
def homework(course):
    state = State.objects.get(key="village-1/default")
    return Assignment.objects.create(section=default_section(course), state=state, closes=day(1), attempts=1)


@pytest.fixture
def lab(course):
    return add_section(course, "Lab")


def closes(game):
    return Game.objects.get(pk=game.pk).closes


def test_an_extension_reopens_a_game_and_never_becomes_an_earlier_deadline(homework, student, classmate):
    mine, theirs = start_game(student, homework), start_game(classmate, homework)
    homework.exceptions.create(student=student, closes=day(3))
    homework.closes = day(-1)
    homework.save()
    assert (closes(mine), closes(theirs)) == (day(3), day(-1))
    homework.closes = day(5)
    homework.save()
    assert (closes(mine), closes(theirs)) == (day(5), day(5))


def test_another_attempt_is_for_that_student_alone(homework, student, classmate):
    homework.exceptions.create(student=student, attempts=2)
    assert [start_game(student, homework).attempt for _ in range(2)] == [1, 2]
    start_game(classmate, homework)
    for player in (student, classmate):
        with pytest.raises(CannotStart, match="all your attempts"):
            start_game(player, homework)


def test_two_assignments_of_one_state_count_their_attempts_apart(homework, student):
    again = Assignment.objects.create(section=homework.section, state=homework.state, attempts=1, title="Again")
    start_game(student, homework)
    game = start_game(student, again)
    assert (game.attempt, game.name) == (1, "Again")


def test_a_start_from_an_old_page_takes_the_stored_deadline(homework, student):
    Assignment.objects.filter(pk=homework.pk).update(closes=day(-1))
    with pytest.raises(CannotStart, match="has closed"):
        start_game(student, homework)


@pytest.mark.parametrize("move", [enrol, lambda student, section: move_students([student.pk], section)])
def test_a_game_follows_its_player_to_a_section_and_back(homework, student, lab, move):
    homework.exceptions.create(section=lab, closes=day(4))
    game = start_game(student, homework)
    move(student, lab)
    assert closes(game) == day(4)
    with pytest.raises(CannotStart):
        start_game(student, homework)
    move(student, homework.section)
    assert closes(game) == day(1)


def test_shared_luck_is_shared_across_sections(homework, student, classmate, lab):
    homework.shared_luck = True
    enrol(student, lab)
    mine, theirs = start_game(student, homework), start_game(classmate, homework)
    assert (mine.seed, mine.section, theirs.section) == (theirs.seed, lab, homework.section)


def test_a_deleted_sections_students_keep_its_terms(homework, student, classmate, lab):
    enrol(student, lab)
    homework.exceptions.create(section=lab, closes=day(4), is_excused=True)
    delete_section(lab)
    table = homework.terms_table()
    mine, theirs = (table.of(homework.section_id, one.pk) for one in (student, classmate))
    assert (mine.closes, mine.is_excused, theirs.closes, theirs.is_excused) == (day(4), True, day(1), False)


def test_games_of_a_deleted_sections_own_assignment_can_still_be_closed(course, student, lab):
    own = Assignment.objects.create(section=lab, state=State.objects.get(key="village-2/trap"))
    enrol(student, lab)
    game = start_game(student, own)
    enrol(student, default_section(course))
    delete_section(lab)
    own.refresh_from_db()
    own.closes = day(2)
    own.save()
    assert (closes(game), own.is_visible) == (day(2), False)


def test_a_move_between_sections_with_their_own_assignments_gives_no_fresh_attempt(homework, student, lab):
    own = Assignment.objects.create(section=lab, state=homework.state, closes=day(2), attempts=1)
    game = start_game(student, homework)
    enrol(student, lab)
    assert closes(game) == day(2)
    with pytest.raises(CannotStart, match="all your attempts"):
        start_game(student, own)


def test_students_are_dealt_evenly_and_keep_their_arm(homework):
    homework.attempts, homework.title = None, "The trial"
    homework.save()
    homework.other_states.set(State.objects.filter(key__startswith="village-1/").exclude(pk=homework.state_id)[:2])
    players = [User.objects.create(username=f"s{number}") for number in range(7)]
    dealt = [start_game(player, homework).starting_state_id for player in players]
    assert sorted(Counter(dealt).values()) == [2, 2, 3]
    assert [start_game(player, homework).starting_state_id for player in players] == dealt
    assert set(Game.objects.filter(attempt=1).values_list("name", flat=True)) == {"The trial"}
