"""A class whose results are known."""

from django.contrib.auth.models import User

from main.models import Game
from main.people.enrolment import default_section, enrol


def new_student(course, username, section=None, **fields):
    student = User.objects.create(username=username, **fields)
    enrol(student, section or default_section(course))
    return student


def game_like(game, player, **summary):
    """A summary row without turns, which is all that class pages read."""
    copy = Game.objects.get(pk=game.pk)
    copy.pk, copy.player = None, player
    vars(copy).update({"turn": 1, "attempt": player.games.count() + 1} | summary)
    copy.save()
    return copy
