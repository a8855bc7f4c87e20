"""An engine that raises, or that is no longer installed."""

from unittest.mock import patch

import pytest
from django.db import transaction
from django.urls import resolve, reverse

from engine import registry
from main.configurations import rules
from main.debrief.replay import replay
from main.debrief.what_if import branch
from main.models import Assignment, Game, Reflection, State
from main.presentation.generic import GenericPresenter
from tests.helpers import begin, controls_of, form_of, let_bot_play, post_in_order, text_of, variables_of
from tests.security.test_access import ALLOWED, invited, routes, url_of  # noqa: F401

pytestmark = pytest.mark.faults

ENGINE_PARTS = "settle to_move step view opponent ending score_parts rounds length series marks setbacks".split()  # noqa: SIM905
READABLE = """my_games game history report debrief compare graphs graph_image graph_csv rename_game high_scores
teach class_games reflections class_statistics class_high_scores class_debrief class_chart exports export_turns
export_grades states export_state events people experiments experiment playtests tournaments tournament
tournament_grades job_file"""
SLOW_TO_MAKE = {"tournament": "tournament_match", "playtest": "playtest_game"}


def forget_compiled_rules():
    rules.rules_of.cache_clear()
    rules._compiled.cache_clear()


@pytest.fixture
def uninstall(monkeypatch):
    """As a restart after `pip uninstall` would."""
    everything = registry.engines()

    def uninstall(is_gone):
        left = tuple(engine for engine in everything if not is_gone(engine))
        for module in ("engine.registry", "main.models.configurations"):
            monkeypatch.setattr(f"{module}.engines", lambda: left)
        forget_compiled_rules()

    yield uninstall
    forget_compiled_rules()


@pytest.fixture
def auction(student, course):
    game = begin(student, course, "auction-1/default")
    let_bot_play(game, "random", turns=1)
    return game


def bid(client, game):
    return post_in_order(client, reverse("submit_turn", args=[game.pk]), [("turn", 1), ("bid", 4321)])


def stored():
    return list(Game.objects.values()), list(State.objects.exclude(game=None).values())


def test_an_engine_that_raises_anywhere_spoils_nothing(auction, course, as_student, as_teacher):
    engine, before = type(auction.configuration.engine), stored()
    as_student.raise_request_exception = False
    places = [(engine, name) for name in ENGINE_PARTS] + [(GenericPresenter, "read_form")]
    for owner, name in places:
        with patch.object(owner, name, side_effect=RuntimeError("the secret is 42")):
            answer = bid(as_student, auction)
            others = [reverse("my_games", args=[course.pk]), reverse("history", args=[auction.pk])]
            assert {as_student.get(url).status_code for url in others} == {200}, name
            assert as_teacher.get(reverse("class_games", args=[course.pk])).status_code == 200, name
        assert "simulation failed" in text_of(answer) or "The fault is ours" in text_of(answer), name
        assert "the secret" not in text_of(answer)
        assert ("bid", "4321") in [(one.get("name"), one.get("value")) for one in controls_of(answer)], name
        assert stored() == before, name
    assert bid(as_student, auction).status_code == 302
    auction.refresh_from_db()
    assert (auction.turn, replay(auction)) == (2, None)


def test_a_bot_that_raises_plays_nothing(auction, as_student):
    before = stored()
    with patch.dict(auction.configuration.engine.bots, random=lambda *_: {}["bid"]):
        answer = bid(as_student, auction)
    assert "simulation failed" in text_of(answer)
    assert (form_of(answer)["bid"], stored()) == (["4321"], before)


def test_an_engine_that_cannot_start_uses_no_attempt(auction, course, as_student):
    before = stored()
    with patch.object(type(auction.configuration.engine), "start", side_effect=RuntimeError):
        answer = as_student.post(reverse("start_game", args=[course.pk, auction.offering_id]), follow=True)
    assert "no game began" in text_of(answer)
    assert stored() == before


def test_a_presenter_that_raises_leaves_what_is_stored(auction, as_student):
    with patch.object(GenericPresenter, "board", side_effect=RuntimeError):
        for url in (auction.get_absolute_url(), reverse("report", args=[auction.pk, 1])):
            page = as_student.get(url)
            assert page.status_code == 500
            assert "this is what was stored" in text_of(page)


def test_every_route_works_or_explains_without_its_engine(url_of, uninstall, game, request, client_of, course):  # noqa: F811
    # A tournament or a test-play is slow to make, so its routes share one.
    shared = {word: resolve(url_of(route)).kwargs for word, route in SLOW_TO_MAKE.items()}
    shared["tournament"] |= {"tournament_id": course.tournaments.get().pk, "job_id": course.tournaments.get().job_id}
    shared["playtest"] |= {"key": "paths", "name": "cash", "image_type": "svg", "state_id": game.starting_state_id}
    urls = {}
    for route, names in routes():
        if known := next((values for word, values in shared.items() if word in route), None):
            urls[route] = reverse(route, kwargs={name: known[name] for name in names})
        elif route in ALLOWED:
            urls[route] = url_of(route)
    Assignment.objects.update(luck_released=True)
    game.refresh_from_db()
    urls["compare"] = reverse("compare", args=[branch(game, 1).pk])
    people = {name: request.getfixturevalue(name) for name in ("student", "teacher", "invited")}
    uninstall(lambda engine: engine.key in ("village", "dilemma"))

    statuses, broken = {}, {}
    for route, url in urls.items():
        client = client_of(people[max(ALLOWED[route] & people.keys())])
        for method in ("get", "post"):
            with transaction.atomic():
                try:
                    answer = getattr(client, method)(url, {"turn": 1} if method == "post" else {}, follow=True)
                    answer.getvalue()
                    statuses[route, method] = answer.status_code
                except Exception as error:
                    broken[route, method] = repr(error)
                transaction.set_rollback(True)
    assert broken == {}
    assert max(statuses.values()) < 500
    assert {route: statuses[route, "get"] for route in READABLE.split() if statuses[route, "get"] != 200} == {}


@pytest.mark.parametrize("versions", [{1}, {1, 2}], ids=["upgraded", "removed"])
def test_a_game_without_its_engine_stays_readable_and_says_so(auction, as_student, course, uninstall, versions):
    worth, before = variables_of(auction)["worth"], stored()
    uninstall(lambda engine: engine.key == "auction" and engine.version in versions)

    as_student.post(reverse("reflect", args=[auction.pk]), {"text": "I bid too high.", "version": ""})
    assert Reflection.objects.get().text == "I bid too high."
    pages = {
        route: as_student.get(reverse(route, args=[auction.pk]))
        for route in ("game", "debrief", "history", "graphs", "graph_csv", "game_equations")
    }
    pages["report"] = as_student.get(reverse("report", args=[auction.pk, 1]))
    pages["list"] = as_student.get(reverse("my_games", args=[course.pk]))
    pages["turn"] = bid(as_student, auction)
    for route in ("game", "debrief", "report", "list", "turn"):
        assert "cannot go on" in text_of(pages[route]), route
    assert "I bid too high." in text_of(pages["debrief"])
    assert not [route for route, page in pages.items() if str(worth).encode() in page.getvalue().replace(b",", b"")]
    assert stored() == before


def test_the_grade_file_is_the_same_without_the_engine(game, course, as_teacher, uninstall):
    let_bot_play(game, "idle")
    url = reverse("export_grades", args=[course.pk])
    grades = as_teacher.get(url).getvalue()
    uninstall(lambda engine: True)
    assert b"student" in grades
    assert as_teacher.get(url).getvalue() == grades
