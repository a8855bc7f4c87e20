import pytest
from django.urls import reverse

from main.live.forms import LobbyForm
from main.matches import clock, seating
from main.models import Room
from tests.helpers import begin, text_of
from tests.matches import rooms

WORDS = {"C": "cooperate", "D": "defect"}


def one_partner(students, coefficients=None, **terms):
    return rooms.playing(students, "dilemma-1/default", coefficients, table_size=2, **terms)


def play(room, *moves):
    """Each student's letters, in the order of their seats. At a `-` they let the time run out."""
    for turn in zip(*moves, strict=True):
        for game, move in zip(rooms.games(room), turn, strict=True):
            if move != "-":
                rooms.decide(game, {"move": WORDS[move]})
        if "-" in turn:
            rooms.let_pass(room, 61)
            clock.keep_time(Room.objects.get(pk=room.pk))


def page_of(client_of, game, route="game"):
    return text_of(client_of(game.player).get(reverse(route, args=[game.pk]), follow=True))


def test_a_seated_strategy_passes_for_a_classmate_until_the_end(db, client_of):
    room = one_partner(1, {"turns": 2}, house_bots=["bully"])
    [game] = rooms.games(room)
    play(room, "CD")
    page = page_of(client_of, game)
    assert "Match 2 of 4 · the same partner" in page
    assert "bully" not in page.lower()
    play(room, "CD" * 3)
    for route in ("game", "debrief"):
        page = page_of(client_of, game, route)
        assert "4. Bully A program. Defects first, then does the opposite of its opponent's last move. 1 6" in page
        assert "You scored 4 points. You would have scored 24 if everyone had always cooperated, and 8 if" in page


def test_the_likeness_leaves_out_a_stand_ins_moves_and_is_told_when_the_instructor_ends_the_game(db, client_of):
    room = one_partner(2, seconds=60)
    play(room, "-DDDDD", "CCCCCC")
    clock.end(room)
    defector, cooperator = (page_of(client_of, game) for game in rooms.games(room))
    assert "The instructor ended the game after 6 turns. You scored 28 points." in defector
    assert "100% of your 5 choices. You never had a defection to answer" in defector
    assert "Defector. Always defects." in defector
    assert "You most resembled Cooperator" in cooperator
    assert "1. A classmate A stand-in made 1 of their moves. 3 28" in cooperator
    assert not any(game.player.username in cooperator for game in rooms.games(room)[:1])


def test_a_latecomer_is_judged_on_their_own_moves_and_told_of_an_empty_seat(db, client_of):
    room = one_partner(1, {"turns": 2})
    [early] = rooms.games(room)
    play(room, "CCCC")
    late = seating.enter(room, rooms.new_student(room.course, "late"))
    play(room, "CCCC", "CCCC")
    assert "That takes at least 5 choices of your own, and you made 4." in page_of(client_of, late)
    page = page_of(client_of, early)
    assert "2. A stand-in No student moved in that seat, so tit for tat played it. 6 6 3. A classmate 6 6" in page


def test_a_choice_is_shown_until_the_turn_closes_and_to_nobody_else(db, client_of):
    room = one_partner(2)
    mine, theirs = rooms.games(room)
    for move in ("cooperate", "defect"):
        sent = {"turn": 0, "move": move}
        page = client_of(mine.player).post(reverse("submit_turn", args=[mine.pk]), sent, follow=True).text
        [pressed] = [button for button in page.split("<button") if 'aria-pressed="true"' in button]
        assert f'value="{move}"' in pressed
    assert 'aria-pressed="true"' not in client_of(theirs.player).get(theirs.get_absolute_url()).text


def test_a_game_ended_before_its_first_turn_says_so(db, client_of):
    room = one_partner(2)
    clock.end(room)
    for route in ("game", "debrief"):
        assert "Ended before the first turn" in page_of(client_of, rooms.games(room)[0], route)


def test_alone_a_student_meets_five_strategies(as_student, student, course):
    game = begin(student, course, "pairs-1/default", coefficients={"turns": 1, "continuation": 0})
    for turn in range(5):
        page = as_student.post(reverse("submit_turn", args=[game.pk]), {"turn": turn, "move": "defect"}, follow=True)
    page = text_of(page)
    assert page.count("A program.") == 5
    assert "Prober A program. Defects once and cooperates twice" in page


def test_its_starting_state_is_listed_with_the_dilemmas(as_student, course):
    page = text_of(as_student.get(reverse("my_games", args=[course.pk])))
    assert page.index("High stakes") < page.index("Which strategy are you?") < page.index("A shuffled deck")
    assert "in pairs" not in page


def test_the_lobby_says_what_each_size_means_for_partners(db):
    form = LobbyForm(None, rooms.lobby(0, "dilemma-1/default"))
    assert form["table_size"].initial == 6
    assert [label for _size, label in form.fields["table_size"].choices][:3] == [
        "2: one partner throughout",
        "4: 3 partners, in rotation",
        "6: a new partner for each match",
    ]


@pytest.mark.parametrize(("students", "size"), [(1, 6), (3, 2), (7, 6)])
def test_a_class_of_any_size_plays_to_the_end(db, students, size):
    room = rooms.playing(students, "dilemma-1/default", {"turns": 1}, table_size=size)
    play(room, *["CCCC"] * students)
    assert [(game.ending, game.score) for game in rooms.games(room)] == [("trust", 12)] * students
