"""A class's debrief and reflections."""

import html
import re

import pytest
from django.contrib.auth.models import User
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from engine.charts import crowds
from engine.registry import get_engine
from engine.text import words
from engine.village.goods import NET
from main.access import current_state
from main.models import Game, Reflection, State
from main.playing import play_turn
from main.results import contrast
from main.results.class_charts import CHARTS, Chart
from main.results.entries import Entry, paths_of
from tests.helpers import begin, let_bot_play, text_of

pytestmark = pytest.mark.debrief


@pytest.fixture(autouse=True)
def _nothing_cached():
    cache.clear()


@pytest.fixture
def get(as_teacher, course):
    return lambda route="class_debrief", *args, **query: as_teacher.get(reverse(route, args=[course.pk, *args]), query)


def enrolled(course, number):
    user = User.objects.create_user(f"zq{number}", first_name="Zuleika", last_name=f"Quartey{number}")
    user.groups.add(course.group)
    return user


def bidder(course, player, score, turns=3, **decisions):
    game = begin(player, course, "auction-1/default")
    for _ in range(turns):
        play_turn(current_state(game), game.turn, decisions)
    Game.objects.filter(pk=game.pk).update(score=score)
    return game


@pytest.fixture
def six_bidders(course):
    """The two who score best are bold, and bid more."""
    plans = [(700, "bold"), (900, "bold"), (100, "calm"), (200, "calm"), (300, "calm"), (1000, "calm")]
    return [
        bidder(
            course,
            enrolled(course, n),
            60 - 10 * n,
            bid=bid,
            manner=manner,
            notes=[{"words": "Zuleika", "certainty": 1}],
        )
        for n, (bid, manner) in enumerate(plans)
    ]


def section(response, key):
    found = re.search(rf'<section[^>]* id="{key}".*?</section>', response.content.decode(), re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", found[0])).split())


def images(response):
    return [html.unescape(url) for url in re.findall(r'<img src="(/courses[^"]+)"', response.content.decode())]


def test_unfinished_games_are_censored_and_not_counted_as_ended():
    steps = crowds.survival([(1, False), (2, True), (2, False), (3, True), (5, False)])
    assert [(step.round, step.followed, step.share) for step in steps] == [
        (1, 5, 1),
        (2, 4, 0.75),
        (3, 2, 0.375),
        (5, 1, 0.375),
    ]


@given(st.lists(st.integers(-(10**12), 10**12) | st.integers(-9999, 9999).map(lambda n: n / 8), min_size=1))
def test_a_histogram_counts_every_score_in_its_bin(scores):
    counted = crowds.bins(scores)
    assert sum(one.games for one in counted) == len(scores)
    assert [one.games for one in counted] == [sum(one.low <= score < one.high for score in scores) for one in counted]


def test_a_class_that_has_not_played_is_told_so(get, game):
    assert "Nobody here has played a turn" in text_of(get())
    assert "Nobody here has written" in text_of(get("reflections"))
    assert get("class_chart", "paths", "svg").status_code == 404


def test_a_class_of_one_and_then_two(get, as_teacher, game, classmate, course):
    let_bot_play(game, "steward", 3)
    page = get(series="cash")
    assert "1 of 2" in text_of(page)
    assert "at least 6 students" in section(page, "decisions")
    assert "Ended early: 0. Went the full length: 0. Unfinished: 1." in section(page, "survival")
    assert [as_teacher.get(url).status_code for url in images(page)] == [200] * 4

    let_bot_play(other := begin(classmate, course), "random")
    page = get(series="cash")
    cash = [int(one.states.get(turn=1).series["cash"]) for one in (game, other)]
    assert f" 1 2 {' '.join(map(crowds.number, (min(cash), sum(cash) / 2, max(cash))))} " in section(page, "paths")
    assert "Ended early: 1." in section(page, "survival")
    assert all(f"{cause} {count}" in section(page, "setbacks") for cause, count in other.setbacks.items())
    assert get("class_chart", "setbacks", "png", narrow="").content.startswith(b"\x89PNG")


def test_a_path_has_the_last_turn_of_each_round_and_gaps(game):
    for turn, (rounds, series) in enumerate(
        [(0, {"a/É": 1}), (1, {"a/É": 2.5}), (1, {"a/É": 3}), (2, {}), (3, {"a/É": 0})], 1
    ):
        State.objects.create(
            game=game, configuration=game.configuration, turn=turn, rounds=rounds, series=series, data={}
        )
    entry = Entry("", *Game.objects.values_list(*Entry._fields[1:]).get())
    assert paths_of(get_engine("village"), [entry], "a/É") == [{1: 2.5, 3: 0}]


@pytest.mark.parametrize(("attempt", "score"), [("first", 20), ("best", 30), ("last", 10), ("nonsense", 20)])
def test_one_attempt_of_each_student_is_used(get, course, student, attempt, score):
    for points, turns in [(0, 0), (20, 1), (30, 1), (10, 1), (0, 0)]:
        bidder(course, student, points, turns)
    assert f"From {score} to {score} points" in section(get(attempt=attempt), "scores")


def test_the_best_third_is_compared_by_its_own_moves_and_not_its_rivals(get, six_bidders):
    said = section(get(), "decisions")
    assert "The 2 highest scorers against the other 4" in said
    assert "Manner: bold (% of turns) 100 0 1" in said
    assert "Bid (coins) 800 400 0.5" in said
    assert "not a cause" in said
    assert "some differences will be chance" in said


def test_decisions_within_lists_are_compared(get, course):
    for number in range(6):
        game = begin(enrolled(course, number), course, "village-1/fever")
        careful = {"buy": [{"item": NET, "quantity": 1}], "family_plan": [{"name": "Fatou", "doctor": True}]}
        play_turn(current_state(game), 0, careful if number < 2 else {})
        Game.objects.filter(pk=game.pk).update(score=-number)
    said = section(get(), "decisions")
    assert f"Purchases: {words(NET)} (in 100 turns) 100 0 1" in said
    assert "Family plan: Doctor (in 100 turns) 100 0 1" in said


def test_a_tie_is_never_split_between_the_best_and_the_rest():
    def size(*scores):
        return contrast.best_third([Entry("", 0, 0, 1, 1, 1, 1, score, "", {}, "") for score in scores])

    assert (size(6, 5, 4, 3, 2, 1), size(6, 4, 4, 3, 2, 1), size(4, 4, 4, 3, 2, 1), size(3, 2, 1)) == (2, 1, 0, 0)


def test_hidden_names_are_in_no_page_image_or_link(get, as_teacher, six_bidders):
    assert b"Quartey0" in get("class_chart", "paths", "svg").content
    page = get(names="hidden")
    for response in (page, *map(as_teacher.get, images(page))):
        assert response.status_code == 200
        assert not re.search(r"Zuleika|Quartey|zq\d|\"/games/", response.content.decode())
    assert re.search(r'reflections/\?[^"]*names=hidden', page.content.decode())


def test_games_from_different_versions_are_pointed_out(get, six_bidders):
    assert "versions of the starting state" not in text_of(get())
    Game.objects.filter(pk=six_bidders[0].pk).update(start_digest="edited")
    assert "2 versions of the starting state" in text_of(get())


def test_a_chart_is_drawn_once_until_a_game_moves_on(get, game, monkeypatch):
    drawn, figure = [], Chart.figure
    monkeypatch.setattr(Chart, "figure", lambda *args: drawn.append(1) or figure(*args))
    let_bot_play(game, "steward", 1)
    first = get("class_chart", "paths", "svg", download="")
    assert first["Content-Disposition"] == 'attachment; filename="class-paths.svg"'
    assert (get("class_chart", "paths", "svg", download="").content, len(drawn)) == (first.content, 1)
    let_bot_play(game, "steward", 1)
    assert get("class_chart", "paths", "svg", download="").content != first.content


def test_the_queries_do_not_grow_with_the_class_and_read_no_blob(get, course, six_bidders):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            get(series="bid")
        return [query["sql"] for query in captured]

    few = queries()
    for number in range(6, 12):
        bidder(course, enrolled(course, number), number, turns=1)
    assert len(queries()) == len(few)
    assert not any('"main_state"."data"' in sql for sql in few)


def test_odd_addresses(get, six_bidders):
    assert "Every student’s path: Score" in text_of(get(series='"\1__x', span="\n"))
    assert {
        get("class_chart", *args).status_code for args in [("pie", "svg"), ("paths", "pdf"), ("setbacks", "svg")]
    } == {404}
    assert get("reflections", page="x").status_code == 200


def test_only_the_courses_faculty_may_look(client_of, course, game, student, other_teacher, site_admin):
    let_bot_play(game, "steward", 1)
    urls = [reverse(route, args=[course.pk]) for route in ("class_debrief", "reflections")]
    urls += [reverse("class_chart", args=[course.pk, key, "svg"]) for key in CHARTS]
    for client in map(client_of, (student, other_teacher, site_admin)):
        assert {client.get(url).status_code for url in urls} == {404}


def test_reflections_with_and_without_names(get, game, course, teacher):
    will = User.objects.create_user("wb7", first_name="Will", last_name="Brontë")
    will.groups.add(course.group)
    text = "<b>I will</b> fish less than Will BRONTE (wb7, w@example.org). ada mensah"
    Reflection.objects.create(game=game, text=text)
    Reflection.objects.create(game=begin(teacher, course), text="Not a student’s.")

    named, hidden = text_of(get("reflections")), get("reflections", names="hidden")
    assert all(part in named for part in ("Ada Mensah", text, "1 of 2", "Yet to write one: 1 Will Brontë"))
    assert "Not a student’s" not in named
    assert "<b>I will</b> fish less than [name] [name] ([name], [name]). [name] [name]" in text_of(hidden)
    assert not re.search(r"Mensah|Bront|\"/games/", hidden.content.decode())
