"""Uploading or pasting a roster, previewing it, and applying what was previewed."""

from collections import Counter
from dataclasses import astuple
from typing import Any

from courseaffils.models import Course
from django import forms
from django.contrib import messages
from django.core import signing
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST

from engine.files import LARGEST_FILE, UnreadableFile, decode
from main import access
from main.rosters.applying import apply_plan
from main.rosters.planning import Action, Plan, plan_roster
from main.rosters.reading import Roster, read_roster
from main.rosters.students import Student

LONGEST_PASTE = 300_000
# The preview's form carries the students, and has to fit in a request.
LARGEST_SEALED_ROSTER = 900_000


class RosterForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("Upload a file"),
        help_text=gettext_lazy("From Canvas, Moodle, Blackboard or Brightspace, or any spreadsheet saved as CSV."),
        required=False,
    )
    text = forms.CharField(
        label=gettext_lazy("Or paste a list"),
        help_text=gettext_lazy("E-mail addresses or usernames, one a line, or cells copied with their headings."),
        required=False,
        strip=False,
        max_length=LONGEST_PASTE,
        widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
    )

    def clean(self) -> None:
        given = [bool(self.cleaned_data.get("file")), bool(self.cleaned_data.get("text", "").strip())]
        if all(given):
            raise forms.ValidationError(_("There is both a file and a pasted list. Use one at a time."))
        if not any(given) and not self.errors:
            raise forms.ValidationError(_("Choose a file or paste a list."))

    def roster(self) -> Roster:
        file = self.cleaned_data["file"]
        return read_roster(decode(file.read(LARGEST_FILE + 1) if file else self.cleaned_data["text"].encode()))


@require_http_methods(["GET", "HEAD", "POST"])
def roster(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    form = RosterForm(request.POST, request.FILES) if request.method == "POST" else RosterForm()
    if not form.is_valid():
        return _ask(request, course, form)
    try:
        read = form.roster()
        return _preview(request, plan_roster(course, read.students), notes=read.notes)
    except UnreadableFile as error:
        return _ask(request, course, form, error.problems)


@require_POST
def apply_roster(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    try:
        digest, rows = signing.loads(request.POST.get("previewed", ""), salt=_salt(course))
    except signing.BadSignature:
        messages.error(request, _("That preview can no longer be applied. Upload or paste the roster again."))
        return redirect("roster", course.pk)
    students = [Student(*row) for row in rows]
    try:
        with transaction.atomic():
            plan = plan_roster(course, students)
            if is_as_previewed := plan.digest == digest:
                apply_plan(plan)
        # The second half of a double click finds a changed course too, but nothing left to do.
        if not is_as_previewed and plan.changes_anything:
            return _preview(request, plan, is_stale=True)
    except UnreadableFile as error:
        return _ask(request, course, RosterForm(), error.problems)
    except IntegrityError:
        return _preview(request, plan_roster(course, students), is_stale=True)
    messages.success(request, _outcome(plan))
    return redirect("people", course.pk)


def _ask(request: HttpRequest, course: Course, form: RosterForm, faults: tuple[str, ...] = ()) -> HttpResponse:
    return render(request, "rosters/upload.html", {"course": course, "form": form, "faults": faults})


def _preview(request: HttpRequest, plan: Plan, **context: Any) -> HttpResponse:
    rows = [astuple(step.student) for step in plan.steps]
    previewed = signing.dumps([plan.digest, rows], salt=_salt(plan.course), compress=True)
    if len(previewed) > LARGEST_SEALED_ROSTER:
        raise UnreadableFile(_("It is too large to apply at once. Split it into parts."))
    counts = Counter(step.action for step in plan.steps)
    context.update(course=plan.course, plan=plan, previewed=previewed)
    context.update(counts={action: counts[action] for action in Action if counts[action]})
    return render(request, "rosters/preview.html", {"notes": [], "is_stale": False, **context})


def _salt(course: Course) -> str:
    return f"roster of course {course.pk}"


def _outcome(plan: Plan) -> str:
    if not plan.changes_people:
        return _("The course matches the roster.")
    return _("The roster has been applied: %(added)d added, %(invited)d invited and %(moved)d moved.") % {
        "added": len(plan.taking(Action.CREATE, Action.RESTORE)),
        "invited": len(plan.taking(Action.INVITE)),
        "moved": len(plan.taking(Action.MOVE)),
    }
