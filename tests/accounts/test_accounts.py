import re

import pytest
from courseaffils.models import Course
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from main import demo
from tests.helpers import PASSWORD, text_of

NEW_PASSWORD = {"new_password1": "a quite new phrase", "new_password2": "a quite new phrase"}


def sign_in(username, password=PASSWORD, **fields):
    return Client().post(reverse("login"), {"username": username, "password": password, **fields})


def test_sign_in_and_out(client, student):
    assert "correct username and password" in text_of(sign_in("student", "wrong"))
    assert sign_in("student", next="https://example.org/").url == "/"
    page = client.post(reverse("login"), {"username": "student", "password": PASSWORD}, follow=True)
    assert "My games" in text_of(page)
    client.post(reverse("logout"))
    assert client.get("/").url.startswith(reverse("login"))


def test_guessing_locks_one_name_and_not_the_classroom(student, classmate):
    for _ in range(10):
        sign_in("student", "wrong")
    assert "Too many tries" in text_of(sign_in("student"))
    assert sign_in("classmate").status_code == 302


def test_change_password(as_student):
    url = reverse("password_change")
    assert "entered incorrectly" in text_of(as_student.post(url, {"old_password": "wrong", **NEW_PASSWORD}))
    assert "has been changed" in text_of(as_student.post(url, {"old_password": PASSWORD, **NEW_PASSWORD}, follow=True))
    assert sign_in("student", "a quite new phrase").status_code == 302


def test_reset_password_by_a_link_that_works_once(client, student, mailoutbox):
    assert "Check your e-mail" in text_of(client.post(reverse("password_reset"), {"email": student.email}, follow=True))
    link = re.search(r"http://testserver(\S+)", mailoutbox[0].body)[1]
    assert "has been set" in text_of(client.post(client.get(link).url, NEW_PASSWORD, follow=True))
    assert sign_in("student", "a quite new phrase").status_code == 302
    assert "no longer works" in text_of(Client().get(link, follow=True))


@pytest.fixture
def demo_client(db, settings):
    settings.MVSIM_DEMO = True
    demo.install()
    User.objects.get(username="demo-instructor").delete()
    demo.install()
    assert Course.objects.count() == 1
    return Client(HTTP_HOST="127.0.0.1:8000")


@pytest.mark.parametrize(
    ("role", "sees"), [("student", "Start a game"), ("instructor", "Results"), ("admin", "Site administration")]
)
def test_demo_sign_in(demo_client, role, sees):
    assert "Try the demo" in text_of(demo_client.get(reverse("login")))
    assert demo_client.get(reverse("demo_sign_in", args=[role])).status_code == 405
    assert sees in text_of(demo_client.post(reverse("demo_sign_in", args=[role]), follow=True))


@pytest.mark.parametrize(
    "request_from", [{"REMOTE_ADDR": "192.0.2.7"}, {"HTTP_HOST": "testserver"}, {"HTTP_X_FORWARDED_FOR": "192.0.2.7"}]
)
def test_demo_sign_in_is_only_for_this_machine(demo_client, request_from):
    assert "Try the demo" not in text_of(demo_client.get(reverse("login"), **request_from))
    assert demo_client.post(reverse("demo_sign_in", args=["admin"]), **request_from).status_code == 404


def test_demo_accounts_are_useless_outside_demo_mode(demo_client, settings):
    demo_client.post(reverse("demo_sign_in", args=["admin"]))
    settings.MVSIM_DEMO = False
    assert demo_client.get(reverse("admin:index")).status_code == 302
    assert demo_client.post(reverse("demo_sign_in", args=["admin"])).status_code == 404
    assert not any(user.has_usable_password() for user in demo.accounts())


def test_demo_never_signs_in_a_real_account_of_the_same_name(db, settings):
    User.objects.create_user("demo-admin", password=PASSWORD)
    settings.MVSIM_DEMO = True
    demo.install()
    assert Client(HTTP_HOST="localhost").post(reverse("demo_sign_in", args=["admin"])).status_code == 404
