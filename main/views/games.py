"""My games: start, resume, rename, delete."""

import logging

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from main import access
from main.models import Game
from main.models.games import LONGEST_GAME_NAME
from main.playing import start_game
from main.schemas import InvalidData

MOST_GAMES_IN_A_COURSE = 200

logger = logging.getLogger(__name__)


class RenameForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=LONGEST_GAME_NAME)

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if not any(character.isprintable() and not character.isspace() for character in name):
            raise forms.ValidationError(_("A name needs something visible in it."))
        return name


@require_safe
def my_games(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.my_course(request, course_id)
    offerings = list(access.my_offerings(request, course))
    games = Game.objects.filter(player=access.user_of(request), course=course).select_related("configuration")
    context = {
        "course": course,
        "games": games.order_by("-last_played"),
        "offerings": offerings,
        "several_sections": len({offering.section_id for offering in offerings}) > 1,
        "several_courses": access.my_courses(request).count() > 1,
        "is_faculty": course.is_true_faculty(request.user),
    }
    return render(request, "games/my_games.html", context)


@require_POST
def start(request: HttpRequest, course_id: int, offering_id: int) -> HttpResponse:
    course, player = access.my_course(request, course_id), access.user_of(request)
    offering = get_object_or_404(access.my_offerings(request, course), pk=offering_id)
    if player.games.filter(course=course).count() >= MOST_GAMES_IN_A_COURSE:
        messages.error(request, _("You have %d games here. Delete one to start another.") % MOST_GAMES_IN_A_COURSE)
        return redirect("my_games", course.pk)
    try:
        return redirect(start_game(player, offering))
    except InvalidData as error:
        logger.error("The starting state %r is invalid:\n%s", offering.state.name, error)
        messages.error(request, _("This starting state has a fault, so no game began. Please tell your instructor."))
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
    game = access.my_game(request, game_id)
    if request.method != "POST":
        return render(request, "games/delete.html", {"game": game})
    game.delete()
    messages.success(request, _("“%s” has been deleted.") % game.name)
    return redirect("my_games", game.course_id)
