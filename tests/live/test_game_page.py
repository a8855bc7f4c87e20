"""The game page of a seat in a live game."""

import re
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from main.live.seat import LiveSeat
from main.matches import attendance, clock, opening, seating
from main.models import Game, Match, Room, Seat, State, Submission
from main.presentation import presenter_for
from tests.helpers import form_of, ordered_form_of, post_in_order, text_of
from tests.live.seats import BY_SCRIPT, Student, advance, bar_of, counters_of, shown
from tests.matches import rooms

LAKE, COUNCIL = "village-2/shared-lake", "village-2/governed-lake"


@pytest.fixture
def seated(db, client_of):
    def seated(count=2, key=LAKE, **terms):
        room = rooms.playing(count, key, **{"seconds": 90, "table_size": 3 if "lake" in key else 2} | terms)
        return room, *(Student(client_of, game) for game in rooms.games(room))

    return seated


def hours_on(response):
    return form_of(response)["hours_fishing"]


def moves_of(student):
    return [(move["by"], move["decisions"]["hours_fishing"]) for move in student.game.states.get(turn=1).moves]


def test_a_plan_waits_as_typed_on_any_device_and_the_last_one_is_played(seated, client_of):
    _room, ada, ben = seated()
    assert re.search(r"Season 1 [01]:\d\d left Still to decide: 2", shown(ada.page()))
    ada.send(ada.form(hours_fishing="3"))
    ada.send(ada.form(hours_fishing=" 7 "))
    elsewhere = Student(client_of, ada.game).page()
    assert hours_on(elsewhere) == [" 7 "]
    assert "Still to decide: 1 Your plan is in. You can change it until the season closes." in shown(elsewhere)
    assert hours_on(ben.page()) != [" 7 "]
    result = shown(ben.send(ben.form(), follow=True))
    assert moves_of(ada) == [("student", 7)]
    assert "Season 2 of 12" in result
    assert "Last season" in result
    assert "Your plan is in" not in result


def test_the_script_gets_a_receipt_or_else_the_next_round(seated):
    _room, ada, ben = seated()
    receipt = ada.send(ada.form(), "receipt", **BY_SCRIPT).json()
    assert receipt["plan"] == counters_of(ada.page())["plan"] > 0
    assert bar_of(ben.send(ben.form(), "receipt", **BY_SCRIPT), "step") == "1"


def test_an_illegal_plan_comes_back_and_the_earlier_one_stands(seated):
    _room, ada, _ben = seated()
    ada.send(ada.form(hours_fishing="3"))
    refused = ada.send(ada.form(hours_fishing="300"))
    assert (refused.status_code, hours_on(refused)) == (422, ["300"])
    assert "That was not sent, so what you sent before stands." in shown(refused)
    assert Submission.objects.get().decisions["hours_fishing"] == 3


@pytest.mark.parametrize(
    ("earlier", "flags", "status", "words", "is_kept"),
    [
        (None, "", 409, "That arrived too late, so a stand-in played for you.", True),
        (None, "ask_if_risky", 409, "That arrived too late, so a stand-in played for you.", True),
        ("3", "", 409, "That arrived too late. What you had sent before it was played.", True),
        ("7", "", 200, "That had arrived already, and it was played.", False),
        (None, "unsent", 200, "You had not sent your plan in time, so a stand-in played for you.", True),
        ("3", "unsent", 200, "Your last changes had not been sent. What you had sent before them was played.", True),
    ],
)
def test_a_late_plan_is_told_what_was_played(seated, earlier, flags, status, words, is_kept):
    room, ada, _ben = seated()
    form = ada.form(hours_fishing="7")
    if earlier:
        ada.send(form | {"hours_fishing": earlier})
    advance(room)
    late = ada.send(form, flags)
    assert (late.status_code, form_of(late)["turn"], hours_on(late)) == (status, ["1"], ["7"])
    assert words in shown(late)
    assert ("What you typed is still in the form." in shown(late)) == is_kept
    assert not Submission.objects.filter(step=1).exists()


@pytest.mark.parametrize(
    ("turn", "status", "words"), [("9", 409, "That form was not for this turn"), ("x", 422, "did not say which turn")]
)
def test_a_form_for_no_step_plays_nothing(seated, turn, status, words):
    _room, ada, _ben = seated()
    for flags in ("unsent", ""):
        answer = ada.send(ada.form(turn=turn), flags)
        assert words in shown(answer)
    assert (answer.status_code, Submission.objects.count()) == (status, 0)


def test_a_late_vote_is_not_put_into_the_plan_that_follows(seated):
    room, ada, _ben = seated(key=COUNCIL)
    vote = ada.form()
    advance(room)
    late = ada.send(vote)
    assert form_of(late) == ada.form()
    assert "still in the form" not in shown(late)


def test_a_change_of_rule_shows_at_once_and_keeps_what_was_typed(seated):
    room, ada, _ben = seated()
    form = ada.form(hours_fishing="7")
    assert hours_on(ada.send(form, "unsent")) == ["7"]
    clock.set_switches(room, {"commons_rule": "public"})
    again = ada.send(form)
    assert "Your instructor has changed the rules. Nothing was played" in shown(again)
    assert (hours_on(again), Submission.objects.count()) == (["7"], 0)
    clock.set_switches(room, {"commons_rule": "wardens"})
    assert "Cast your vote" in shown(ada.page())
    advance(room)
    assert "That arrived too late, so a stand-in played for you." in shown(ada.send(form))


def test_a_student_is_told_of_the_stand_in_and_can_come_back(seated):
    room, ada, ben = seated()
    advance(room)
    assert "A stand-in played for you last time." in shown(ada.page())
    ben.send(ben.form())
    advance(room)
    assert "your table no longer waits" in shown(ada.page())
    assert "A stand-in" not in shown(ada.client.post(ada.address("come_back"), follow=True))
    ben.send(ben.form())
    assert rooms.step_of(ada.game) == 2


def test_loading_the_page_keeps_time_and_presence_without_script(seated):
    room, ada, _ben = seated()
    rooms.let_pass(room, 91)
    assert "Season 2 of 12" in shown(ada.page())
    assert timezone.now() - Seat.objects.get(game=ada.game).seen < timedelta(seconds=60)


def test_a_pause_stops_the_clock_and_still_takes_plans(seated):
    room, ada, _ben = seated()
    rooms.let_pass(room, 30)
    clock.pause(room)
    page = ada.send(ada.form(), follow=True)
    assert counters_of(page)["left"] == counters_of(ada.page())["left"] <= 60
    assert "Paused Still to decide: 1 Your plan is in." in shown(page)


def test_a_page_never_shows_one_round_with_the_form_of_the_next(seated):
    room, ada, _ben = seated()
    advance(room)
    live = LiveSeat(ada.game)  # As if the round had closed just after the game was read.
    assert (live.game.turn, live.match.step) == (1, 1)


def test_the_forecast_has_only_the_view_and_plays_nothing(seated):
    room, _ben, ada = seated()
    advance(room)
    kind, whole = type(presenter_for(ada.game.configuration.engine)), Match.objects.get().steps.get(number=1).data
    with patch.object(kind, "forecast", autospec=True, side_effect=kind.forecast) as forecast:
        answer = ada.client.post(ada.address("forecast"), ada.form(hours_fishing="7"), **BY_SCRIPT)
    _presenter, view, _decisions, seed = forecast.call_args.args
    assert view == ada.game.configuration.engine.view(whole, ada.game.seat) != whole
    assert seed != ada.game.seed
    assert "data-verdict" in answer.text
    assert "data-untried" not in answer.text
    assert hours_on(ada.client.post(ada.address("forecast"), ada.form(hours_fishing="7"))) == ["7"]
    assert not Submission.objects.exists()


def test_a_risky_plan_is_asked_about_before_it_is_sent(seated):
    _room, ada = seated(1, "village-1/default", table_size=1, pacing="host")
    idle = {name: "0" for name in ada.form() if name.startswith("hours_")}
    assert "data-risky" in ada.send(ada.form(**idle), "ask_if_risky").text
    assert not Submission.objects.exists()


def test_what_is_for_a_game_played_alone_is_neither_offered_nor_done(seated):
    _room, ada = seated(1, "village-2/default", table_size=1)
    page = ada.send(ada.form(), "repeat", follow=True)
    assert rooms.step_of(ada.game) == 1
    assert "Repeat while quiet" not in page.text
    assert ada.address("what_if") not in ada.client.get(reverse("report", args=[ada.game.pk, 1])).text
    ada.client.post(ada.address("what_if"), {"turn": 1})
    listed = ada.client.post(ada.address("delete_game"), follow=True)
    assert "is being played live" in text_of(listed)
    assert ada.address("delete_game") not in listed.text
    assert list(Game.objects.values_list("pk", "is_removed")) == [(ada.game.pk, False)]


def test_a_seat_that_watches_sees_the_table_move_on(seated):
    _room, red, blue = seated(key="risk-1/duel")
    for student in (red, blue, red):
        student.send({"turn": rooms.step_of(red.game), "move": "spread"})
    watching = blue.page()
    assert "Waiting for Red." in shown(watching)
    assert "Red : Placed" in shown(watching)
    assert 'name="move"' not in watching.text
    refused = blue.send({"turn": 3, "move": "auto"})
    assert (refused.status_code, rooms.step_of(red.game)) == (422, 3)


def test_an_engine_without_templates_shows_its_result_above_the_next_form(seated):
    _room, first, second = seated(key="auction-1/default")
    assert "Waiting for Player 1." in shown(second.page())
    for student, bid in ((first, "654321"), (second, "1")):
        page = student.page()
        assert "654" not in shown(page)
        form = [(name, bid if name == "bid" else value) for name, value in ordered_form_of(page, "plan")]
        assert post_in_order(student.client, student.address("submit_turn"), form).status_code == 302
    page = shown(first.page())
    assert page.index("It is your turn.") < page.index("What happened") < page.index("Your decisions")


def test_faculty_see_neither_a_waiting_plan_nor_the_seats_token(seated, client_of):
    room, ada, _ben = seated()
    ada.send(ada.form())
    page = client_of(room.host).get(ada.game.get_absolute_url()).text
    assert "Only they can play it" in page
    assert "hours_fishing" not in page
    assert "/poll/" not in page


def test_a_student_who_is_taken_out_can_do_nothing(seated):
    room, ada, _ben = seated()
    form = ada.form()
    attendance.set_removed(room, ada.game.player_id, True)
    assert "taken you out of this room" in shown(ada.send(form))
    ada.client.post(ada.address("come_back"))
    assert not Submission.objects.exists()
    assert Seat.objects.get(game=ada.game).missed


@pytest.mark.parametrize("key", [LAKE, "dilemma-1/default"])
def test_the_end_leads_to_the_debrief_and_then_to_the_next_room(seated, key):
    room, ada, _ben = seated(key=key)
    advance(room)
    form = ada.form(**{} if key == LAKE else {"move": "defect"})
    clock.end(room)
    ending = ada.send(form, follow=True)
    assert "The game ended before that could be played." in text_of(ending)
    assert ada.address("debrief") in ending.text
    assert 'id="sequel"' in ending.text
    following, _is_new = opening.play_again(room, room.host, same_tables=True)
    lobby = reverse("room_lobby", args=[room.pk])
    for page in (ada.page(follow=True), ada.client.get(ada.address("debrief"))):
        assert lobby in page.text
        assert 'id="sequel"' not in page.text
    assert ada.client.get(lobby).url == reverse("room_lobby", args=[following.pk])


def test_my_games_begins_with_the_rooms_that_are_open(db, client_of):
    room = rooms.lobby(1, LAKE, name="Tuesday’s lake")
    inside, outside = User.objects.get(attendances__room=room), rooms.new_student(room.course, "outside")
    rehearsal = seating.new_room(room.host, room.course, State.objects.get(key=LAKE), name="Mine", is_rehearsal=True)
    rehearsal.save()

    def listed(user):
        return text_of(client_of(user).get(reverse("my_games", args=[room.course_id])))

    assert "Live now Tuesday’s lake In the lobby · with the whole class Join : Tuesday’s lake Start" in listed(outside)
    assert "Go to the lobby" in listed(inside)
    seating.begin(room)
    assert "Playing · Season 1 of 12 Go to your table" in listed(inside)
    assert "Under way" not in listed(inside)
    attendance.set_removed(room, inside.pk, True)
    assert "Live now" not in listed(inside)
    clock.end(Room.objects.get(pk=room.pk))
    assert "Live now" not in listed(outside)


def test_what_a_whole_class_does_at_once_takes_few_queries(seated, django_assert_max_num_queries):
    room, ada, _ben = seated(has_chat=True, pacing="timer")
    advance(room)
    form = {"turn": 1, "hours_fishing": "5"}
    with django_assert_max_num_queries(7):
        ada.page(**BY_SCRIPT)
    with django_assert_max_num_queries(10):
        assert ada.send(form, "receipt", **BY_SCRIPT).json()["plan"]


def test_a_forecast_without_script_says_that_nothing_is_sent(seated):
    _room, ada, _ben = seated()
    assert "not sent yet" not in shown(ada.page())
    assert "This is not sent yet." in shown(ada.client.post(ada.address("forecast"), ada.form()))


def test_a_student_with_one_partner_is_not_briefed_on_four(seated):
    room, ada, _ben = seated(key="dilemma-1/default")
    assert "Your briefing Four matches of ten turns." in shown(ada.page())
    assert room.name == "Four matches"
    assert "strangers" not in shown(ada.page())


def test_a_stand_ins_vote_is_not_called_the_students_own(seated):
    room, ada, ben = seated(key=COUNCIL)
    ada.send(ada.form(fishing_limit="1"))
    advance(room)
    assert "You proposed 1 fish." in shown(ada.page())
    assert "Your stand-in proposed" in (page := shown(ben.page()))
    assert "you proposed" not in page.lower()


def test_a_student_is_told_their_table_unless_that_would_give_away_their_partner(seated, client_of):
    def page_of(student):
        return text_of(client_of(student.game.player).get(student.game.get_absolute_url()))

    _room, *fishers = seated(4)
    assert all(f", at table {one.game.match.number}. The season closes" in page_of(one) for one in fishers)
    _room, partner, _other = seated(2, "dilemma-1/default")
    assert "at table" not in page_of(partner)
