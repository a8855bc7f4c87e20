"""Walks every route, the admin's too, with awkward text wherever a user can put some."""

import csv
import io
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from courseaffils.models import Course
from django.contrib import admin
from django.contrib.auth.models import User
from django.db import connection
from django.db.models import Value
from django.db.models.functions import Concat
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from engine.registry import get_engine
from main import models
from main.web.middleware import POLICY
from tests.helpers import PASSWORD, address, begin, let_bot_play
from tests.security.test_access import ALLOWED, invited, url_of  # noqa: F401 - Fixtures.
from tests.tournaments.tournament_helpers import play, send_entry, set_up

AWKWARD = "=SUM(1)<zz>\"' zz=1 $x$ $^$ %s &amp;\r\nZq"
WRITTEN_BY_USERS = {
    Course: "title",
    User: "first_name last_name",
    models.Configuration: "name",
    models.CourseSection: "name",
    models.Event: "name message",
    models.Game: "name briefing trouble",
    models.Job: "title",
    models.Offering: "briefing",
    models.Reflection: "text",
    models.Room: "name briefing",
    models.State: "name description",
    models.Tournament: "name instructions",
    models.TournamentEntry: "name",
}
MAY_LEAD_ELSEWHERE = ["https://elsewhere.example/", "//elsewhere.example", "/\\elsewhere.example", "javascript:x"]


def write_awkward_text():
    for model, fields in WRITTEN_BY_USERS.items():
        # With the row's id, as some names must differ.
        text = Concat(Value(AWKWARD), "pk", output_field=model._meta.get_field(fields.split()[0]))
        model.objects.update(**dict.fromkeys(fields.split(), text))


class Inspector(HTMLParser):
    """Collects what the policy would block, and any markup that was a user's text."""

    def __init__(self, page):
        super().__init__()
        self.faults = []
        self.feed(page)

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        is_inline_script = tag == "script" and "src" not in attributes and attributes.get("type") != "application/json"
        if (
            tag in ("zz", "style")
            or is_inline_script
            or any(name in ("zz", "style") or name.startswith("on") for name in attributes)
            or any((attributes.get(name) or "").startswith("javascript:") for name in ("href", "action", "src"))
        ):
            self.faults.append(self.get_starttag_text())


def inspect(response):
    """The response's faults, and whether the awkward text is in it."""
    body = response.getvalue().decode("utf-8-sig")
    kind, faults = response["Content-Type"].partition(";")[0], []
    if kind == "text/html":
        faults += Inspector(body).faults + ["no policy"] * (response["Content-Security-Policy"] != POLICY)
        faults += ["escaped twice"] * ("&amp;lt;zz" in body)
    elif kind == "image/svg+xml":
        faults += [part.tag for part in ElementTree.fromstring(body).iter() if part.tag.endswith(("zz", "script"))]
    elif kind == "text/csv":
        faults += [cell for row in csv.reader(io.StringIO(body, newline="")) for cell in row if cell.startswith("=")]
    if not re.fullmatch(r'(attachment; filename="[\w.-]+")?', saved_as := response.get("Content-Disposition", "")):
        faults.append(saved_as)
    return faults, kind if "SUM(1)" in body else None


def assert_all_text(visits, *kinds_with_awkward_text):
    found = [(url, *inspect(client.get(url))) for client, url in visits]
    assert {url: faults for url, faults, _ in found if faults} == {}
    assert {kind for _, _, kind in found} >= set(kinds_with_awkward_text)


def test_users_text_stays_text_and_no_page_has_inline_code(url_of, client_of, request, game, course):  # noqa: F811
    """A tournament must be played to have pages, so it has a test of its own."""
    clients = {name: client_of(request.getfixturevalue(name)) for name in ("student", "teacher", "invited")}
    models.Reflection.objects.create(game=game, text="")
    routes = [route for route in ALLOWED if "tournament" not in route and route not in ("yardstick_chart", "job_file")]
    visits = [(clients[min(ALLOWED[route] & clients.keys())], url_of(route)) for route in routes]
    visits += [(Client(), reverse(route)) for route in ("login", "join", "password_reset", "password_reset_done")]
    visits += [(Client(), reverse("join_section", args=[course.sections.first().join_code]))]
    # A chart names the games that it compares.
    let_bot_play(second := begin(game.player, course), "idle", turns=1)
    visits += [(clients["student"], f"{url_of('graph_image')}?with={second.pk}&download")]
    write_awkward_text()
    assert_all_text(visits, "text/html", "text/csv", "image/svg+xml")


def test_users_text_stays_text_in_a_tournament(as_teacher, as_student, course):
    tournament = set_up(as_teacher, course, house_bots=get_engine("dilemma").ladder, rounds=1)
    send_entry(as_student, tournament, "Entry")
    models.Tournament.objects.update(deadline=timezone.now())
    write_awkward_text()
    job, page = play(as_teacher, tournament), address("tournament", tournament)
    urls = [page + end for end in ("", "settings/", "grades/", "grades/?download", "delete/")]
    urls += [job.get_absolute_url() + end for end in ("", "1/", "1/against/2/")]
    visits = [(as_student, reverse("tournaments", args=[course.pk])), (as_student, page + "entry/")]
    assert_all_text(visits + [(as_teacher, url) for url in urls], "text/html", "text/csv")


def test_the_admin_has_no_inline_code_and_changes_nothing_on_get(client_of, site_admin, game):
    write_awkward_text()
    client, urls = client_of(site_admin), [reverse("admin:index"), reverse("admin:password_change")]
    for model in admin.site._registry:
        listing = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        urls += [listing, listing + "add/"]
        if row := model.objects.first():
            urls += [f"{listing}{row.pk}/{page}/" for page in ("change", "delete")]
    with CaptureQueriesContext(connection) as queries:
        found = {url: inspect(client.get(url))[0] for url in urls}
    assert {url: faults for url, faults in found.items() if faults} == {}
    assert [query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))] == []


@pytest.mark.parametrize("route", ["login", "admin:login", "logout"])
def test_no_redirect_leads_off_the_site(route, client_of, site_admin):
    for target in MAY_LEAD_ELSEWHERE:
        form = {"username": site_admin.username, "password": PASSWORD, "next": target}
        assert client_of(site_admin).post(reverse(route, query={"next": target}), form).url in ("/", reverse("login"))
