"""Against lti1p3platform, which others wrote: it makes the login and the token, checks ours, and lists the members."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from django.test import Client
from django.urls import reverse
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.service_connector import NamesRoleProvisioningService

from main.models import LmsCourse
from main.people.students import students_of
from tests.lti.conftest import pems
from tests.lti.launches import path_of, signed_in, sync_now
from tests.lti.mock_platform import STUDENT, TEACHER, Answer

MEMBERS = [
    {"user_id": "prof", "roles": TEACHER, "name": "Grace Okoro"},
    {"user_id": "ada", "roles": STUDENT, "name": "Ada Lovelace"},
    {"user_id": "bo", "roles": STUDENT, "name": "Bo Chen"},
]


class Platform(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self, **_params):
        return self._registration


class Given(Request):
    def build_metadata(self, request):
        return request


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class Memberships(NamesRoleProvisioningService):
    def get_member_data_page(self):
        return {"content": MEMBERS, "has_next": False}

    def get_context_by_id(self):
        return Context("theirs", "ECON", "Economics")


@pytest.fixture
def theirs(lms):
    """The mock lends only its HTTP server."""
    keys = pems("shared")
    registration = Registration().set_iss(lms.issuer).set_client_id(lms.client_id).set_deployment_id(lms.deployment_id)
    registration.set_oidc_login_url("http://testserver/lti/login/").set_launch_url("http://testserver/lti/launch/")
    registration.set_platform_private_key(keys["private_pem"]).set_platform_public_key(keys["public_pem"])
    platform = Platform(registration=registration.set_tool_key_set(Client().get("/lti/keys/").json()))

    def members(asked):
        request = Given({"method": asked.method, "headers": asked.headers, "get_data": asked.query})
        service = Memberships(request, platform, f"{lms.url}/members")
        answer = service.handle_resp(service.handle_get_members)
        return Answer(answer.result, answer.code)

    lms.routes = {
        "keys": lambda asked: Answer(platform.get_jwks()),
        "token": lambda asked: Answer(platform.get_access_token(asked.form)),
        "members": members,
    }
    return platform


def launch(platform, lms, member):
    browser, login = Client(), Login(None, platform)
    login.set_lti_message_hint("link")
    sent = browser.get(login.initiate_login(member["user_id"]))
    message = Launch(Given({"get_data": dict(parse_qsl(urlsplit(sent.url).query))}), platform)
    message.set_user_data(member["user_id"], member["roles"], member["name"])
    message.set_resource_link_claim("link")
    message.set_launch_context_claim("theirs", context_title="Economics")
    message.set_nrps(f"{lms.url}/members")
    form = message.lti_launch()
    return browser.post(form.pop("launch_url"), form, follow=True)


def test_launches_and_memberships(theirs, lms):
    page = launch(theirs, lms, MEMBERS[0])
    page.client.post(path_of(page), {"course": "new", "title": "Economics"})
    sync_now()
    course = LmsCourse.objects.get().course
    assert sorted(student.last_name for student in students_of(course)) == ["Chen", "Lovelace"]
    page = launch(theirs, lms, MEMBERS[1])
    assert path_of(page) == reverse("my_games", args=[course.pk])
    assert signed_in(page.client) == students_of(course).get(first_name="Ada")
