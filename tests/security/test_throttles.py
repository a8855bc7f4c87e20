from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.cache import cache
from django.db.models import F
from django.test import Client
from django.urls import reverse

from main.models import Strike
from main.web import throttles
from tests.helpers import PASSWORD, let_bot_play, send_plan


@pytest.fixture
def visitor(settings):
    """A browser at some address, which reaches the site through its proxy."""
    settings.MVSIM_SITE_URL = "https://testserver"
    return lambda address: Client(HTTP_X_FORWARDED_FOR=address, HTTP_X_FORWARDED_PROTO="https")


def test_wrong_passwords_lock_one_name_at_one_clients_address(visitor, student, classmate):
    def sign_in(address, name, password=PASSWORD):
        return visitor(address).post(reverse("login"), {"username": name, "password": password}).status_code

    for number in range(10):
        sign_in(f"198.51.100.{number}, 2001:db8::{number}", "student", "wrong")
    assert sign_in("2001:db8::ff", "student") == 429
    assert sign_in("2001:db8::ff", "classmate") == 302
    assert sign_in("192.0.2.7", "student") == 302


def test_wrong_codes_are_counted_in_the_database_for_a_minute(visitor, course, monkeypatch):
    monkeypatch.setattr("main.people.join_codes.MOST_WRONG_CODES", 3)
    link = reverse("join_section", args=[course.sections.get().join_code])
    for code in "ABC":
        visitor("192.0.2.7").get(reverse("join_section", args=[code]))
    cache.clear()
    assert [visitor(address).get(link).status_code for address in ("192.0.2.7", "192.0.2.8")] == [429, 200]
    Strike.objects.update(expires=F("expires") - timedelta(minutes=1))
    assert visitor("192.0.2.7").get(link).status_code == 200
    visitor("192.0.2.7").get(reverse("join_section", args=["D"]))
    assert Strike.objects.count() == 1


def test_reset_mail_is_limited_for_an_account_and_for_a_network(visitor, student, classmate, mailoutbox, monkeypatch):
    def ask(email, address="192.0.2.7"):
        return visitor(address).post(reverse("password_reset"), {"email": email}).status_code

    monkeypatch.setattr("main.accounts.views.MOST_RESET_ADDRESSES", 2)
    assert {ask(student.email) for _ in range(5)} | {ask(classmate.email)} == {302}
    assert [mail.to[0] for mail in mailoutbox] == [student.email] * 3 + [classmate.email]
    assert (ask("nobody@example.org"), ask("nobody@example.org", "192.0.2.8")) == (429, 302)


@pytest.fixture
def spend_all_but(rf, monkeypatch):
    monkeypatch.setattr(throttles, "time", SimpleNamespace(monotonic=lambda: 0.0))

    def spend(user, rate, left):
        request = rf.get("/")
        request.user = user
        for _ in range(rate.a_minute - left):
            throttles.spend(request, rate)

    return spend


@pytest.mark.parametrize(
    ("rate", "names"),
    [
        (throttles.EXPORTS, ["export_turns", "export_grades", "graph_csv", "tournament_grades"]),
        (throttles.NEW_GAMES, ["start_game", "try_state", "what_if", "playtest_game"]),
    ],
)
def test_costly_routes_share_an_allowance(as_teacher, teacher, spend_all_but, rate, names):
    spend_all_but(teacher, rate, 0)
    for name in names:
        ids = 1 if name in ("export_turns", "export_grades", "graph_csv", "what_if") else 2
        response = as_teacher.get(reverse(name, args=[1] * ids))
        assert (response.status_code, response["Retry-After"]) == (429, "5"), name


def test_too_many_forecasts_stop_only_that_users_forecasts(as_student, client_of, classmate, game, spend_all_but):
    spend_all_but(game.player, throttles.FORECASTS, 2)
    assert [send_plan(as_student, game, route="forecast").status_code for _ in range(3)] == [200, 200, 429]
    assert client_of(classmate).post(reverse("forecast", args=[game.pk])).status_code == 404
    assert send_plan(as_student, game).status_code == 302


def test_an_allowance_comes_back_evenly(rf, student, monkeypatch):
    request, rate = rf.get("/"), throttles.EXPORTS
    request.user = student
    for now, allowed in ((0, rate.a_minute), (30, rate.a_minute // 2), (1000, rate.a_minute)):
        monkeypatch.setattr("main.web.throttles.time.monotonic", lambda now=now: now)
        for _ in range(allowed):
            throttles.spend(request, rate)
        with pytest.raises(throttles.TooFast):
            throttles.spend(request, rate)


def test_only_charts_that_must_be_drawn_count(as_student, game, monkeypatch):
    monkeypatch.setattr(throttles, "CHARTS", throttles.Rate("charts", 1))
    let_bot_play(game, "idle", turns=1)
    cache.clear()
    urls = [reverse("graph_image", args=[game.pk, kind]) for kind in ("svg", "svg", "png")]
    assert [as_student.get(url).status_code for url in urls] == [200, 200, 429]
