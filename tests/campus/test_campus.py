"""Campus sign-in, against a CAS server on loopback."""

import sys

import pytest
import requests
from courseaffils.columbia import CourseStringMapper
from django.contrib.auth import get_user
from django.contrib.auth.models import Group, User
from django.core.exceptions import ImproperlyConfigured
from django.template.loader import render_to_string
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from main.models import CampusIdentity, CourseAffiliation, CourseSection, Invitation, RosterEntry
from main.rosters.applying import apply_plan
from main.rosters.planning import plan_roster
from main.rosters.reading import read_roster
from mvsim import campus_settings
from tests.cas_server import cas_server
from tests.helpers import run, text_of

STUDENTS = "t3.y2030.s001.cw2300.sdev.st.course:columbia.edu"
FACULTY = STUDENTS.replace(".st.", ".fc.")


@pytest.fixture
def cas(db, settings):
    with cas_server() as server:
        settings.CAS_SERVER_URL = server.url
        yield server


@pytest.fixture
def mapped(cas, course, settings):
    settings.COURSEAFFILS_COURSESTRING_MAPPER = CourseStringMapper
    section = CourseSection.objects.create(course=course, name="Monday")
    return CourseAffiliation.objects.create(name=STUDENTS, course=course, section=section)


def way_back(client, **query):
    """Set out for the campus, and give the address to which it returns the browser."""
    campus = client.get(reverse("campus_sign_in"), query).url
    return requests.get(campus, allow_redirects=False, timeout=10).headers["Location"]


def sign_in(cas, name, **attributes):
    cas.person, client = (name, attributes), Client()
    client.get(way_back(client))
    return get_user(client)


def roster(course, text):
    apply_plan(plan_roster(course, read_roster(text).students))


def test_when_it_is_off_there_is_no_button_and_no_route(db, client):
    assert render_to_string("campus/button.html", {"next": "/"}).strip() == ""
    assert {client.get(reverse(route)).status_code for route in ("campus_sign_in", "campus_return")} == {404}


def test_the_button_carries_the_page_that_was_wanted(cas):
    assert 'href="/accounts/campus/?next=/a/%3Fb%3D%22"' in render_to_string("campus/button.html", {"next": '/a/?b="'})


@pytest.mark.parametrize("version", ["2", "3"])
def test_the_first_sign_in_makes_the_account_that_later_ones_find(cas, settings, version):
    settings.CAS_VERSION = version
    user = sign_in(cas, "ZM12", displayName="Müller, Zoë", mail=["zm12@example.edu", "z@example.edu"], sn="")
    assert (user.username, user.get_full_name(), user.email) == ("zm12", "Zoë Müller", "zm12@example.edu")
    assert not user.has_usable_password()
    assert sign_in(cas, "zm12") == user


def test_a_campus_user_never_becomes_a_local_namesake(cas, site_admin):
    user = sign_in(cas, "site-admin", mail=site_admin.email, is_staff="True", is_superuser="True")
    assert (user.username, user.is_staff, user.is_superuser) == ("site-admin-2", False, False)
    unused = User.objects.create_user("unused")
    assert sign_in(cas, "unused") != unused


def test_a_rosters_account_is_adopted(cas, course):
    roster(course, "Username,Name,Email\nzm12,Zoë Müller,typed@example.org")
    user = sign_in(cas, "zm12", mail="zm12@example.edu")
    assert (user, user.get_full_name(), user.email) == (course.students.get(), "Zoë Müller", "zm12@example.edu")


@pytest.mark.parametrize("use", [{"password": "set"}, {"last_login": timezone.now()}, {"is_staff": True}, "faculty"])
def test_one_that_is_in_use_is_not_and_the_newcomer_is_invited(cas, course, other_teacher, use):
    roster(course, "Username,Section\nzm12,Monday")
    local = course.students.get()
    if use == "faculty":
        local.groups.add(*other_teacher.groups.all())
    else:
        User.objects.filter(pk=local.pk).update(**use)
    user = sign_in(cas, "zm12")
    assert (user.username, course.students.get()) == ("zm12-2", local)
    assert user.invitations.get(course=course).section.name == "Monday"


def test_a_roster_that_invited_a_namesake_gets_the_campus_user_instead(cas, course, site_admin):
    roster(course, "Username,Section\nsite-admin,Monday")
    user = sign_in(cas, "site-admin")
    assert (course.students.get(), RosterEntry.objects.get().user, user.sections.get().name) == (user, user, "Monday")
    assert not Invitation.objects.exists()


def test_even_if_the_namesake_declined(cas, course, site_admin):
    roster(course, "site-admin")
    Invitation.objects.get().delete()
    assert sign_in(cas, "site-admin") == course.students.get()


@pytest.mark.parametrize("password", ["!", "set"])
def test_a_student_removed_before_their_first_campus_sign_in_stays_out(cas, mapped, course, password):
    roster(course, "zm12")
    User.objects.update(password=password)
    course.group.user_set.clear()
    assert sign_in(cas, "zm12", affiliation=STUDENTS).is_authenticated
    assert (course.students.count(), Invitation.objects.count()) == (0, 0)


def test_a_roster_of_addresses_is_followed_by_the_campuss_address(cas, course):
    roster(course, "zm12@example.edu")
    user = sign_in(cas, "zm12", mail="ZM12@example.edu")
    assert (user.username, course.students.get(), RosterEntry.objects.get().user) == ("zm12", user, user)


def test_a_later_roster_of_addresses_invites_the_campus_account(cas, course):
    user = sign_in(cas, "zm12", mail="zm12@example.edu")
    roster(course, "zm12@example.edu")
    assert (Invitation.objects.get().user, User.objects.count()) == (user, 1)


def test_a_switched_off_account_stays_out(cas):
    User.objects.filter(pk=sign_in(cas, "zm12").pk).update(is_active=False)
    assert sign_in(cas, "zm12").is_anonymous


@pytest.mark.parametrize("wanted", ["/courses/1/?a=b&c", "//example.org", "https://example.org", "/\\example.org", "x"])
def test_it_returns_only_to_this_site(cas, client, wanted):
    assert client.get(way_back(client, next=wanted)).url == (wanted if wanted.startswith("/courses") else "/")


def test_a_ticket_works_once_and_only_in_the_browser_that_set_out(cas, client):
    address, stranger = way_back(client), Client()
    own_address = way_back(stranger)
    assert "began in another browser" in text_of(stranger.get(address, follow=True))
    client.get(address)
    assert get_user(client).is_authenticated
    replay = own_address.partition("&ticket")[0] + address[address.index("&ticket") :]
    assert "did not confirm" in text_of(stranger.get(replay, follow=True))
    assert get_user(stranger).is_anonymous


@pytest.mark.parametrize("answer", ["Down for repairs", "<html></html>", "<html><body/></html>", None])
def test_a_broken_or_silent_server_is_explained(cas, client, monkeypatch, answer):
    address = way_back(client)
    cas.broken_answer = answer
    if answer is None:
        monkeypatch.setattr("main.campus.server.SECONDS_TO_ANSWER", 0.05)
        cas.is_awake.clear()
    assert "is not answering" in text_of(client.get(address, follow=True))
    assert not CampusIdentity.objects.exists()


def answering(cas, verdict):
    cas.broken_answer = f'<cas:serviceResponse xmlns:cas="http://www.yale.edu/tp/cas">{verdict}</cas:serviceResponse>'


@pytest.mark.parametrize(
    ("code", "level", "said"),
    [
        ("INVALID_SERVICE", "ERROR", "does not accept this site"),
        ("INVALID_TICKET", "WARNING", "Please try again"),
        ("INTERNAL_ERROR", "WARNING", "Please try again"),
    ],
)
def test_a_refusal_is_logged_without_its_secrets(cas, client, caplog, code, level, said):
    answering(cas, f'<cas:authenticationFailure code="{code}">Ticket ST-1 is wrong</cas:authenticationFailure>')
    assert said in text_of(client.get(way_back(client), follow=True))
    logged = f"The CAS server refused a ticket: code='{code}' service='http://testserver/accounts/campus/return/'"
    assert [(one.levelname, one.message) for one in caplog.records if "campus" in one.name] == [(level, logged)]


@pytest.mark.parametrize("wrapper", ["{}", "<cas:attributes>{}</cas:attributes>", "{}<cas:attributes/>"])
@pytest.mark.parametrize("tag", ["<cas:{0}>{1}</cas:{0}>", "<{0}>{1}</{0}>", '<cas:attribute name="{0}" value="{1}"/>'])
def test_attributes_are_read_wherever_and_however_they_are_written(cas, mapped, course, wrapper, tag):
    given = [("givenname", "Zoë"), ("SN", "Müller"), ("Email", "z@example.edu")]
    given += [("Affiliation", "staff"), ("Affiliation", STUDENTS)]
    tags = wrapper.format("".join(tag.format(*pair) for pair in given))
    answering(cas, f"<cas:authenticationSuccess><cas:user>zm12</cas:user>{tags}</cas:authenticationSuccess>")
    user = sign_in(cas, "zm12")
    assert (user.get_full_name(), user.email, course.students.get()) == ("Zoë Müller", "z@example.edu", user)


def test_a_later_sign_in_fills_in_only_what_is_blank(cas):
    sign_in(cas, "zm12")
    sign_in(cas, "zm12", cn="Zoë Müller", mail="z@example.edu")
    user = sign_in(cas, "zm12", cn="Z M", mail="other@example.edu")
    assert (user.get_full_name(), user.email) == ("Zoë Müller", "z@example.edu")


def test_behind_a_proxy_the_campus_is_given_the_public_address(cas, client, settings):
    settings.MVSIM_SITE_URL = "https://mvsim.example.edu"
    settings.ALLOWED_HOSTS = ["testserver", "mvsim.example.edu"]
    client.defaults["HTTP_X_FORWARDED_PROTO"] = "https"
    assert way_back(client).startswith("https://mvsim.example.edu" + reverse("campus_return"))


def test_affiliations_place_students_and_faculty(cas, mapped, course):
    student = sign_in(cas, "zm12", affiliation=STUDENTS)
    teacher = sign_in(cas, "prof", affiliation=[STUDENTS, FACULTY])
    assert (course.students.get(), student.sections.get().name) == (student, "Monday")
    assert (set(teacher.groups.all()), teacher.is_staff) == ({course.group, course.faculty_group}, False)


def test_an_affiliation_is_never_a_groups_name(cas, mapped, course):
    unlinked = FACULTY.replace("sdev", "econ")
    names = [Group.objects.create(name=name).name for name in ("Editors", unlinked)]
    near_misses = [FACULTY + ".example.org", FACULTY.replace(".fc.", ".xx."), ""]
    groups = Group.objects.count()
    user = sign_in(cas, "zm12", affiliation=[*names, course.faculty_group.name, *near_misses])
    assert (user.groups.count(), Group.objects.count()) == (0, groups)


def test_a_removal_lasts_but_a_promotion_arrives(cas, mapped, course):
    user = sign_in(cas, "zm12", affiliation=STUDENTS)
    user.groups.clear()
    assert not sign_in(cas, "zm12", affiliation=STUDENTS).groups.exists()
    assert course.is_true_faculty(sign_in(cas, "zm12", affiliation=FACULTY))


def test_an_affiliation_does_not_move_a_rostered_student(cas, mapped, course):
    roster(course, "Username,Section\nzm12,Friday")
    assert sign_in(cas, "zm12", affiliation=STUDENTS).sections.get().name == "Friday"


def test_the_admin_says_which_course_an_affiliation_means(cas, mapped, course, other_teacher, site_admin, client_of):
    client, url = client_of(site_admin), reverse("admin:main_courseaffiliation_add")
    assert "already exists" in text_of(client.post(url, {"name": FACULTY, "course": course.pk}))
    mapped.delete()
    elsewhere = CourseSection.objects.exclude(course=course).get()
    page = text_of(client.post(url, {"name": "Editors", "course": course.pk, "section": elsewhere.pk}))
    assert "does not read this" in page
    assert "belongs to another course" in page
    client.post(url, {"name": FACULTY, "course": course.pk})
    assert sign_in(cas, "zm12", affiliation=STUDENTS).sections.get().is_default


def test_the_admin_links_an_existing_account(cas, teacher, site_admin, client_of):
    client_of(site_admin).post(reverse("admin:main_campusidentity_add"), {"name": "Prof1", "user": teacher.pk})
    assert sign_in(cas, "prof1") == teacher


def test_the_environment_turns_it_on(tmp_path):
    show = "from django.conf import settings as s; print(s.CAS_SERVER_URL, s.COURSEAFFILS_COURSESTRING_MAPPER.__name__)"
    env = {"MVSIM_CAS_URL": "https://cas.example.edu/cas/login"}
    env["MVSIM_COURSESTRING_MAPPER"] = "courseaffils.columbia.CourseStringMapper"
    printed = run(tmp_path / "data", "shell", "-v0", "-c", show, **env).stdout
    assert printed == "https://cas.example.edu/cas/ CourseStringMapper\n"
    refused = run(tmp_path / "data", "check", MVSIM_COURSESTRING_MAPPER="no.such")
    assert refused.stderr == "mvsim: MVSIM_COURSESTRING_MAPPER cannot be imported: No module named 'no'\n"


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "django_cas_ng", None)
    with pytest.raises(ImproperlyConfigured, match="the cas extra is missing"):
        campus_settings.cas_server("https://cas.example.edu")
