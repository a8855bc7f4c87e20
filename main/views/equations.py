"""The equations map of a game or a state."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from main import access


@require_safe
def of_game(request: HttpRequest, game_id: int, name: str | None = None) -> HttpResponse:
    return redirect(access.visible_game(request, game_id))


@require_safe
def of_state(request: HttpRequest, course_id: int, state_id: int, name: str | None = None) -> HttpResponse:
    course, _ = access.taught_state(request, course_id, state_id)
    return redirect("states", course.pk)
