"""Against lti1p3platform, which others wrote: it signs launches, checks what we sign, and serves members and grades."""

import json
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
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

from main.models import LmsCourse
from main.models.courses import students_of
from tests.grading.graded import homework, marks, scored
from tests.lti.conftest import pems
from tests.lti.launches import path_of, reply_in, send_grades, signed_in, sync_now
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


class Gradebook(AssignmentsGradesService):
    """The library checks each request and answers it, and leaves the storing to this."""

    items = scores = None

    def find_lineitems(self):
        return {"content": self.items, "has_next": False}

    def update_score(self, line_item_id, score):
        self.scores.append((line_item_id, score["userId"], score["scoreGiven"], score["scoreMaximum"]))
        return UpdateScoreStatus.SUCCESS

    find_lineitem = create_lineitem = update_lineitem = delete_lineitem = get_results = None


@pytest.fixture
def theirs(lms):
    """The mock lends only its HTTP server."""
    keys = pems("shared")
    registration = Registration().set_iss(lms.issuer).set_client_id(lms.client_id).set_deployment_id(lms.deployment_id)
    registration.set_oidc_login_url("http://testserver/lti/login/").set_launch_url("http://testserver/lti/launch/")
    registration.set_deeplink_launch_url("http://testserver/lti/launch/")
    registration.set_platform_private_key(keys["private_pem"]).set_platform_public_key(keys["public_pem"])
    platform = Platform(registration=registration.set_tool_key_set(Client().get("/lti/keys/").json()))

    def members(asked):
        request = Given({"method": asked.method, "headers": asked.headers, "get_data": asked.query})
        service = Memberships(request, platform, f"{lms.url}/members")
        answer = service.handle_resp(service.handle_get_members)
        return Answer(answer.result, answer.code)

    def gradebook(asked):
        body = json.loads(asked.body or "null")
        request = Given({"method": asked.method, "headers": asked.headers, "get_data": asked.query, "json": body})
        service = Gradebook(request, platform, f"{lms.url}/items")
        service.items, service.scores = platform.items, platform.scores
        if asked.path.endswith("/scores"):
            answer = service.handle_resp(service.handle_update_score, line_item_id=asked.path.split("/")[2])
        else:
            answer = service.handle_resp(service.handle_get_lineitems)
        return Answer(answer.result["content"] if answer.result else "", answer.code)

    platform.items, platform.scores = [], []
    lms.routes = {
        "items": gradebook,
        "keys": lambda asked: Answer(platform.get_jwks()),
        "token": lambda asked: Answer(platform.get_access_token(asked.form)),
        "members": members,
    }
    return platform


def launch(platform, lms, member, custom=None, deep_linking=False):
    browser, login = Client(), Login(None, platform)
    login.set_lti_message_hint("link")
    sent = browser.get(login.initiate_login(member["user_id"]))
    message = Launch(Given({"get_data": dict(parse_qsl(urlsplit(sent.url).query))}), platform)
    message.set_user_data(member["user_id"], member["roles"], member["name"])
    message.set_resource_link_claim("link")
    message.set_launch_context_claim("theirs", context_title="Economics")
    message.set_nrps(f"{lms.url}/members")
    message.set_ags(f"{lms.url}/items")
    message.set_custom_parameters_claim(custom or {})
    if deep_linking:
        message.set_dl(f"{lms.url}/return")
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


def test_deep_linking_and_grades(theirs, lms):
    page = launch(theirs, lms, MEMBERS[0], deep_linking=True)
    page = page.client.post(path_of(page), {"course": "new", "title": "Economics"}, follow=True)
    assignment = homework(LmsCourse.objects.get().course, marks(0, 100), out_of=20)
    reply = page.client.post(path_of(page), {"target": f"assignment-{assignment.pk}", "timing": "changes"})
    (link,) = theirs.validate_deeplinking_resp({"JWT": reply_in(reply)})
    theirs.items.append(link["lineItem"] | {"id": f"{lms.url}/items/7"})
    page = launch(theirs, lms, MEMBERS[1], link["custom"])
    assert path_of(page) == reverse("assignment", args=[assignment.course_id, assignment.pk])
    scored(signed_in(page.client), assignment, 60)
    send_grades()
    assert theirs.scores == [("7", "ada", 12, 20)]
