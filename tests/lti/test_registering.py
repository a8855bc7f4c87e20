"""The three ways to register a platform, and the site's own keys."""

import html
import json
import re
from io import StringIO

import pytest
from django.contrib.auth.models import Permission
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from main.lti import services
from main.lti.members import role_in
from main.lti.tool import CANVAS
from main.models import LmsIdentity, LmsKey, LmsLaunch, LmsPlatform, LmsRegistrationLink
from main.operations.erasure import erase
from main.operations.student_export import export_student
from tests.helpers import text_of
from tests.lti.launches import account_of, launch, register, signed_in, sync_now
from tests.lti.mock_platform import TOOL_CONFIGURATION, Answer


@pytest.fixture
def as_admin(client_of, site_admin):
    return client_of(site_admin)


@pytest.fixture
def link(as_admin, unregistered):
    fields = {"name": "Campus LMS", "service_urls": unregistered.url}
    page = as_admin.post(reverse("admin:main_lmsregistrationlink_add"), fields, follow=True)
    return re.search(r'class="to-paste">http://testserver([^<]+)', page.text)[1]


def open_link(link, lms):
    return Client().get(f"{link}&openid_configuration={lms.url}/configuration&registration_token=welcome")


def published():
    return Client().get("/lti/keys/").json()["keys"]


@pytest.mark.parametrize("lms_kind", ["canvas", "moodle"])
def test_a_link_registers_one_platform(link, unregistered, lms_kind):
    lms = unregistered
    assert "Paste this link" in text_of(Client().get(link))
    assert "MVSim is registered" in text_of(open_link(link, lms))
    assert (open_link(link, lms).status_code, len(lms.registrations)) == (403, 1)
    told = lms.registrations[0]
    assert (told["redirect_uris"], told["jwks_uri"]) == (
        ["http://testserver/lti/launch/"],
        "http://testserver/lti/keys/",
    )
    assert ("custom_parameters" in told[TOOL_CONFIGURATION]) == (lms_kind == "canvas")
    in_menu = told[TOOL_CONFIGURATION]["messages"][0].get(f"{CANVAS}course_navigation/default_enabled")
    assert in_menu is (False if lms_kind == "canvas" else None)
    assert "Set up MVSim" in text_of(launch(lms, "prof"))
    platform = LmsPlatform.objects.get()
    assert (platform.name, platform.deployments, platform.token_audience) == ("Campus LMS", [lms.deployment_id], "")
    lms.deployment_id = "another"
    assert launch(lms, "prof").status_code == 400


def test_a_missing_unknown_or_expired_link_calls_nobody(link, unregistered):
    assert [open_link(bad, unregistered).status_code for bad in ("/lti/register/?", link + "0")] == [403, 403]
    LmsRegistrationLink.objects.update(expires=timezone.now())
    assert (open_link(link, unregistered).status_code, unregistered.asked) == (403, [])


def test_a_failed_registration_saves_nothing_and_leaves_the_link_usable(link, unregistered, elsewhere):
    lms, offered = unregistered, unregistered.configuration()
    assert f"openid_configuration is at {elsewhere.url}" in text_of(open_link(link, elsewhere))
    for part, answer, cause in [
        ("configuration", Answer("<p>Hello</p>"), "could not be read"),
        ("configuration", Answer(offered | {"jwks_uri": None}), "jwks_uri is missing"),
        ("configuration", Answer(offered | {"issuer": elsewhere.url}), "issuer is at"),
        ("configuration", Answer(offered | {"registration_endpoint": f"{elsewhere.url}/register"}), "endpoint is at"),
        ("register", Answer("bad scope", 422), "bad scope"),
        ("register", Answer({}), "Client ID: This field is required"),
    ]:
        lms.upcoming[part] = [answer]
        page = open_link(link, lms)
        assert (page.status_code, cause in text_of(page), LmsPlatform.objects.exists()) == (400, True, False)
    assert (open_link(link, lms).status_code, elsewhere.asked) == (200, [])


def test_a_link_never_replaces_a_registration(link, lms):
    assert "already exists" in text_of(open_link(link, lms))
    assert LmsPlatform.objects.get().name == "Canvas"


def test_the_command_can_be_run_again_to_add_a_deployment(lms):
    first, lms.deployment_id = lms.deployment_id, "second"
    assert register(lms).deployments == register(lms).deployments == [first, "second"]


def test_the_command_names_the_option_at_fault(unregistered):
    def add(*changes):
        call_command("add_lms", *unregistered.options(), *changes, stdout=StringIO())

    for change in ("--keys-url=http://lms.example.edu/keys", "--issuer=lms", "--client-id=", "--service-url=x"):
        with pytest.raises(CommandError, match=f"Nothing was saved. {change.partition('=')[0]}:"):
            add(change)
    assert not LmsPlatform.objects.exists()
    add()
    with pytest.raises(CommandError, match="with other URLs"):
        add(f"--keys-url={unregistered.url}/other")


def test_the_admin_registers_by_hand_and_forgets_the_keys_of_an_old_address(as_admin, unregistered):
    lms = unregistered
    fields = {"name": "Moodle", "issuer": lms.url, "client_id": lms.client_id, "is_active": "on"}
    fields |= {f"{part}_url": f"{lms.url}/{part}" for part in ("auth", "token", "keys")}
    add = reverse("admin:main_lmsplatform_add")
    assert "loopback only" in text_of(as_admin.post(add, fields | {"auth_url": "http://lms.example.edu/auth"}))
    as_admin.post(add, fields | {"deployment_ids": f" 1 \r\n\r\n{lms.deployment_id}"})
    assert launch(lms, "prof").status_code == 200
    change = reverse("admin:main_lmsplatform_change", args=[LmsPlatform.objects.get().pk])
    as_admin.post(change, fields | {"keys_url": f"{lms.url}/nothing"})
    assert launch(lms, "prof").status_code == 424


def test_the_pages_are_for_superusers(client_of, teacher, own_key):
    teacher.is_staff = True
    teacher.save()
    teacher.user_permissions.set(Permission.objects.all())
    pages = ["lms_setup", "main_lmsplatform_add", "main_lmsregistrationlink_changelist", "main_lmsidentity_changelist"]
    assert {client_of(teacher).get(reverse(f"admin:{page}")).status_code for page in pages} == {403}


def test_the_setup_page_has_what_to_paste(as_admin, own_key):
    page = as_admin.get(reverse("admin:lms_setup")).text
    canvas = json.loads(html.unescape(re.search(r"<textarea[^>]*>([^<]+)", page)[1]))
    assert canvas["oidc_initiation_url"] == "http://testserver/lti/login/"
    assert page.count("http://testserver/lti/keys/") == 4


def test_the_site_makes_its_key_and_publishes_only_the_public_half(db):
    (key,) = published()
    assert (key.keys(), published()) == ({"kty", "kid", "n", "e", "alg", "use"}, [key])


def test_a_replaced_key_stays_published_for_a_while(as_admin, own_key, lms, linked):
    (old,) = published()
    for _click in range(2):
        as_admin.post(reverse("admin:lms_setup"), {"replace": own_key.pk})
    new, kept = published()
    assert (kept, LmsKey.objects.get(pk=own_key.pk).private_pem) == (old, "")
    services.forget_tokens()
    lms.tool_keys = lambda: {"keys": [new]}
    sync_now()
    assert account_of("ada")
    LmsKey.objects.filter(pk=own_key.pk).update(published_until=timezone.now())
    assert published() == [new]


def test_an_admin_can_point_an_identity_at_another_account(as_admin, lms, linked, course, site_admin, other_teacher):
    former = signed_in(launch(lms, "ada").client)
    address = reverse("admin:main_lmsidentity_change", args=[LmsIdentity.objects.get().pk])
    assert "an admin’s account" in text_of(as_admin.post(address, {"user": site_admin.pk}))
    as_admin.post(address, {"user": other_teacher.pk})
    assert (account_of("ada"), role_in(course, other_teacher), role_in(course, former)) == (
        other_teacher,
        "student",
        "none",
    )


def test_a_students_identity_is_exported_and_erased(lms, linked, platform):
    ada = signed_in(launch(lms, "ada").client)
    (identity,) = json.loads(export_student(ada))["lms_identities"]
    assert (identity["platform"], identity["subject"], identity["courses"][0]["role"]) == ("Canvas", "ada", "student")
    erase(ada)
    assert [rows.count() for rows in (LmsIdentity.objects, linked.members, LmsLaunch.objects)] == [0, 0, 0]
