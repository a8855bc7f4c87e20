"""A student at their game page."""

import html
import json
import re

from django.urls import reverse
from django.utils import timezone

from main.matches import clock
from main.models import Room
from tests.helpers import form_of, text_of

BY_SCRIPT = {"headers": {"X-Requested-With": "fetch"}}


def advance(room):
    clock.advance(Room.objects.get(pk=room.pk), timezone.now())


def shown(response):
    """What a reader sees, without the parts of the bar that are hidden."""
    response.content = re.sub(rb"<span [^>]* hidden>.*?</span>", b"", response.content, flags=re.DOTALL)
    return text_of(response)


def bar_of(response, name):
    return html.unescape(re.search(rf"""id="live-bar"[^>]* data-{name}=(["'])(.*?)\1""", response.text)[2])


def counters_of(response):
    return json.loads(bar_of(response, "counters"))


class Student:
    def __init__(self, client_of, game):
        self.client, self.game = client_of(game.player), game

    def address(self, route):
        return reverse(route, args=[self.game.pk])

    def page(self, **options):
        return self.client.get(self.game.get_absolute_url(), **options)

    def form(self, **changes):
        return form_of(self.page()) | changes

    def send(self, form, flags="", **options):
        return self.client.post(f"{self.address('submit_turn')}?{flags}", form, **options)
