"""Table chat: a student's side, and all of a room's for its faculty."""

from http import HTTPStatus

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from main import access
from main.configurations.rules import rules_of
from main.live import chat
from main.live.seat import LiveSeat
from main.models import ChatLine
from main.models.live import LONGEST_CHAT_LINE
from main.presentation import presenter_for
from main.web.scripted import is_from_script

LINES_A_PAGE = 500


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def table_chat(request: HttpRequest, game_id: int) -> HttpResponse:
    """The page's script gets the lines alone. Without script, a message leads back to the game."""
    game = access.my_game(request, game_id)
    if not game.match_id:
        raise Http404
    live, typed, fault = LiveSeat(game), request.POST.get("text", ""), ""
    is_open = live.is_open and live.room.has_chat
    if request.method == "POST":
        try:
            if not is_open:
                raise chat.ChatRefused(_("The chat is closed, so that was not sent."))
            chat.say(game, typed)
        except chat.ChatRefused as refusal:
            fault = str(refusal)
    if not (fault or is_from_script(request)):
        return redirect(f"{game.get_absolute_url()}#chat-text")
    context = {
        "game": game,
        "presenter": presenter_for(live.rules.engine, game),
        "chat_lines": chat.latest_lines(game) if is_open else [],
        "longest_line": LONGEST_CHAT_LINE,
        "chat_typed": typed,
        "chat_fault": fault,
    }
    template = "live/chat_lines.html" if is_from_script(request) else "live/chat_refused.html"
    return render(request, template, context, status=HTTPStatus.UNPROCESSABLE_ENTITY if fault else HTTPStatus.OK)


@never_cache
@require_safe
def room_chat(request: HttpRequest, course_id: int, room_id: int) -> HttpResponse:
    room = access.staff_room(request, course_id, room_id)
    lines = ChatLine.objects.filter(match__room=room).select_related("match", "game__player")
    lines = lines.defer("game__briefing").order_by("match__number", "pk")
    context = {
        "course": room.course,
        "room": room,
        "seat_label": presenter_for(rules_of(room.rulebook_id).engine).seat_label,
        "lines": Paginator(lines, LINES_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "live/room_chat.html", context)
