"""The examples of docs/engines.md, installed as anyone's package would be and played in the site."""

import csv
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import call_command
from django.urls import reverse

from engine.registry import engines, get_engine
from main.configurations.installation import install
from main.models import Assignment, Game
from main.models.courses import create_course
from mvsim.locations import presenters_folders
from tests.helpers import ROOT, post_in_order, run, text_of
from tests.live.hosting import page_of, press, save_settings
from tests.live.seats import Student
from tests.matches import rooms
from tests.security.test_hidden import disguised

pytestmark = pytest.mark.packaging


def installed(name, tmp_path, settings):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--target", tmp_path, ROOT / "examples" / name], check=True, timeout=120)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        engines.cache_clear()
        pages, *others = settings.TEMPLATES
        settings.TEMPLATES = [pages | {"DIRS": [*pages["DIRS"], *presenters_folders("templates")]}, *others]
        yield get_engine(name)
    engines.cache_clear()
    for module in (name, f"{name}.pages"):
        sys.modules.pop(module, None)


@pytest.fixture
def balloons(db, tmp_path, settings):
    yield from installed("balloons", tmp_path, settings)


@pytest.fixture
def public_goods(db, tmp_path, settings):
    yield from installed("public_goods", tmp_path, settings)


def pump(client, game, pumps):
    game.refresh_from_db()
    fields = [("turn", game.turn), ("pumps", pumps)]
    return text_of(post_in_order(client, reverse("submit_turn", args=[game.pk]), fields, follow=True))


def contribute(student, amount):
    fields = [("turn", rooms.step_of(student.game)), ("contribution", amount)]
    return text_of(post_in_order(student.client, student.address("submit_turn"), fields))


def test_the_example_is_found_offered_and_played_to_its_end(balloons, student, as_student):
    install(balloons)
    course = create_course("Risk and reward")
    student.groups.add(course.group)
    assert "Ten balloons" in text_of(as_student.get(reverse("my_games", args=[course.pk])))
    assignment = Assignment.objects.get(section__course=course, state__key="balloons-1/default")
    as_student.post(reverse("start_game", args=[course.pk, assignment.pk]))
    game = Game.objects.get()
    limits = game.states.get().data["variables"]["limits"]
    # The guide has an author run test_hidden.py, which must cope with a secret that is empty before the deal.
    assert disguised(balloons, assignment.state.data) == assignment.state.data

    assert "No balloon takes more than 20 pumps." in pump(as_student, game, 21)
    for limit in limits:
        page = text_of(as_student.get(game.get_absolute_url()))
        assert "How many pumps?" in page
        assert "would burst" not in page
        report = pump(as_student, game, 10)
        assert ("The balloon held, and earns 10 points." if limit > 10 else f"burst at pump {limit}, so") in report

    game.refresh_from_db()
    assert (game.finished, game.score) == (True, 10 * sum(limit > 10 for limit in limits))
    assert f"would burst {' '.join(map(str, limits))}" in report
    for route in ("debrief", "graphs", "graph_csv", "game_equations"):
        assert as_student.get(reverse(route, args=[game.pk])).status_code == 200


def test_the_site_finds_its_templates_and_static_files_and_renews_their_address(balloons, tmp_path):
    script = """
from django.contrib.staticfiles.finders import find
from django.template.loader import get_template
from django.templatetags.static import static
print(get_template("balloons/board.html").origin.name, find("balloons/balloons.css"), static(""), sep="\\n")
"""

    def ask():
        return run(tmp_path / "data", "shell", "-v0", "-c", script, PYTHONPATH=str(tmp_path)).stdout.splitlines()

    board, styles, address = ask()
    assert Path(board) == tmp_path / "balloons/templates/balloons/board.html"
    Path(styles).write_text("/* Changed */")
    assert ask()[2] != address


def test_a_class_plays_the_example_with_several_seats_live(public_goods, client_of, capsys):
    install(public_goods)
    room = rooms.lobby(3, "public_goods-1/default", {"rounds": 2}, house_bots=["selfish"])
    host = client_of(room.host)
    press(host, room, "begin")
    students = [Student(client_of, game) for game in rooms.games(room)]
    assert "You can give at most 20." in contribute(students[0], 21)

    def give(*amounts):
        for student, amount in zip(students, amounts, strict=True):
            contribute(student, amount)
        return text_of(students[0].page(follow=True))

    page = give(20, 10, 5)
    assert "You gave 20 of your 20 tokens. The table gave 35, and each player got 14 back." in page
    assert "Last gave" not in page
    save_settings(host, room, switch_multiplier=2)
    assert "Multiplier 2 " in text_of(students[0].page())
    assert f"Selfish 0 tokens {2 * 20 + 14 + 10} tokens" in give(10, 10, 0)
    assert [game.score for game in rooms.games(room)] == [14 + 20, 24 + 20, 29 + 30]
    for route in ("debrief", "graphs", "history"):
        assert students[1].client.get(students[1].address(route)).status_code == 200

    debrief = text_of(host.get(page_of(room, "room_debrief")))
    assert f"All give everything {32 + 40} points" in debrief
    assert "Nobody gives 40 points" in debrief
    rows = list(csv.DictReader(host.get(page_of(room, "export_room")).getvalue().decode("utf-8-sig").splitlines()))
    assert sorted(int(row["decision.contribution"]) for row in rows) == [0, 0, 0, 5, 10, 10, 10, 20]
    call_command("replay", room=room.pk)
    assert "1 table" in capsys.readouterr().out


def test_the_guide_quotes_the_examples_as_they_are():
    guide = (ROOT / "docs" / "engines.md").read_text(encoding="utf-8")
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "examples").glob("*/*/*.py"))
    quoted = [block.partition("```")[0] for block in guide.split("```python\n")[1:]]
    assert quoted
    assert [block for block in quoted if block not in source] == []
