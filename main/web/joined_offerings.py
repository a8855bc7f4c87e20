"""Keeps a form about one section's offering from changing the whole course's assignment that it was joined into."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from main.models import Assignment


def why_too_wide(request: HttpRequest, assignment: Assignment, asked_id: int) -> str:
    """Empty unless a released form was posted to a former id. Today's forms of the terms have `opened_with`."""
    if request.method != "POST" or asked_id == assignment.pk or "opened_with" in request.POST:
        return ""
    reason = _(
        "Nothing has changed. That page was about one section, and “%s” is now one assignment for several. "
        "Saving here changes it for all of them. For one section alone, make an exception."
    )
    return reason % assignment


def back_to_terms(request: HttpRequest, assignment: Assignment, reason: str) -> HttpResponse:
    messages.warning(request, reason)
    return redirect("edit_offering", assignment.course_id, assignment.pk)
