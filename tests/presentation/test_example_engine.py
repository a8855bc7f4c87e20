"""The example of docs/engines.md, installed as anyone's package would be and played in the site."""

import subprocess
import sys
from pathlib import Path

import pytest
from django.urls import reverse

from engine.registry import engines, get_engine
from main.configurations.installation import install
from main.models import Game, Offering
from main.models.courses import create_course
from mvsim.locations import presenters_folders
from tests.helpers import ROOT, post_in_order, run, text_of

pytestmark = pytest.mark.packaging


@pytest.fixture
def balloons(db, tmp_path, settings):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--target", tmp_path, ROOT / "examples" / "balloons"], check=True, timeout=120)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        engines.cache_clear()
        pages, *others = settings.TEMPLATES
        settings.TEMPLATES = [pages | {"DIRS": [*pages["DIRS"], *presenters_folders("templates")]}, *others]
        yield get_engine("balloons")
    engines.cache_clear()
    for name in ("balloons", "balloons.pages"):
        sys.modules.pop(name, None)


def pump(client, game, pumps):
    game.refresh_from_db()
    fields = [("turn", game.turn), ("pumps", pumps)]
    return text_of(post_in_order(client, reverse("submit_turn", args=[game.pk]), fields, follow=True))


def test_the_example_is_found_offered_and_played_to_its_end(balloons, student, as_student):
    install(balloons)
    course = create_course("Risk and reward")
    student.groups.add(course.group)
    assert "Ten balloons" in text_of(as_student.get(reverse("my_games", args=[course.pk])))
    offering = Offering.objects.get(section__course=course, state__key="balloons-1/default")
    as_student.post(reverse("start_game", args=[course.pk, offering.pk]))
    game = Game.objects.get()
    limits = game.states.get().data["variables"]["limits"]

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


def test_the_guide_quotes_the_example_as_it_is():
    guide = (ROOT / "docs" / "engines.md").read_text(encoding="utf-8")
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "examples/balloons/balloons").glob("*.py"))
    quoted = [block.partition("```")[0] for block in guide.split("```python\n")[1:]]
    assert quoted
    assert [block for block in quoted if block not in source] == []
