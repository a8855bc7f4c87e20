"""Editing a Configuration's own events. Those of a course are its faculty's."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.http import HttpRequest
from django.utils.translation import gettext as _

from engine.events import MOST_EVENTS
from main.admin.refusals import GuardedAdmin
from main.configurations.changes import Refused
from main.models import Event


@admin.register(Event)
class EventAdmin(GuardedAdmin):
    list_display = ["name", "severity", "scope", "enabled", "configuration"]
    list_filter = ["configuration", "severity", "scope", "enabled"]
    search_fields = ["name", "message"]
    formfield_overrides = {models.TextField: {"widget": forms.Textarea({"rows": 3, "class": "vLargeTextField"})}}

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[Event]:
        return Event.objects.filter(course=None)

    def get_readonly_fields(self, request: HttpRequest, event: Event | None = None) -> list[str]:
        return ["configuration"] if event else []

    def store(self, form: Any, is_new: bool) -> None:
        if is_new:
            siblings = form.instance.configuration.events.filter(course=None)
            if siblings.count() >= MOST_EVENTS:
                raise Refused([_("A configuration has at most %d events.") % MOST_EVENTS])
            form.instance.position = siblings.aggregate(last=models.Max("position", default=-1))["last"] + 1
        super().store(form, is_new)

    def reasons_to_keep(self, request: HttpRequest, event: Event) -> Iterator[str]:
        if event.as_in_file:
            yield _("“%s” is in the events file, and the next start would install it again. Switch it off.") % event
