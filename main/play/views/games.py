"""My games: start, resume, rename, delete, restore."""

import logging

from courseaffils.models import Course
from django import forms
from django.contrib import messages
from django.db import Error as DatabaseFault
from django.db import transaction
from django.db.models import Case, F, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from engine.registry import UnknownEngine
from main import access
from main.configurations.schemas import InvalidData
from main.live.open_rooms import any_open_room, open_rooms
from main.matches.leaving import vacate
from main.models import Assignment, Game, State
from main.models.assignments import Terms
from main.people.invitations import invitations_for
from main.play.agenda import Choice, agenda_of
from main.playing import CannotStart, attempts_used, start_game, why_not_startable
from main.presentation import picture_of, presenter_for
from main.presentation.grouping import by_game
from main.reflections.terms import owed_by
from main.web import throttles
from main.web.fields import NameField

MOST_GAMES_IN_A_COURSE = 200

logger = logging.getLogger(__name__)


class RenameForm(forms.Form):
    name = NameField()


@require_safe
def my_games(request: HttpRequest, course_id: int) -> HttpResponse:
    course, player = access.my_course(request, course_id), access.user_of(request)
    is_faculty, used = access.is_on_staff(request, course), attempts_used(player, course.pk)
    choices, assignments = [], access.my_assignments(request, course)
    for assignment, terms in assignments.items():
        if not assignment.room_id:
            attempts = used.get(assignment.pk, 0)
            obstacle = "" if is_faculty else why_not_startable(terms, attempts)
            choices.append(_choice(assignment, terms, attempts, obstacle))
    mine = player.games.filter(course=course).select_related("configuration").defer("plans")
    # Every arm has the picture of the first, so that it gives nothing away.
    state_key = Case(When(offering=None, then="starting_state__key"), default="offering__state__key")
    mine = mine.annotate(state_key=state_key, archived=F("course__archive__since"))  # type: ignore[no-redef]
    games: list[Game] = list(mine.order_by("-last_played", "-pk"))
    has_rooms = dict(access.my_courses(request).values_list("pk", any_open_room()))
    rooms = open_rooms(course, player, games) if has_rooms.get(course.pk) else []
    agenda = agenda_of(games, choices, has_deadlines=not is_faculty and not course.archived, rooms=rooms)
    context = {
        "course": course,
        "agenda": agenda,
        "owed": [] if is_faculty or course.archived else owed_by(player.pk, assignments),
        "has_games": bool(games),
        "picture": picture_of,
        "paces": _paces([*agenda.under_way, *(one.game for one in agenda.due if one.game)]),
        "removed_games": [game for game in games if game.is_removed],
        "choices": choices,
        "choices_by_game": by_game(agenda.choices, lambda choice: choice.assignment.state),
        "invitations": invitations_for(player),
        "in_rooms": [(one, terms) for one, terms in assignments.items() if one.room_id and not is_faculty],
        "several_courses": len(has_rooms) > 1,
        "is_faculty": is_faculty,
    }
    return render(request, "games/my_games.html", context)


def _paces(games: list[Game]) -> dict[int, str]:
    """By game, the figure that its own page shows in place of the score."""
    scorings = {game.pk: presenter_for(game.configuration.engine).scoring for game in games}
    latest = State.objects.filter(game__in=[pk for pk in scorings if scorings[pk].pace], turn=F("game__turn"))
    return {
        pk: _(scorings[pk].pace_label) % {"points": round(series[scorings[pk].pace])}
        for pk, series in latest.values_list("game", "series")
        if scorings[pk].pace in series
    }


def _choice(assignment: Assignment, terms: Terms, attempts: int, obstacle: str) -> Choice:
    """One engine's fault must not take the list of every game with it."""
    engine, length = assignment.state.configuration.engine, None
    try:
        length = engine.length(engine.view(assignment.state.data, 0))
    except UnknownEngine:
        obstacle = _("Its simulation is no longer installed.")
    except Exception:
        logger.exception("The engine failed on the starting state %r.", assignment.state.name)
    return Choice(assignment, terms, attempts, obstacle, None if assignment.has_arms else length)


@throttles.limited_to(throttles.NEW_GAMES)
@require_POST
def start(request: HttpRequest, course_id: int, offering_id: int) -> HttpResponse:
    course = access.my_course(request, course_id)
    assignment, _terms = access.my_assignment(request, course, offering_id)
    if assignment.room_id:
        raise Http404
    return begin(request, course, assignment)


def begin(request: HttpRequest, course: Course, assignment: Assignment) -> HttpResponse:
    """Go to a new game, or back to My games with the reason why there is none."""
    player = access.user_of(request)
    is_practice = access.is_on_staff(request, course)
    try:
        if player.games.filter(course=course, original=None).count() >= MOST_GAMES_IN_A_COURSE:
            full = _("You have %d games here, which is the most that a course keeps.") % MOST_GAMES_IN_A_COURSE
            raise CannotStart(f"{full} {_('Delete one to start another.')}" if is_practice else full)
        return redirect(start_game(player, assignment, is_practice))
    except CannotStart as reason:
        messages.error(request, _("No game began. %s") % reason)
    except InvalidData as error:
        logger.error("The starting state %r is invalid:\n%s", assignment.state.name, error)
        messages.error(request, _("This starting state has a fault, so no game began. Please tell your instructor."))
    except (DatabaseFault, UnknownEngine):
        raise
    except Exception:
        logger.exception("The engine failed to begin %r.", assignment.state.name)
        messages.error(
            request, _("The simulation failed, so no game began and no attempt was used. Please tell your instructor.")
        )
    return redirect("my_games", course.pk)


@require_http_methods(["GET", "HEAD", "POST"])
def rename(request: HttpRequest, game_id: int) -> HttpResponse:
    game = access.my_game(request, game_id)
    form = RenameForm(request.POST if request.method == "POST" else None, initial={"name": game.name})
    if form.is_valid():
        Game.objects.filter(pk=game.pk).update(name=form.cleaned_data["name"])
        return redirect("my_games", game.course_id)
    return render(request, "games/rename.html", {"game": game, "form": form})


@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, game_id: int) -> HttpResponse:
    """Only practice is really deleted. A game that counts just leaves its player's own list."""
    game = access.my_game(request, game_id)
    if game.match_id and not game.is_over:
        messages.error(request, _("“%s” is being played live, so it stays on your list until it ends.") % game.name)
        return redirect("my_games", game.course_id)
    if request.method != "POST":
        return render(request, "games/delete.html", {"game": game})
    if game.is_practice:
        with transaction.atomic():
            vacate(Game.objects.filter(pk=game.pk))
            game.delete()
        messages.success(request, _("“%s” has been deleted.") % game.name)
    else:
        Game.objects.filter(pk=game.pk).update(is_removed=True)
        messages.success(request, _("“%s” is off your list. It still counts.") % game.name)
    return redirect("my_games", game.course_id)


@require_POST
def restore(request: HttpRequest, game_id: int) -> HttpResponse:
    game = access.my_game(request, game_id)
    Game.objects.filter(pk=game.pk).update(is_removed=False)
    messages.success(request, _("“%s” is back on your list.") % game.name)
    return redirect("my_games", game.course_id)
