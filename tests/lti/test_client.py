"""Requests to a platform: where they may go, how long they may take, and their tokens."""

import gzip

import pytest

from main.lti import client
from main.lti.addresses import origin_of
from main.lti.client import PlatformFault, calling
from main.lti.services import connected
from tests.lti.launches import register
from tests.lti.mock_platform import MEMBERS_SCOPE, Answer


def fetch(lms, seconds=None):
    with calling([lms.url], seconds) as session:
        return session.get(f"{lms.url}/keys").json()


def members(platform, lms):
    with connected(platform) as connector:
        return connector.make_service_request([MEMBERS_SCOPE], f"{lms.url}/members/econ")["body"]["members"]


def test_which_addresses_a_platform_may_have():
    assert str(origin_of("HTTPS://LMS.example.edu:443/a?b=c")) == "https://lms.example.edu"
    assert all(map(origin_of, ["http://localhost:81", "http://127.0.0.1/a", "http://[::1]:81/"]))
    refused = """http://lms.example.edu http://127.0.0.1.example.edu https://a@lms.example.edu ftp://lms.example.edu
        https://lms.example.edu\\@other.example.edu https://lms.example.edu:99999 lms.example.edu https://"""
    assert [address for address in refused.split() if origin_of(address)] == []


def test_a_redirect_is_followed_only_within_the_platform(lms, elsewhere):
    lms.upcoming["keys"] = [Answer("", 302, {"Location": "/keys?moved"})]
    assert fetch(lms)["keys"]
    for target, reason in [(f"{elsewhere.url}/keys", "did not call"), ("http://[", "could not be r")]:
        lms.upcoming["keys"] = [Answer("", 302, {"Location": target})]
        with pytest.raises(PlatformFault, match=reason):
            fetch(lms)
    assert elsewhere.asked == []


def test_an_answer_is_limited_in_time_and_size(lms, monkeypatch):
    monkeypatch.setattr(client, "MOST_BYTES", 1_000_000)
    for answer, reason in [
        (Answer(delay=60), "too long"),
        (Answer("x" * 2000, drip=0.02), "too long"),
        (Answer("x" * 1_000_001), "larger than 1 MB"),
        (Answer(gzip.compress(b"x" * 3_000_000), headers={"Content-Encoding": "gzip"}), "larger than 1 MB"),
        (Answer("{}", headers={"Content-Length": 50}), "could not be reached"),
        (Answer("[" * 100_000), "could not be read"),
    ]:
        lms.upcoming["keys"] = [answer]
        with pytest.raises(PlatformFault, match=reason):
            fetch(lms, 0.2 if reason == "too long" else None)


def test_a_token_is_reused_and_replaced_when_the_platform_forgets_it(lms, platform):
    assert members(platform, lms) == members(platform, lms)
    assert lms.count("token") == 1
    lms.tokens.clear()
    assert (len(members(platform, lms)), lms.count("token")) == (2, 2)


def test_each_client_id_has_its_own_token(lms, platform):
    members(platform, lms)
    lms.client_id = "another-campus"
    members(register(lms), lms)
    assert len({asked.headers["Authorization"] for asked in lms.asked if "members" in asked.path}) == 2


def test_a_refused_token_is_not_taken_for_the_services_own_verdict(lms, platform):
    platform.token_audience = "https://wrong.example.edu"
    with pytest.raises(PlatformFault, match="refused MVSim an access token") as raised:
        members(platform, lms)
    assert (raised.value.status, raised.value.may_pass) == (0, True)
