"""What the students at a table say to each other. Faculty can read it all."""

from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from main.models import ChatLine, Game
from main.models.live import LONGEST_CHAT_LINE

MOST_LINES_A_MINUTE = 10
MOST_LINES_A_GAME = 200
"""Both are for one student."""
LINES_SHOWN = 60
REPEAT = timedelta(seconds=5)
"""The same words again within this time are taken for a form that was sent twice."""


class ChatRefused(Exception):
    """Nothing was sent. The message says why."""


class Line(NamedTuple):
    number: int
    seat: int
    text: str


def say(game: Game, typed: str) -> None:
    if not (text := " ".join(typed.split())):
        raise ChatRefused(_("Type a message first."))
    if len(text) > LONGEST_CHAT_LINE:
        lengths = {"most": LONGEST_CHAT_LINE, "length": len(text)}
        raise ChatRefused(_("A message may have %(most)d characters, and this one has %(length)d.") % lengths)
    with transaction.atomic():
        # The lock makes a student's simultaneous messages count one after the other.
        Game.objects.select_for_update().only("pk").get(pk=game.pk)
        now, said = timezone.now(), list(game.chat.all())
        if said and said[-1].text == text and now - said[-1].sent < REPEAT:
            return
        if len(said) >= MOST_LINES_A_GAME:
            raise ChatRefused(_("You have sent %d messages, which is the most in one game.") % MOST_LINES_A_GAME)
        if sum(now - line.sent < timedelta(minutes=1) for line in said) >= MOST_LINES_A_MINUTE:
            raise ChatRefused(_("You can send %d messages a minute. Wait a little.") % MOST_LINES_A_MINUTE)
        ChatLine.objects.create(match_id=game.match_id or 0, game=game, text=text)


def latest_lines(game: Game) -> list[Line]:
    """Of the game's table, the oldest first."""
    lines = ChatLine.objects.filter(match=game.match_id).order_by("-pk").values_list("pk", "game__seat", "text")
    return [Line(*line) for line in lines[:LINES_SHOWN]][::-1]
