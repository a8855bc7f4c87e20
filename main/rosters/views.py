"""Uploading or pasting a roster, previewing it, and applying what was previewed."""

from collections import Counter
from dataclasses import astuple
from typing import Any

from courseaffils.models import Course
from django.contrib import messages
from django.core import signing
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from engine.files import UnreadableFile
from main import access
from main.models.locks import lock_course
from main.rosters.applying import apply_plan
from main.rosters.files import Source
from main.rosters.forms import ChoicesForm, RosterForm
from main.rosters.planning import Action, Plan, plan_roster
from main.rosters.reading import Roster, UnusableTable
from main.rosters.students import Student

# The preview's form carries the students and the file, so that the server keeps neither. It has to fit in a request.
LARGEST_SEALED_ROSTER = 900_000


@require_http_methods(["GET", "HEAD", "POST"])
def roster(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    if "source" in request.POST:
        source = _carried_source(request, course)
        return _read(request, course, source) if source else _start_again(request, course)
    form = RosterForm(request.POST, request.FILES) if request.method == "POST" else RosterForm()
    if not form.is_valid():
        return _ask(request, course, form)
    try:
        return _read(request, course, form.source(), form)
    except UnreadableFile as error:
        return _ask(request, course, form, error.problems)


@require_POST
def apply_roster(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    try:
        digest, rows, *read_with = signing.loads(request.POST.get("previewed", ""), salt=_salt(course))
    except signing.BadSignature:
        return _start_again(request, course)
    source, choices = _carried_source(request, course), ChoicesForm(request.POST)
    if source and (read_with != [repr(choices.choices())] or choices.errors):
        warning = _("You changed how the file is read, so nothing was applied. This is what the roster would do now.")
        return _read(request, course, source, warning=warning)
    students = [Student(*row) for row in rows]
    try:
        with transaction.atomic():
            lock_course(course.pk)
            plan = plan_roster(course, students)
            if is_as_previewed := plan.digest == digest:
                apply_plan(plan)
        # The second half of a double click finds a changed course too, but nothing left to do.
        if is_as_previewed or not plan.changes_anything:
            messages.success(request, _outcome(plan))
            return redirect("people", course.pk)
    except UnreadableFile as error:
        return _ask(request, course, RosterForm(), error.problems)
    except IntegrityError:
        pass
    warning = _("The course changed after your preview, so nothing was applied. This is what the roster would do now.")
    if source:
        return _read(request, course, source, warning=warning)
    return _preview(request, course, Roster(students), choices, warning=warning)


def _read(
    request: HttpRequest, course: Course, source: Source, form: RosterForm | None = None, **context: Any
) -> HttpResponse:
    """The preview, or else what is wrong, with the choices that might put it right."""
    choices, layout = ChoicesForm(request.POST), None
    # Latin-1 spells any bytes as text.
    sheets = {name: content.decode("latin-1") for name, content in source.sheets.items()}
    sealed = signing.dumps([sheets, source.notes], salt=_salt(course, "file"), compress=True)
    context.update(source=sealed if len(sealed) < LARGEST_SEALED_ROSTER else "")
    context.update(sheets=list(sheets), needs_encoding=source.needs_encoding)
    try:
        read = source.read(choices.choices())
        layout = read.layout
        return _preview(request, course, read, choices, **context)
    except UnreadableFile as error:
        layout = error.layout if isinstance(error, UnusableTable) else layout
        if not (layout or source.needs_encoding or len(sheets) > 1):
            context["source"] = ""
        return _ask(request, course, form or RosterForm(), error.problems, choices=choices, layout=layout, **context)


def _ask(
    request: HttpRequest, course: Course, form: RosterForm, faults: tuple[str, ...] = (), **context: Any
) -> HttpResponse:
    context.update(course=course, form=form, faults=faults)
    return render(request, "rosters/upload.html", {"source": "", **context})


def _preview(request: HttpRequest, course: Course, read: Roster, choices: ChoicesForm, **context: Any) -> HttpResponse:
    plan = plan_roster(course, read.students)
    rows = [astuple(student) for student in read.students]
    previewed = signing.dumps([plan.digest, rows, repr(choices.choices())], salt=_salt(course), compress=True)
    if len(previewed) > LARGEST_SEALED_ROSTER:
        raise UnreadableFile(_("It is too large to apply at once. Split it into parts."))
    if len(previewed) + len(context.setdefault("source", "")) > LARGEST_SEALED_ROSTER:
        context["source"] = ""
    counts = Counter(step.action for step in plan.steps)
    context.update(course=course, plan=plan, previewed=previewed, roster=read, choices=choices, layout=read.layout)
    context.update(counts={action: counts[action] for action in Action if counts[action]})
    return render(request, "rosters/preview.html", {"warning": "", **context})


def _carried_source(request: HttpRequest, course: Course) -> Source | None:
    try:
        sheets, notes = signing.loads(request.POST.get("source", ""), salt=_salt(course, "file"))
    except signing.BadSignature:
        return None
    return Source({name: text.encode("latin-1") for name, text in sheets.items()}, notes)


def _start_again(request: HttpRequest, course: Course) -> HttpResponse:
    messages.error(request, _("That preview can no longer be applied. Upload or paste the roster again."))
    return redirect("roster", course.pk)


def _salt(course: Course, what: str = "roster") -> str:
    return f"{what} of course {course.pk}"


def _outcome(plan: Plan) -> str:
    if not plan.changes_people:
        return _("The course matches the roster.")
    return _("The roster has been applied: %(added)d added, %(invited)d invited and %(moved)d moved.") % {
        "added": len(plan.taking(Action.CREATE, Action.RESTORE)),
        "invited": len(plan.taking(Action.INVITE)),
        "moved": len(plan.taking(Action.MOVE)),
    }
