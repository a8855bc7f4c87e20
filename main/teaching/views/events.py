"""A course's events: browse, write, switch off, and exchange as files."""

import re
from functools import partial

from courseaffils.models import Course
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from engine import events
from engine.events_file import import_events, write_events
from engine.files import UnreadableFile
from engine.spreadsheets import BYTE_ORDER_MARK
from engine.text import listed
from main import access
from main.configurations.event_failures import standing_failures
from main.configurations.rules import current_rules, events_of
from main.models import Configuration, Event, EventFailure
from main.teaching.event_limits import limit_warning
from main.teaching.events import (
    TooManyEvents,
    configurations_for,
    is_offered,
    left_on,
    preview,
    put_events,
    remove_event,
)
from main.teaching.forms import EventForm, EventImportForm
from main.web.downloads import download
from main.web.edit_conflicts import one_save_at_a_time

MOST_NAMED = 8


@require_safe
def browse(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    configurations = {str(row.pk): row for row in configurations_for(course)}
    configuration = configurations.get(request.GET.get("configuration") or next(iter(configurations), ""))
    if configuration is None:
        raise Http404
    rows = events_of(configuration, course).values()
    context = {
        "course": course,
        "configuration": configuration,
        "configurations": configurations.values(),
        "events": sorted(rows, key=lambda row: (row.course_id is None, events.SEVERITIES.index(row.severity))),
        "outline": partial(re.sub, r"\{[^{}]*\}", "…"),
        "inherited": {row.name: row for row in configuration.events.filter(course=None)},
        "failures": {one.name: one for one in standing_failures(course) if one.configuration == configuration},
        # Each save and import leads here, where the trial holds no lock.
        "limit_warning": limit_warning(course, configuration, rows),
    }
    return render(request, "events/browse.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def add(request: HttpRequest, course_id: int, configuration_id: int) -> HttpResponse:
    return _write(request, *_course_and_configuration(request, course_id, configuration_id), None)


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, course_id: int, event_id: int) -> HttpResponse:
    # A preview saves nothing, and may play a whole game, which is too long to keep other saves waiting.
    write = _edit if "preview" in request.POST else one_save_at_a_time(_edit)
    return write(request, course_id, event_id=event_id)


def _edit(request: HttpRequest, course_id: int, event_id: int) -> HttpResponse:
    try:
        course, row = access.taught_event(request, course_id, event_id)
    except Http404:
        if not re.fullmatch(r"[0-9]{1,9}", configuration_id := request.POST.get("configuration", "")):
            raise
        course, configuration = _course_and_configuration(request, course_id, int(configuration_id))
        return _write(request, course, configuration, None, was_deleted=True)
    return _write(request, course, row.configuration, row)


def _write(
    request: HttpRequest, course: Course, configuration: Configuration, row: Event | None, was_deleted: bool = False
) -> HttpResponse:
    initial = {**row.definition(), "enabled": row.enabled} if row else {}
    form = EventForm(request.POST if request.method == "POST" else None, course, configuration, initial)
    # The name is what ties a course's version to the Configuration's event.
    original = configuration.events.filter(course=None, name=row.name).first() if row else None
    form.fields["name"].disabled = original is not None
    if was_deleted:
        form.refuse(_("Someone deleted this event after you opened it. Save again to add it back, as typed here."))
    previewed = None
    if form.is_valid():
        event = form.compiled.event
        if "preview" in request.POST:
            previewed = preview(form.compiled, configuration, form.cleaned_data["game"])
        else:
            try:
                with transaction.atomic():
                    if row and row.name != event.name:
                        # The row stays, so that a form which is open on it still finds it.
                        EventFailure.objects.filter(course=course, configuration=configuration, name=row.name).delete()
                        Event.objects.filter(pk=row.pk).update(name=event.name)
                    put_events(course, configuration, [(event, form.cleaned_data["enabled"])])
            except TooManyEvents:
                form.add_error(None, _too_many())
            else:
                is_on = form.cleaned_data["enabled"]
                done = _("“%s” has been saved.") if is_on else _("“%s” has been saved, switched off.")
                _tell(request, course, configuration, done % event.name)
                return _to_list(course, configuration)
    variables, coefficients = form.rules.state_shape.attributes
    # The original's address still leads to the event after someone has restored it.
    route, target = ("edit_event", original or row) if row else ("add_event", configuration)
    context = {
        "course": course,
        "configuration": configuration,
        "row": row,
        "address": reverse(route, args=[course.pk, target.pk]),
        "is_inherited": original is not None,
        "form": form,
        "previewed": previewed,
        "names": {"after": variables.attributes, "coefficients": coefficients.attributes},
    }
    return render(request, "events/write.html", context, status=form.status())


@require_POST
@one_save_at_a_time
def switch(request: HttpRequest, course_id: int, event_id: int) -> HttpResponse:
    course, row = access.taught_event(request, course_id, event_id)
    enabled = request.POST.get("enabled") == "yes"
    put_events(course, row.configuration, [(events.Event(**row.definition()), enabled)])
    _tell(request, course, row.configuration, (_("“%s” is on.") if enabled else _("“%s” is off.")) % row.name)
    return _to_list(course, row.configuration)


@require_http_methods(["GET", "HEAD", "POST"])
def remove(request: HttpRequest, course_id: int, event_id: int) -> HttpResponse:
    course, row = access.taught_event(request, course_id, event_id)
    if row.course_id:
        is_inherited = row.configuration.events.filter(course=None, name=row.name).exists()
        if request.method != "POST":
            return render(request, "events/remove.html", {"course": course, "row": row, "is_inherited": is_inherited})
        remove_event(row)
        done = _("Your version of “%s” has been removed.") if is_inherited else _("“%s” has been deleted.")
        _tell(request, course, row.configuration, done % row.name)
    return _to_list(course, row.configuration)


@require_safe
def export(request: HttpRequest, course_id: int, configuration_id: int) -> HttpResponse:
    course, configuration = _course_and_configuration(request, course_id, configuration_id)
    rows = events_of(configuration, course).values()
    text = write_events((events.Event(**row.definition()), row.enabled) for row in rows)
    return download(BYTE_ORDER_MARK + text, f"{course.title} events", "csv", "text/csv")


@require_http_methods(["GET", "HEAD", "POST"])
def import_file(request: HttpRequest, course_id: int, configuration_id: int) -> HttpResponse:
    """A clean file is applied at once. With bad rows nothing is, until faculty accept the good ones."""
    course, configuration = _course_and_configuration(request, course_id, configuration_id)
    form = EventImportForm(request.POST, request.FILES) if request.method == "POST" else EventImportForm()
    context = {"course": course, "configuration": configuration, "form": form, "found": None}
    if form.is_valid():
        rules = current_rules(configuration)
        try:
            text = form.cleaned_data["file"] or form.cleaned_data["good_rows"]
            found = import_events(text, rules.engine, rules.state_shape)
            if found.problems or found.notes or not found.events:
                context |= {"found": found, "good_rows": write_events(found.events)}
            else:
                changed = put_events(course, configuration, found.events)
                done = ngettext(
                    "Imported: %d event added or changed.", "Imported: %d events added or changed.", changed
                )
                _tell(request, course, configuration, done % changed)
                if names := left_on(course, configuration, found.events):
                    messages.info(request, _left_on_note(names))
                return _to_list(course, configuration)
        except UnreadableFile as error:
            for problem in error.problems:
                form.add_error("file", problem)
        except TooManyEvents:
            form.add_error("file", _too_many())
    return render(request, "events/import.html", context)


def _course_and_configuration(
    request: HttpRequest, course_id: int, configuration_id: int
) -> tuple[Course, Configuration]:
    return access.taught_course(request, course_id), get_object_or_404(Configuration, pk=configuration_id)


def _tell(request: HttpRequest, course: Course, configuration: Configuration, done: str) -> None:
    """Say what was done, and which games it will reach."""
    if is_offered(course, configuration):
        reach = _("This holds for games of “%s” that start from now.")
    else:
        reach = _("It reaches no student until you set an assignment in “%s”.")
    messages.success(request, f"{done} {reach % configuration}")


def _left_on_note(names: list[str]) -> str:
    shown = [f"“{name}”" for name in names[:MOST_NAMED]]
    if len(names) > MOST_NAMED:
        shown.append(_("%d more") % (len(names) - MOST_NAMED))
    return ngettext(
        "%(count)d event was not among those imported, and stays on: %(names)s. "
        "To stop it, switch it off below, or import it with “no” in the column “enabled”.",
        "%(count)d events were not among those imported, and stay on: %(names)s. "
        "To stop one, switch it off below, or import it with “no” in the column “enabled”.",
        len(names),
    ) % {"count": len(names), "names": listed(shown)}


def _to_list(course: Course, configuration: Configuration) -> HttpResponse:
    return redirect(reverse("events", args=[course.pk], query={"configuration": configuration.pk}))


def _too_many() -> str:
    return _("That would make more than %d events.") % events.MOST_EVENTS
