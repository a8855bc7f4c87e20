"""What SQLite and PostgreSQL would each do differently, if they were let."""

import pytest
from django.contrib.auth.hashers import make_password
from django.urls import reverse

from main.accounts.passwords import Argon2
from main.models import Game, State
from tests.helpers import PASSWORD, ROOT, send_plan
from tests.postgres import DATABASE_TESTS

TOO_LARGE = 10**30


def test_json_comes_back_as_it_was_saved(game):
    saved = {"zebra": 1e16, "a": {"yy": -0.0, "x": 1.0}, "nul": "\0", "found": {"deep": 3}}
    game.states.update(report=saved)
    assert repr(game.states.get().report) == repr(saved)
    assert State.objects.filter(report__found__deep=3, report__a__has_key="x").get().game == game
    assert not State.objects.filter(report__found__deep=4).exists()


@pytest.mark.parametrize(("address", "status"), [("/join/a%00b/", 404), ("/accounts/login/?next=%00", 400)])
def test_an_address_with_a_nul_is_refused(client, db, address, status):
    assert client.get(address).status_code == status


def test_a_nul_in_a_form_is_refused_and_stores_nothing(client, as_student, as_teacher, game, own_state):
    assert client.post(reverse("login"), {"username": "a\0b", "password": "c\0d"}).status_code == 200
    assert client.post(reverse("join"), {"code": "a\0b"}).status_code == 200
    assert send_plan(as_student, game, {"build": "a\0b"}).status_code == 422
    as_student.post(reverse("rename_game", args=[game.pk]), {"name": "a\0b"})
    assert Game.objects.values_list("name", "turn").get() == (game.name, 0)
    playtest = reverse("start_playtest", args=[game.course_id, own_state.pk])
    assert as_teacher.post(playtest, {"as_ticked": "", "decisions": "a\0b"}).status_code in (302, 400)
    assert not game.course.jobs.exists()


def test_a_number_too_large_for_its_column_finds_nothing(as_student, game):
    for route, numbers in [("game", [TOO_LARGE]), ("report", [game.pk, TOO_LARGE]), ("my_games", [TOO_LARGE])]:
        assert as_student.get(reverse(route, args=numbers)).status_code == 404


def test_passwords_are_hashed_at_owasps_figures(settings):
    from mvsim.settings import PASSWORD_HASHERS

    settings.PASSWORD_HASHERS = PASSWORD_HASHERS
    hashed = make_password(PASSWORD)
    assert hashed.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")
    assert Argon2().verify(PASSWORD, hashed)


def test_every_test_listed_for_postgresql_exists():
    """One that has been moved or renamed would otherwise stop running there unnoticed."""
    for listed in DATABASE_TESTS:
        path, _, name = listed.partition("::")
        assert f"def {name}" in (ROOT / path).read_text(encoding="utf-8"), listed
