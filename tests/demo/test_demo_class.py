"""The demo's class of bots."""

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from main import demo
from main.demo import bot_class
from main.grading.findings import Budget
from main.grading.grades import grades_of
from main.grading.rule import parse_rule
from main.models import Game, Reflection
from tests.helpers import text_of

pytestmark = pytest.mark.debrief


def test_the_demo_has_thirty_varied_games_by_bots_that_nobody_can_sign_in_as(
    db, client_of, django_assert_max_num_queries
):
    course = demo.install()
    bot_class.install(course)

    bots, games = User.objects.filter(groups__name=bot_class.GROUP), Game.objects.all()
    assert (len(games), bots.filter(games=None).count()) == (30, 3)
    assert all(bot.get_full_name().startswith("Bot ") and not bot.has_usable_password() for bot in bots)
    assert not set(bots) & set(demo.accounts())
    assert {game.ending for game in games} >= {"survived", "died", ""}
    assert {game.starting_state.key for game in games} == {"village-2/default"}
    scores = sorted(game.score for game in games if game.finished)
    assert scores[0] < 35 < 50 < scores[len(scores) // 2] < 75 < scores[-1]
    assert len({game.score for game in games}) > 20
    assert [one.text.startswith("(A sample") for one in Reflection.objects.all()] == [True] * 8
    assignment = games[0].offering
    assert parse_rule(assignment.rule, assignment.state.configuration).data() == assignment.rule
    grades = [grade for grade in grades_of(assignment, budget=Budget(60)).values() if grade.game and grade.game.ending]
    points = sorted(grade.points for grade in grades)
    assert 50 <= points[0] < 60 < points[len(points) // 2] < 90 < points[-1]
    assert sum(grade.waits_for_mark for grade in grades) == 3
    page = text_of(
        client_of(User.objects.get(username="demo-instructor")).get(reverse("class_debrief", args=[course.pk]))
    )
    assert "30 of 34" in page
    assert "The 10 highest scorers against the other 20" in page
    assert "Purchases: oxen" in page

    bots.first().delete()
    with django_assert_max_num_queries(3):
        bot_class.install(course)
    assert Game.objects.count() == 29


def test_a_real_account_with_a_bots_name_is_left_alone(db, monkeypatch):
    monkeypatch.setattr(bot_class, "GAMES", 2)
    person = User.objects.create_user("demo-bot-01")
    bot_class.install(demo.install())
    assert (person.groups.count(), person.games.count(), Game.objects.count()) == (0, 0, 1)
