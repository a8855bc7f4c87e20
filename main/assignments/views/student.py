"""An assignment as one student has it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from main import access
from main.live.open_rooms import open_rooms
from main.models import Game
from main.playing import attempts_used, why_not_startable
from main.reflections.terms import owed_by


@require_safe
def assignment(request: HttpRequest, course_id: int, assignment_id: int) -> HttpResponse:
    course, player = access.my_course(request, course_id), access.user_of(request)
    assignment, terms = access.my_assignment(request, course, assignment_id)
    is_staff = access.is_on_staff(request, course)
    mine = player.games.filter(course=course, original=None).select_related("configuration").defer("plans")
    mine = mine.filter(match__room=assignment.room_id) if assignment.room_id else mine.filter(offering=assignment)
    games: list[Game] = list(mine.order_by("-last_played", "-pk"))
    for game in games:
        game.archived = course.archived
    going = [game for game in games if not (game.finished or game.has_closed) and game.configuration.is_installed]
    used = attempts_used(player, course.pk).get(assignment.pk, 0)
    rooms = open_rooms(course, player, games) if assignment.room_id else []
    context = {
        "course": course,
        "assignment": assignment,
        "terms": terms,
        "is_staff": is_staff,
        "games": games,
        "owed": [] if is_staff or course.archived else owed_by(player.pk, {assignment: terms}),
        "to_resume": next(iter(going), None),
        "attempts_used": used,
        "obstacle": "" if is_staff else why_not_startable(terms, used),
        "open_room": next((one for one in rooms if one.room.pk == assignment.room_id), None),
    }
    return render(request, "assignments/assignment.html", context)
