"""Each refused launch has a 4xx, a page, a line in the log, and signs nobody in."""

import html
import re
import time
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from main.lti import platform_keys
from main.models import LmsLaunch, LmsPlatform
from main.web import lanes
from mvsim.logs import SafeFormatter
from tests.helpers import text_of
from tests.lti.launches import account_of, answer_for, launch, signed_in
from tests.lti.mock_platform import CLAIM, Answer, rsa_key

pytestmark = pytest.mark.usefixtures("linked")


@pytest.fixture
def check(caplog):
    def check(page, cause, status=400):
        assert (page.status_code, signed_in(page.client)) == (status, None)
        assert cause in text_of(page)
        logged = [SafeFormatter().format(record) for record in caplog.records if record.name == "main.lti"]
        assert cause in logged[-1]

    return check


def bad_claims(now):
    return [
        ({"exp": now - 100, "iat": now - 160}, "has expired"),
        ({"exp": None}, "no exp claim"),
        ({"exp": now + 400 * 86400}, "more than a day"),
        ({"exp": float("inf")}, "malformed"),
        ({"exp": 10**400}, "malformed"),
        ({"exp": [now]}, "malformed"),
        ({"iat": now + 600}, "dated in the future"),
        ({"iss": "https://other.example.edu"}, "issuer is 'https://other.example.edu'"),
        ({"aud": "another-tool"}, "not client_id='10000000000042'"),
        ({"aud": ["10000000000042", "another-tool"]}, "addressed to"),
        ({"azp": "another-tool"}, "addressed to"),
        ({"nonce": "another"}, "belongs to another launch"),
        ({"nonce": None}, "no nonce claim"),
        ({"sub": None}, "no sub claim"),
        ({"sub": "s" * 256}, "at most 255"),
        ({"sub": "a\0"}, "printable"),
        ({"extra": float("nan")}, "malformed"),
        ({CLAIM + "deployment_id": "8:new"}, "deployment_id='8:new' is not registered"),
        ({CLAIM + "deployment_id": None}, "no deployment_id"),
        ({CLAIM + "version": "1.1"}, "expected 1.3.0"),
        ({CLAIM + "message_type": "LtiStartProctoring"}, "no message of type"),
        ({CLAIM + "resource_link": "text"}, "not valid LTI 1.3"),
        ({CLAIM + "roles": None}, "Missing Roles"),
        ({CLAIM + "context": None}, "names no context"),
    ]


def test_bad_claims(lms, check):
    for claims, cause in bad_claims(int(time.time())):
        check(launch(lms, "ada", claims=claims), cause)
    assert not User.objects.exists()


def test_bad_signatures(lms, check):
    forgeries = [
        (lambda claims: jwt.encode(claims, rsa_key("another"), "RS256", {"kid": lms.kid}), "fits no key"),
        (lambda claims: jwt.encode(claims, lms.key, "RS256", {"kid": "unknown"}), "kid 'unknown'"),
        (lambda claims: jwt.encode(claims, None, "none"), "algorithm is 'none'"),
        (lambda claims: jwt.encode(claims, "s" * 32, "HS256", {"kid": lms.kid}), "algorithm is 'HS256'"),
        (lambda claims: lms.sign([claims]), "malformed"),
        (lambda claims: "é.b.c", "not a JWT"),
        (lambda claims: "", "is missing"),
    ]
    for forge, cause in forgeries:
        browser = Client()
        form = answer_for(browser, lms, "ada")
        claims = jwt.decode(form["id_token"], options={"verify_signature": False})
        check(browser.post("/lti/launch/", form | {"id_token": forge(claims)}), cause)


def test_a_token_works_once(lms, check):
    browser = Client()
    form = answer_for(browser, lms, "ada")
    assert browser.post("/lti/launch/", form).status_code == 302
    check(browser.post("/lti/launch/", form), "used before")
    fresh = answer_for(browser, lms, "ada")
    check(browser.post("/lti/launch/", fresh | {"id_token": form["id_token"]}), "belongs to another launch")


def test_only_the_browser_that_began_a_launch_can_finish_it(lms, check):
    browser = Client()
    form = answer_for(browser, lms, "ada")
    check(Client().post("/lti/launch/", form), "without its cookie")
    arrival = browser.post("/lti/launch/", form).url
    check(Client().get(arrival), "without its cookie")
    assert browser.get(arrival, follow=True).status_code == 200


def test_a_browser_that_dropped_the_cookie_is_offered_a_window(lms):
    page = Client().post("/lti/launch/", answer_for(Client(), lms, "ada"))
    assert "frame-ancestors *" in page["Content-Security-Policy"]
    window = Client()
    sent = window.get(html.unescape(re.search(r'href="([^"]+)" target="_blank"', page.text)[1]))
    window.post("/lti/launch/", lms.authorize(dict(parse_qsl(urlsplit(sent.url).query))), follow=True)
    assert signed_in(window) == account_of("ada")


def test_a_late_unknown_or_failed_answer(lms, check):
    browser = Client()
    form = answer_for(browser, lms, "ada")
    check(browser.get(f"/lti/launches/{form['state']}/"), "never accepted")
    check(browser.post("/lti/launch/", {"state": form["state"], "error": "login_required"}), "'login_required'")
    form = answer_for(browser, lms, "ada")
    LmsLaunch.objects.update(expires=timezone.now())
    for posted in (form, {}, {"state": "\0"}):
        check(browser.post("/lti/launch/", posted), "missing, unknown")
    check(browser.get("/lti/launch/"), "without a post")
    answer_for(browser, lms, "ada")
    assert LmsLaunch.objects.count() == 1


def test_bad_logins(lms, check):
    for change, cause in [
        ({"iss": ""}, "has no iss"),
        ({"login_hint": ""}, "has no login_hint"),
        ({"iss": "a\0"}, "is not text"),
        ({"lti_message_hint": "h" * 4001}, "at most 4,000"),
        ({"iss": "https://other.example.edu"}, "issuer='https://other.example.edu'"),
        ({"client_id": "10000000000043"}, "client_id='10000000000043'"),
    ]:
        check(Client().post("/lti/login/", lms.login_form("ada") | change), cause)
    assert not LmsLaunch.objects.exists()


def test_a_platform_that_is_switched_off(lms, check):
    browser = Client()
    form = answer_for(browser, lms, "ada")
    LmsPlatform.objects.update(is_active=False)
    check(browser.post("/lti/launch/", form), "switched off", 403)
    check(browser.post("/lti/login/", lms.login_form("ada")), "switched off", 403)


@pytest.mark.parametrize("change", [{"is_active": False}, {"is_staff": True}, {"is_superuser": True}])
def test_no_launch_opens_an_admins_or_a_closed_account(lms, check, change):
    launch(lms, "ada")
    User.objects.update(**change)
    check(launch(lms, "ada"), "switched off, or has an admin's rights", 403)


def test_a_student_cannot_deep_link(lms, check):
    check(launch(lms, "ada", deep_linking=True), "non-instructor", 403)


def test_keys_that_cannot_be_read(lms, check):
    for answer in (Answer("<p>Maintenance</p>"), Answer({"keys": "none"}), Answer([]), Answer("Gone", 404)):
        lms.upcoming["keys"] = [answer]
        check(launch(lms, "ada"), "keys could not be fetched", 424)
    lms.upcoming["keys"] = [Answer({"keys": [{"kty": "RSA", "kid": lms.kid, "n": "!", "e": 3}]})]
    check(launch(lms, "ada"), "fits no key")
    assert launch(lms, "ada").status_code == 200


def test_a_silent_platform_is_waited_for_once_and_in_a_lane_of_its_own(lms, check, monkeypatch):
    monkeypatch.setattr(platform_keys, "SECONDS_TO_ANSWER", 0.3)
    lms.upcoming["keys"] = [Answer(delay=60)]
    for _student in range(3):
        check(launch(lms, "ada"), "took too long", 424)
    assert lms.count("keys") == 1
    assert lanes.lane_of("/lti/launch/") == lanes.lane_of("/lti/register/") != lanes.MAIN


def test_unknown_keys_cause_a_bounded_number_of_fetches(lms, monkeypatch):
    monkeypatch.setattr(platform_keys, "MOST_FETCHES_A_MINUTE", 2)
    launch(lms, "ada")
    lms.sign = lambda claims: jwt.encode(claims, lms.key, "RS256", {"kid": "unknown"})
    assert [launch(lms, "ada").status_code for _again in range(3)] == [400, 424, 424]
    del lms.sign
    assert (launch(lms, "ada").status_code, lms.count("keys")) == (200, 2)
