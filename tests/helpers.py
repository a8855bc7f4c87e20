import csv
import html
import io
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from html.parser import HTMLParser
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlencode

import pytest
from django.db import connection
from django.urls import reverse

from engine.logic import SeededLuck
from main.access import current_state
from main.jobs import attempts
from main.models import Assignment, Job, State
from main.playing import play_turn, start_game
from tests import postgres

ROOT = Path(__file__).parent.parent
PASSWORD = "maize and millet 42"
MANAGE = [sys.executable, str(ROOT / "manage.py")]


def skip_without(what):
    """A user may lack a tool; CI may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This needs {what}.")


def state_with(engine, variables=None, **coefficients):
    """The engine's default state with these changes."""
    state = engine.default_state()
    return {"variables": state["variables"] | (variables or {}), "coefficients": state["coefficients"] | coefficients}


def address(route, row, *more):
    """Of a page about something that belongs to a course, such as a job or a tournament."""
    return reverse(route, args=[row.course_id, row.pk, *more])


def begin(player, course, key="village-1/default", seed=1, variables=None, coefficients=None):
    """A game with known luck, from a shipped starting state with these changes."""
    section, state = course.sections.get(is_default=True), State.objects.get(key=key)
    assignment = Assignment.objects.get_or_create(section=section, state=state)[0]  # An older version is not on offer.
    if variables or coefficients:
        data = assignment.state.data
        data["variables"] |= variables or {}
        data["coefficients"] |= coefficients or {}
        changed = State.objects.create(
            configuration=assignment.state.configuration, course=course, name="Changed", data=data
        )
        assignment = Assignment(section=assignment.section, state=changed)
    with patch("secrets.randbits", return_value=seed):
        game = start_game(player, assignment)
    game.seed = seed
    game.save()
    return game


def let_bot_play(game, bot, turns=1000):
    engine = game.configuration.engine
    for _ in range(turns):
        if game.finished:
            break
        current = current_state(game)
        play_turn(current, game.turn, engine.bots[bot](engine.view(current.data, 0), 0, SeededLuck(7, game.turn)))


def run_jobs():
    """Run every waiting job to its end, in this process."""
    from main.jobs.performing import perform

    while job := Job.objects.filter(status=Job.Status.WAITING).order_by("pk").first():
        attempts.claim(job)
        perform(job.pk, job.attempt_id)


def variables_of(game):
    game.refresh_from_db()
    return current_state(game).data["variables"]


def text_of(response):
    """What a reader sees, on one line."""
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.content.decode())).split())


def csv_of(response):
    """The rows of a download, by heading."""
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


class _Controls(HTMLParser):
    def __init__(self):
        super().__init__()
        self.controls = []

    def handle_starttag(self, tag, attributes):
        if tag == "input":
            self.controls.append(dict(attributes))


def controls_of(response):
    parser = _Controls()
    parser.feed(response.content.decode())
    return parser.controls


def form_of(response):
    """What a browser would send for the page's inputs."""
    sent = {}
    for control in controls_of(response):
        if "name" in control and (control.get("type") not in ("checkbox", "radio") or "checked" in control):
            sent.setdefault(control["name"], []).append(control.get("value", "on" if "checked" in control else ""))
    del sent["csrfmiddlewaretoken"]
    return sent


class _Form(HTMLParser):
    """The controls of one form in their order, as a browser would send them."""

    def __init__(self, form_id):
        super().__init__()
        self.form_id, self.pairs, self.inside, self.templates, self.open_control = form_id, [], False, 0, None

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.inside = attributes.get("id") == self.form_id if tag == "form" else self.inside
        self.templates += tag == "template"
        if not self.inside or self.templates:
            return
        if (
            tag == "input"
            and "name" in attributes
            and (attributes.get("type") != "checkbox" or "checked" in attributes)
        ):
            self.pairs.append([attributes["name"], attributes.get("value", "on" if "checked" in attributes else "")])
        elif tag in ("select", "textarea"):
            self.pairs.append([attributes["name"], None])
            self.open_control = tag
        elif tag == "option" and (self.pairs[-1][1] is None or "selected" in attributes):
            self.pairs[-1][1] = attributes["value"]

    def handle_data(self, data):
        if self.open_control == "textarea":
            self.pairs[-1][1] = data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self.templates -= tag == "template"
        self.open_control = None


def ordered_form_of(response, form_id):
    parser = _Form(form_id)
    parser.feed(response.content.decode())
    return parser.pairs


def post_in_order(client, url, pairs, **extra):
    return client.post(
        url, urlencode(list(map(tuple, pairs))), content_type="application/x-www-form-urlencoded", **extra
    )


def send_plan(client, game, changes=None, route="submit_turn", **extra):
    """Open the game page, change some fields, and send its form."""
    form = form_of(client.get(game.get_absolute_url())) | (changes or {})
    return client.post(reverse(route, args=[game.pk]), form, **extra)


def url_of_test_database():
    """The DATABASE_URL with which another process shares this test's database."""
    name = connection.settings_dict["NAME"]
    return postgres.url_of(name) if postgres.SERVER_URL else f"sqlite:///{name}"


def environment(data_dir, **extra):
    """On PostgreSQL too, each data folder has a database of its own."""
    if postgres.SERVER_URL and "DATABASE_URL" not in extra:
        extra["DATABASE_URL"] = postgres.database_for(data_dir)
    inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    return inherited | {"MVSIM_DATA_DIR": str(data_dir), "PYTHONUTF8": "1"} | extra


def run(data_dir, *arguments, command=MANAGE, **env):
    options = {"env": environment(data_dir, **env), "capture_output": True, "encoding": "utf-8", "timeout": 120}
    return subprocess.run([*command, *map(str, arguments)], cwd=data_dir.parent, **options)


@contextmanager
def serving(data_dir, *arguments, command=MANAGE, **env):
    """Run `mvsim serve` on a free port, and give its address."""
    with subprocess.Popen(
        [*command, "serve", "--port", "0", *arguments],
        cwd=data_dir.parent,
        env=environment(data_dir, **env),
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as server:
        try:
            port = re.search(r"http://\S+:(\d+)/", server.stdout.readline())[1]
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
