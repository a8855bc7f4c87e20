"""A room's debrief and files. In the dilemma, mutual cooperation pays 3, mutual defection 1, and a betrayal 5 to 0."""

import pytest
from django.contrib.auth.models import User
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from main.live.afterwards import extremes
from main.live.afterwards.debrief import RoomDebrief
from main.live.overview import Overview
from main.live.room_chart import room_chart
from main.matches import clock, opening, seating
from main.models import Room
from main.playing import start_game
from tests.helpers import csv_of, let_bot_play, text_of
from tests.live.afterwards.playing import KINDS, LAKE, PAIRS, play_until, url_of
from tests.matches.rooms import decide, games, new_student, playing

pytestmark = pytest.mark.django_db


@pytest.fixture
def room():
    """After four turns, table 1 has cooperated for 12 each. At table 2, a defector has 20 and the other nothing."""
    room = playing(4, PAIRS, table_size=2, coefficients={"turns": 10, "continuation": 0.5})
    traitor = games(room)[-1]
    User.objects.filter(pk=traitor.player_id).update(first_name="=Judas")
    play_until(room, 4, lambda game: "defector" if game == traitor else "cooperator")
    return room


def debrief_of(room, **asked):
    room.refresh_from_db()
    return RoomDebrief(room, **{"figure": "", "is_asked": False, "with_names": False} | asked)


def lines_of(drawing):
    return {line.label: list(line.ys) for line in drawing.chart.panels[0].lines}


def test_the_class_stands_between_all_cooperating_and_all_defecting(room, client_of):
    clock.end(room)
    debrief = debrief_of(room)
    assert [bar[:2] for bar in debrief.bars] == [("All cooperate", 12), ("This class", 11), ("All defect", 4)]
    assert lines_of(debrief.chart) == {
        label: [value] * 4
        for label, value in {"Table 1": 100, "Table 2": 50, "Mean": 75, "All cooperate": 100, "All defect": 0}.items()
    }
    assert [(one.conduct, one.student.score) for one in debrief.takers[2]] == [(100, 0), (0, 20)]
    assert debrief.pay_within_tables == (0, 20)
    page = text_of(client_of(room.host).get(url_of("room_debrief", room)))
    assert "The class got 88% of the way from “All defect” to “All cooperate”." in page


def test_names_appear_only_when_asked_for(room, client_of):
    clock.end(room)
    client, url = client_of(room.host), url_of("room_debrief", room)
    assert "Judas" in client.get(url, {"names": "shown"}).text
    hidden = client.get(url).text
    assert not any(text in hidden for text in ("Judas", "student-", "/games/"))


def test_during_play_it_shows_no_seat_and_no_round_that_a_table_has_yet_to_play(room, client_of):
    first, second, *_others = games(room)
    for _turn in range(3):
        decide(first)
        decide(second)
    debrief = debrief_of(room)
    assert {len(values) for values in lines_of(debrief.chart).values()} == {4}
    assert (debrief.takers, debrief.bars, "score" in [one.name for one in debrief.figures]) == ({}, [], False)
    assert "length of the game stays hidden" in text_of(client_of(room.host).get(url_of("room_debrief", room)))
    asked = debrief_of(room, is_asked=True)
    assert len(lines_of(asked.chart)["Table 1"]) == 7
    assert {bar.label: bar.score for bar in asked.bars}["All cooperate"] == (21 + 12) / 2


def test_a_change_of_rule_is_marked_and_the_bots_meet_it_too(room):
    clock.set_switches(room, {"noise": 0.5})
    play_until(room, 8, lambda game: "cooperator")
    clock.end(room)
    debrief = debrief_of(room)
    assert (debrief.chart.chart.dividers, debrief.chart.chart.marks[0].xs) == ([4], [4])
    before, after = (row.stretch for row in debrief.rows)
    assert before == ({"noise": 0}, 1, 4, 75, 75, 75, 75)
    assert (after.switches, after.first, after.last, after.conduct) == ({"noise": 0.5}, 5, 8, 100)
    lines = lines_of(debrief.chart)
    assert lines["All cooperate"] == lines["Table 1"]


def test_one_game_stands_beside_the_next(room, client_of):
    clock.end(room)
    again, _is_new = opening.play_again(room, room.host, same_tables=True)
    assert debrief_of(room).games_chart is None
    seating.begin(again)
    play_until(again, 2, lambda game: "defector")
    for one in (room, again):
        assert lines_of(debrief_of(one).games_chart) == {room.name: [75] * 4, again.name: [0] * 2}
    assert "From one game to the next" in text_of(client_of(room.host).get(url_of("room_debrief", again)))


def test_a_lake_of_greedy_students_is_the_lake_of_greedy_bots():
    room = playing(3, LAKE, table_size=3, coefficients={"game_length": 3})
    play_until(room, 3, lambda game: "greedy")
    debrief = debrief_of(room)
    lines, scores = lines_of(debrief.chart), {bar.label: bar.score for bar in debrief.bars}
    assert lines["Table 1"] == lines["All greedy"] != lines["All restrained"]
    assert scores["This class"] == pytest.approx(scores["All greedy"])


def test_the_bots_play_a_bounded_number_of_games_once(monkeypatch):
    room, played = playing(6, PAIRS, table_size=2, shared_luck=False), []
    play_until(room, 1)
    cache.clear()
    monkeypatch.setattr(extremes, "MOST_GAMES", 2)
    monkeypatch.setattr(extremes, "_play", lambda *given, play=extremes._play: played.append(1) or play(*given))
    assert [one.tables for one in debrief_of(room).outcome.extremes] == [2, 2]
    assert debrief_of(room).bars
    assert len(played) == 4


def test_more_tables_take_no_more_queries(client_of):
    counts = []
    for students in (2, 8):
        room = playing(students, PAIRS, table_size=2)
        play_until(room, 1)
        clock.end(room)
        client = client_of(room.host)
        with CaptureQueriesContext(connection) as queries:
            client.get(url_of("room_debrief", room))
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_room_has_a_debrief_and_a_row_for_each_move(kind, client_of):
    room = playing(2, **KINDS[kind])
    client = client_of(room.host)
    assert "begins once" in text_of(client.get(url_of("room_debrief", room)))
    play_until(room, 3 if kind == "risk" else 2, absent=games(room)[:1])
    assert "<line-chart" in client.get(url_of("room_debrief", room), {"figure": "nonsense"}).text
    clock.end(room)
    assert "Student 2" in text_of(client.get(url_of("room_debrief", room), {"figure": "score"}))
    rows = csv_of(client.get(url_of("export_room", room)))
    for game in games(room):
        own = [row["stand_in"] for row in rows if row["username"] == game.player.username]
        assert (own.count("0"), own.count("1")) == (game.place.own_moves, game.place.stand_in_moves)
    assert {int(row["round"]) for row in rows} == set(range(1, room.matches.first().rounds + 1))


def test_every_page_of_results_opens_on_the_room_that_was_played_last(room, client_of):
    """Its engine is not its starting state's."""
    client = client_of(room.host)
    for route in ("class_games", "class_debrief", "class_statistics", "class_high_scores", "reflections", "exports"):
        assert url_of("room_debrief", room) in client.get(reverse(route, args=[room.course_id])).text


def test_a_room_without_a_move_does_not_take_the_results_over(room, client_of):
    clock.end(room)
    again, _is_new = opening.play_again(room, room.host, same_tables=True)
    assert seating.begin(again)
    client, debrief = client_of(room.host), reverse("class_debrief", args=[room.course_id])
    assert url_of("room_debrief", room) in client.get(debrief).text
    play_until(again, 1)
    assert url_of("room_debrief", again) in client.get(debrief).text


def test_the_file_has_what_was_played_and_no_plan_that_is_waiting(room, client_of):
    traitor = games(room)[-1]
    decide(traitor, {"move": "cooperate"})
    rows = csv_of(client_of(room.host).get(url_of("export_room", room)))
    assert len(rows) == 16
    expected = {"table": "2", "seat": "2", "round": "4", "name": "'=Judas", "moved_by": "student", "stand_in": "0"}
    expected |= {"decision.move": "defect", "table.cooperating": "50", "score": "20", "result.payoff": "5"}
    assert {name: rows[-1][name] for name in expected} == expected


def grades(client, course, state, rule):
    query = {"state": state, "rule": rule, "system": "plain", "title": "Grade"}
    rows = csv_of(client.get(reverse("export_grades", args=[course.pk]), query))
    return {row["Username"]: row["Grade"] for row in rows if row["Grade"]}


def test_results_keep_a_room_apart_and_count_only_a_students_own_moves(client_of):
    room = playing(2, PAIRS, table_size=2)
    (present, absent), course, client = games(room), room.course, client_of(room.host)
    play_until(room, 2, absent=[absent])
    assignment, _is_new = course.sections.get().offerings.get_or_create(state=room.starting_state)
    let_bot_play(start_game(absent.player, assignment), "cooperator", 1)
    here, away, live = present.player.username, absent.player.username, f"room-{room.pk}"

    assert grades(client, course, live, "participation") == {here: "1", away: "0"}
    assert grades(client, course, live, "best") == {here: "6"}
    assert grades(client, course, assignment.state_id, "participation") == {here: "0", away: "1"}
    statistics = client.get(reverse("class_statistics", args=[course.pk]), {"state": live})
    assert "All these students 1 0 6 6 6" in text_of(statistics)
    for layout in ("turns", "values"):
        rows = csv_of(client.get(reverse("export_turns", args=[course.pk]), {"state": live, "layout": layout}))
        last = {(row["username"], row["table"], row["seat"], row["stand_in"]) for row in rows if row["round"] == "2"}
        assert last == {(here, "1", "1", "0"), (away, "1", "2", "1")}


def test_a_rehearsal_and_another_courses_room_are_in_no_results(room, client_of):
    rehearsal = opening.rehearse(Room.objects.get(pk=room.pk), room.host)
    client, other = client_of(room.host), playing(1, PAIRS, table_size=2)
    for one in (rehearsal, other):
        assert client.get(reverse("exports", args=[room.course_id]), {"state": f"room-{one.pk}"}).status_code == 404
    play_until(rehearsal, 1)
    assert "a rehearsal, which does not count" in text_of(client.get(url_of("room_debrief", rehearsal)))


def test_the_bots_moves_before_a_latecomer_are_not_theirs(client_of):
    room = playing(1, PAIRS, table_size=2)
    play_until(room, 1)
    late = seating.enter(room, new_student(room.course, "late"))
    play_until(room, 2)
    rows = csv_of(client_of(room.host).get(url_of("export_room", room)))
    theirs = [(row["username"], row["moved_by"]) for row in rows if row["seat"] == str(late.seat + 1)]
    assert theirs == [("", "bot"), ("late", "student")]


@pytest.mark.parametrize(
    ("overruling", "after", "rule"), [({}, 2, "wardens"), ({"commons_rule": "public"}, 1, "public")]
)
def test_a_scheduled_rule_is_a_change_unless_the_instructor_overrules_it(overruling, after, rule, client_of):
    scheduled = {"game_length": 3, "commons_rule": "wardens", "commons_rule_from": 2}
    room = playing(1, LAKE, table_size=3, coefficients=scheduled)
    host = client_of(room.host)
    assert "Open access. After season 2: A voted quota, with" in text_of(host.get(url_of("projector", room)))
    play_until(room, 1, lambda game: "restrained")
    assert debrief_of(room).chart.chart.marks == []
    clock.set_switches(room, overruling)
    play_until(room, 3, lambda game: "restrained")
    debrief = debrief_of(room)
    assert (debrief.chart.chart.dividers, debrief.chart.chart.marks[0].xs) == ([after], [after])
    stretches = [(row.stretch.switches["commons_rule"], row.stretch.last) for row in debrief.rows]
    assert stretches == [("open", after), (rule, 3)]
    assert lines_of(debrief.chart)["Table 1"] == lines_of(debrief.chart)["All restrained"]
    rules = {int(row["round"]): row["rule.commons_rule"] for row in csv_of(host.get(url_of("export_room", room)))}
    assert list(rules.values()) == ["open"] * after + [rule] * (3 - after)


def test_it_says_how_much_of_the_class_result_is_the_stand_ins(client_of):
    room = playing(4, PAIRS, table_size=2)
    play_until(room, 2, absent=games(room)[:1])
    clock.end(room)
    page = text_of(client_of(room.host).get(url_of("room_debrief", room)))
    assert "Stand-ins made 25% of the class’s moves." in page
    assert page.count("A stand-in played") == 1


def test_a_table_looks_the_same_on_the_projector_and_in_the_debrief(room):
    projected = {line.label: line.look for line in room_chart(Overview(room)).panels[0].lines}
    debriefed = {line.label: line.look for line in debrief_of(room).chart.chart.panels[0].lines}
    assert [debriefed[label] for label in ("Table 1", "Table 2", "Mean")] == list(projected.values())
