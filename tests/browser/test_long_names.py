"""A long name without spaces gives way to the figures beside it."""

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from main.models import CourseSection, Game, Job, Offering, State
from tests.experiments.test_experiments import finished
from tests.helpers import address, let_bot_play

pytestmark = [pytest.mark.browser, pytest.mark.jobs]

LONG = "Wolfeschlegelsteinhausenbergerdorff" * 2
PUSHED_OFF = """[...document.querySelectorAll("main :is(a, button, select, h1, h2, p, th, td)")].filter(
    // A wide table scrolls, but its first figure must be in sight.
    (part) => !part.closest("thead, :is(.job-table, .table-responsive) td:nth-child(n + 3)") && part.checkVisibility()
        && part.getBoundingClientRect().right > innerWidth + 1
).map((part) => part.outerHTML.slice(0, 80))"""


def test_class_pages_and_experiments_keep_their_figures_on_the_screen(
    page, visit, as_student, student, teacher, course, game
):
    let_bot_play(game, "steward", 2)
    experiment = finished(as_student, course)
    experiment.result["report"]["tables"][0]["rows"][0][0] = LONG
    experiment.save()
    User.objects.update(first_name=LONG, last_name=LONG)
    CourseSection.objects.update(name=LONG)
    Game.objects.update(name=LONG)
    Job.objects.update(title=LONG, is_shared=True)
    State.objects.filter(pk=game.starting_state_id).update(name=LONG)
    Offering.objects.update(high_scores="names")
    of_class = ("class_games", "class_statistics", "class_high_scores", "class_debrief", "reflections")
    paths = [
        *(reverse(route, args=[course.pk]) for route in of_class),
        reverse("experiments", args=[course.pk]) + "?show=shared",
        reverse("high_scores", args=[course.pk, game.offering_id]),
        reverse("debrief", args=[game.pk]),
        address("experiment", experiment),
    ]
    pushed_off = {}
    for path in paths:
        assert visit(page, path, teacher).status == 200
        page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
        for width in (360, 800):
            page.set_viewport_size({"width": width, "height": 800})
            if parts := page.evaluate(PUSHED_OFF):
                pushed_off[path, width] = parts
    assert not pushed_off, str(pushed_off)
