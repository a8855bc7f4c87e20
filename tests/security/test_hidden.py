"""Nothing hidden reaches a student, on any route and for any engine.

A game is played twice. The second time it has another seed, and whatever the student's view leaves out is changed in
each state that the engine hands to the site. Every answer that the student gets must be the same, byte for byte.
"""

import re
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from unittest.mock import patch
from urllib.parse import urlencode

import pytest
from django.db import connection, transaction
from django.urls import reverse

from engine.registry import engines, get_engine
from engine.simultaneous import PENDING
from main.models import Assignment, Game, State
from main.playing import digest_of, start_game
from main.presentation.mod10 import Mod10Presenter
from tests.helpers import let_bot_play, post_in_order
from tests.security.test_access import ALLOWED, routes

TURNS = 2
NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)
# Jobs and tournaments read no game. test_hidden_in_jobs.py walks their routes.
# test_hidden_live.py walks those of rooms.
STUDENT_ROUTES = {
    name: parameters
    for name, parameters in routes()
    if "student" in ALLOWED.get(name, ()) and not {"job_id", "tournament_id", "room_id"} & set(parameters)
}
ABSENT = object()


def altered(value, shown, variable):
    """The value with each part changed that `shown` lacks or masks."""
    if value == shown:
        return value
    if isinstance(value, dict):
        shown, parts = shown if isinstance(shown, dict) else {}, variable.attributes_by_name
        return {name: altered(part, shown.get(name, ABSENT), parts[name]) for name, part in value.items()}
    if isinstance(value, list):
        shown = shown if isinstance(shown, list) and len(shown) == len(value) else [ABSENT] * len(value)
        return [altered(entry, seen, variable.listof) for entry, seen in zip(value, shown, strict=True)]
    if variable.choices:
        return variable.choices[variable.choices.index(value) - 1]
    if isinstance(value, bool):
        return not value
    if isinstance(value, str):
        return value[::-1] + "x"
    return value + 1 if variable.holds(value + 1) else value - 1


def hidden_changed(engine, state, view, seat):
    """Each variable is changed as far as it can be without changing the seat's view."""
    declared, state = engine.state_shape.attributes_by_name["variables"].attributes_by_name, dict(state)
    for name, value in state["variables"].items():
        changed = altered(value, view["variables"].get(name), declared[name])
        # A list by seat, or by the seats after the first, may hold the seat's own entry too.
        owns = [at for at in (seat, seat - 1) if isinstance(value, list) and 0 <= at < len(value)]
        for candidate in [changed, *([*changed[:at], value[at], *changed[at + 1 :]] for at in owns)]:
            other = state | {"variables": state["variables"] | {name: candidate}}
            if view_or_none(engine, other, seat) == view:
                state = other
                break
    return state


def view_or_none(engine, state, seat):
    try:
        return engine.view(state, seat)
    except (LookupError, ValueError):
        return None


def has_derived_view(engine, state):
    """Whether a seat's own figures are worked out from lists that are hidden as a whole."""
    return engine.is_simultaneous and engine.seats(state) > 1


def disguised(engine, state):
    if PENDING in state["variables"]:  # The step is half played, and is never stored.
        return state
    view = engine.view(state, 0)
    if has_derived_view(engine, state):
        return hidden_changed(engine, state, view, 0)
    other = altered(state, view, engine.state_shape)
    assert engine.view(other, 0) == view
    # A list that is hidden but still empty, as before the deal, has nothing to change.
    secrets = [value for part in state for name, value in state[part].items() if value != view[part].get(name, ABSENT)]
    assert (other != state) == any(value != [] for value in secrets)
    return other


class Walk:
    """A student's requests, and the answers to them."""

    def __init__(self, client):
        self.client, self.answers, self.numbers = client, {}, count()

    def note(self, url, response):
        assert response.status_code < 500
        body = re.sub(rb'name="csrfmiddlewaretoken" value="\w+"', b"", response.getvalue())
        headers = [response.get(name) for name in ("Location", "ETag", "Content-Disposition")]
        self.answers[f"{next(self.numbers)} {url}"] = (response.status_code, headers, body)

    def get(self, url):
        self.note(url, self.client.get(url))

    def post(self, route, game, **fields):
        url = reverse(route, args=[game.pk])
        self.note(url, post_in_order(self.client, url, fields.items(), follow=True))

    def every_route(self, game, assignment, hidden):
        Game.objects.update(started=NOON, last_played=NOON)
        choices = {
            "game_id": [game.pk],
            "course_id": [game.course_id],
            "offering_id": [assignment.pk],
            "assignment_id": [assignment.pk],
            "turn": range(1, game.turn + 1),
            "name": [game.configuration.engine.decisions[0], *hidden],
            "image_type": ["svg"],
            "key": ["mod10"],
        }
        for route, parameters in STUDENT_ROUTES.items():
            for index in range(max((len(choices[name]) for name in parameters), default=1)):
                self.get(reverse(route, args=[choices[name][index % len(choices[name])] for name in parameters]))
        asked = [{"y": name} for name in hidden] + [{"x": name} for name in hidden]
        asked += [{"preset": preset.key} for preset in game.configuration.engine.presets]
        asked += [{"with": game.original_id}] if game.original_id else []
        for query in asked:
            self.get(f"{reverse('graph_csv', args=[game.pk])}?{urlencode(query)}")
        self.post("submit_turn", game, turn=game.turn, no_such_decision=1)
        self.post("submit_turn", game, turn=0)
        self.post("forecast", game, turn=game.turn)


@contextmanager
def undone():
    """Leaves the database as it was, so that the next run has the same ids. PostgreSQL rolls back no sequence."""
    sequences = []
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT sequencename::text, nextval(quote_ident(sequencename)) FROM pg_sequences")
            sequences = cursor.fetchall()
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
        for sequence in sequences:
            cursor.execute("SELECT setval(quote_ident(%s), %s, false)", sequence)


def answers_in_a_game(engine, client, student, course, seed, disguise=lambda state: state):
    with undone(), patch("secrets.randbits", return_value=1):
        start = State.objects.get(key=f"{engine.key}-{engine.version}/{engine.scenarios[0].key}")
        terms = {"high_scores": "names", "shared_luck": True, "seed": seed}
        assignment, _ = Assignment.objects.update_or_create(terms, section=course.sections.get(), state=start)
        game = start_game(student, assignment)
        let_bot_play(game, "random", TURNS)
        assert (game.turn, game.finished) == (TURNS, False)
        start.data = disguise(start.data)
        start.save()
        game.states.filter(turn=0).update(begun_from=start.data)
        game.start_digest = digest_of(start)
        game.save()
        last = game.states.get(turn=TURNS).data
        shown = engine.view(last, 0)
        hidden = [name for part in last for name in last[part] if last[part][name] != shown[part].get(name, ABSENT)]
        if has_derived_view(engine, last):
            hidden = [name for name in last["variables"] if shown["variables"].get(name, []) == []]

        walk = Walk(client)
        walk.every_route(game, assignment, hidden)
        if hidden:
            walk.post("what_if", game, turn=TURNS)
            assert not game.branches.exists()
        Assignment.objects.filter(pk=assignment.pk).update(luck_released=True)
        walk.post("what_if", game, turn=TURNS)
        walk.every_route(game.branches.get(), assignment, hidden)
    return walk.answers


@pytest.fixture
def leaks_of(as_student, student, course):
    def leaks_of(engine):
        rules, states = type(engine), []

        def recorded(method):
            return lambda *arguments: states.append(method(*arguments)) or states[-1]

        def replayed(*arguments):
            return disguised(engine, states.pop(0))

        with patch.multiple(rules, start=recorded(rules.start), step=recorded(rules.step)):
            real = answers_in_a_game(engine, as_student, student, course, seed=1)
        with patch.multiple(rules, start=replayed, step=replayed):
            other = answers_in_a_game(engine, as_student, student, course, 2, lambda state: disguised(engine, state))
        assert real.keys() == other.keys()
        assert sum(status == 200 for status, _headers, _body in real.values()) > len(STUDENT_ROUTES)
        return [request for request in real if real[request] != other[request]]

    return leaks_of


@pytest.mark.parametrize("engine", engines(), ids=lambda engine: f"{engine.key}-{engine.version}")
def test_games_that_differ_only_in_what_is_hidden_look_the_same(engine, leaks_of):
    assert leaks_of(engine) == []


def test_the_walk_finds_a_leak(leaks_of, monkeypatch):
    def peeking(presenter, rules, view):
        result = board(presenter, rules, view)
        result.v.piles_cleared = State.objects.latest("pk").data["variables"]["deck"][:2]
        return result

    board = Mod10Presenter.board
    monkeypatch.setattr(Mod10Presenter, "board", peeking)
    assert any("/reports/1/" in request for request in leaks_of(get_engine("mod10")))
