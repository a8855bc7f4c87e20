"""Short ways to seat a class and play its rounds."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import F
from django.utils import timezone

from main.matches import rounds, seating
from main.models import Game, Match, Room, State
from main.models.courses import create_course

LAKE = {"key": "village-2/shared-lake", "table_size": 3}


def new_student(course, name):
    student = User.objects.create_user(name)
    student.groups.add(course.group)
    return student


def lobby(students=3, key="village-2/default", coefficients=None, **terms):
    """A room in a new course, taught by its host, whose students have entered."""
    course = create_course("Live")
    host = new_student(course, f"host-{course.pk}")
    host.groups.add(course.faculty_group)
    room = seating.new_room(host, course, State.objects.get(key=key), **terms)
    room.start = room.start | {"coefficients": room.start["coefficients"] | (coefficients or {})}
    room.save()
    for number in range(students):
        seating.enter(room, new_student(course, f"student-{course.pk}-{number}"))
    return room


def playing(*args, **terms):
    room = lobby(*args, **terms)
    assert seating.begin(room)
    return Room.objects.get(pk=room.pk)


def games(room):
    return list(Game.objects.filter(match__room=room).order_by("match__number", "seat"))


def step_of(game):
    return Match.objects.get(pk=game.match_id).step


def decide(game, decisions=None):
    rounds.submit(game, step_of(game), decisions or {})


def _moves(game):
    return [move for state in game.states.order_by("turn") for move in state.moves]


def makers(game):
    return [move["by"] for move in _moves(game)]


def hours_played(game):
    return [move["decisions"]["hours_fishing"] for move in _moves(game)]


def let_pass(room, seconds):
    """As if this long had gone by with a server running."""
    gone = timedelta(seconds=seconds)
    Room.objects.filter(pk=room.pk).update(heartbeat=timezone.now())
    room.matches.update(deadline=F("deadline") - gone, opened=F("opened") - gone)
    for match in room.matches.all():
        match.seats.update(seen=F("seen") - gone)
