"""Real charts can be handed to the drawing process."""

import json
from urllib.request import Request, urlopen

from tests.helpers import run, serving

SET_UP = """
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from main.models.courses import create_course
from tests.helpers import begin, let_bot_play

call_command("migrate", verbosity=0)
course, teacher, client = create_course("Pictures"), User.objects.create_user("teacher"), Client()
teacher.groups.add(course.group, course.faculty_group)
client.force_login(teacher, "django.contrib.auth.backends.ModelBackend")
student = User.objects.create_user("student")
student.groups.add(course.group)
game = begin(student, course)
let_bot_play(game, "steward", 2)
paths = [reverse("graph_image", args=[game.pk, "png"])]
paths += [reverse("class_chart", args=[course.pk, key, "png"]) for key in ("paths", "scores")]
print(json.dumps([client.cookies["sessionid"].value, paths]))
"""


def test_a_server_draws_a_games_graph_and_a_classs_charts(tmp_path):
    made = run(tmp_path / "data", "shell", "--verbosity=0", "--command", SET_UP)
    assert made.returncode == 0, made.stderr
    session, paths = json.loads(made.stdout)
    with serving(tmp_path / "data", "--no-worker") as site:
        for path in paths:
            with urlopen(Request(site + path, headers={"Cookie": f"sessionid={session}"}), timeout=120) as response:
                assert response.read().startswith(b"\x89PNG"), path
