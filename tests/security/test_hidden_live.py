"""No page, poll or download shows a student another seat's plan or secrets, or the seed, in any game for several.

A student's every route is walked twice. In between, the database gets other seeds, and changes to all that the seat may
not know: the table's states beyond its view, and the other seats' moves, turns and waiting plans. The answers must be
the same, byte for byte. That a seat's stored turns are its views is what `replay_match` confirms.
"""

import re
import sys
import time
from unittest.mock import patch

import pytest
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from engine.registry import engines, get_engine
from main.configurations.installation import install
from main.debrief.match_replay import replay_match
from main.live import snapshot
from main.matches import rounds
from main.matches.tokens import token_for
from main.models import Game, Match, MatchStep, Room, Seat, State, Submission
from main.operations.student_export import export_student
from main.presentation.generic import GenericPresenter
from tests.helpers import ROOT
from tests.live.afterwards.playing import LAKE, RISK, bot_plan, play_until
from tests.matches.rooms import games, playing
from tests.security.test_access import ALLOWED, routes
from tests.security.test_hidden import Walk, altered, hidden_changed

pytestmark = pytest.mark.django_db

SEED = 8_675_309_123_456
SEATS = 4


def start_for_several(engine):
    """The village's is about its lake, and Risk's has no long set-up."""
    seatable = [one for one in engine.scenarios if SEATS in engine.table_sizes(engine.starting_state(one))]
    keys = [f"{engine.key}-{engine.version}/{one.key}" for one in seatable]
    return min(keys, key=lambda key: key not in (LAKE, RISK), default=None)


@pytest.fixture
def public_goods(tmp_path):
    """The example, which has only the generic pages."""
    (info := tmp_path / "public_goods-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: public_goods\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[mvsim.engines]\npublic_goods = public_goods:PublicGoods\n")
    with pytest.MonkeyPatch.context() as paths:
        paths.syspath_prepend(tmp_path)
        paths.syspath_prepend(ROOT / "examples" / "public_goods")
        engines.cache_clear()
        install(get_engine("public_goods"))
        yield "public_goods-1/default"
    engines.cache_clear()
    sys.modules.pop("public_goods", None)


def answers_for(client, game):
    walk, room = Walk(client), game.match.room
    snapshot.forget()
    values = {"game_id": game.pk, "course_id": game.course_id, "room_id": room.pk, "code": room.code}
    values |= {"turn": game.turn, "name": game.configuration.engine.decisions[0], "token": token_for(room, game)}
    for route, parameters in routes():
        is_open = "student" in ALLOWED.get(route, ()) or route == "live_poll"
        if is_open and parameters and values.keys() >= set(parameters) and "experiment" not in route:
            walk.get(reverse(route, args=[values[name] for name in parameters]))
    for preset in game.configuration.engine.presets[:2]:
        walk.get(f"{reverse('graph_csv', args=[game.pk])}?preset={preset.key}")
    walk.post("forecast", game, turn=game.match.step)
    walk.post("submit_turn", game, turn=0)
    return walk.answers | {"their own data": (200, [], export_student(game.player).encode())}


def change_all_that_is_hidden(game):
    engine, other_seats = game.configuration.engine, Game.objects.exclude(pk=game.pk)
    for model in (Room, Match, Game):
        model.objects.update(seed=1)
    for step in MatchStep.objects.all():
        view = engine.view(step.data, game.seat)
        moves = [move if move["seat"] == game.seat else move | {"decisions": {}} for move in step.moves]
        MatchStep.objects.filter(pk=step.pk).update(
            data=hidden_changed(engine, step.data, view, game.seat), moves=moves
        )
    State.objects.filter(game__in=other_seats).update(data={}, series={}, moves=[], report={}, marks=[], score=-1)
    other_seats.update(score=F("score") + 7, trouble="Changed")
    for plan in Submission.objects.exclude(seat=game.seat):
        Submission.objects.filter(pk=plan.pk).update(
            decisions=altered(plan.decisions, None, engine.decisions_shape), typed={"changed": "yes"}
        )


def leaks_in(key, client):
    room = playing(SEATS, key, table_size=SEATS, seed=SEED, has_chat=True)
    engine = room.configuration.engine
    play_until(room, 1, lambda game: "random")
    game = games(room)[1]
    if engine.is_simultaneous:
        for other in games(room)[2:]:
            rounds.submit(other, game.match.step, bot_plan(other, "random"), {"typed": "secret"})
    assert replay_match(game.match_id) is None
    client.force_login(game.player)
    with patch("django.utils.timezone.now", return_value=timezone.now()), patch("time.time", return_value=time.time()):
        Seat.objects.update(seen=timezone.now())  # As a poll does, but only now and then.
        real = answers_for(client, game)
        before = list(MatchStep.objects.values_list("data"))
        change_all_that_is_hidden(game)
        assert list(MatchStep.objects.values_list("data")) != before
        other = answers_for(client, game)
    assert sum(status == 200 for status, _headers, _body in real.values()) > 12
    has_seed = [url for url, (*_rest, body) in real.items() if str(SEED).encode() in re.sub(rb"\D", b"", body)]
    return has_seed + [url for url in real if real[url] != other[url]]


@pytest.mark.parametrize("key", [key for engine in engines() if (key := start_for_several(engine))])
def test_tables_that_differ_only_in_what_is_hidden_from_a_seat_look_the_same(key, client):
    assert leaks_in(key, client) == []


def test_so_do_those_of_an_outside_engine(public_goods, client):
    assert leaks_in(public_goods, client) == []


@pytest.mark.parametrize(
    "peek",
    [
        lambda: Submission.objects.latest("pk").decisions["contribution"],
        lambda: MatchStep.objects.latest("pk").data["variables"]["totals"][0],
    ],
    ids=["a plan", "a secret"],
)
def test_the_walk_finds_a_leak(peek, public_goods, client, monkeypatch):
    def peeking(presenter, rules, view, board=GenericPresenter.board):
        return board(presenter, rules, view | {"variables": view["variables"] | {"share": peek()}})

    monkeypatch.setattr(GenericPresenter, "board", peeking)
    assert leaks_in(public_goods, client)
