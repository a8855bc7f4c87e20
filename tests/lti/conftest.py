"""`lms` is a registered mock Canvas, and `linked` links its course "econ" to `course`."""

from functools import cache

import pytest
from cryptography.hazmat.primitives import serialization

from main.lti import own_keys, services
from main.models import LmsCourse, LmsKey
from tests.lti.launches import register
from tests.lti.mock_platform import TEACHER, MockPlatform, rsa_key


@cache
def pems(name="tool"):
    key, pem = rsa_key(name), serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    public = key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
    return {"private_pem": private.decode(), "public_pem": public.decode()}


@pytest.fixture
def own_key(db):
    """One key for every test, as making one is slow."""
    services.forget_tokens()
    return LmsKey.objects.create(**pems())


@pytest.fixture
def lms_kind():
    """Override or parametrize it for "moodle"."""
    return "canvas"


@pytest.fixture
def unregistered(own_key, lms_kind):
    with MockPlatform(lms_kind) as lms:
        lms.tool_keys = lambda: {"keys": [own_keys.jwk_of(own_key)]}
        lms.enrol("prof", TEACHER, name="Grace Okoro")
        lms.enrol("ada", name="Ada Lovelace", email="ada@example.edu")
        yield lms


@pytest.fixture
def lms(unregistered, platform):
    return unregistered


@pytest.fixture
def platform(unregistered):
    return register(unregistered)


@pytest.fixture
def linked(lms, platform, course):
    return LmsCourse.objects.create(
        platform=platform,
        deployment_id=lms.deployment_id,
        context_id="econ",
        course=course,
        members_url=f"{lms.url}/members/econ",
    )


@pytest.fixture
def elsewhere():
    """A second server of our own on loopback, at an address that `lms` has not registered."""
    with MockPlatform(client_id="other-client") as other:
        yield other
