"""The page on which faculty copy their course."""

from courseaffils.models import Course
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from engine.text import listed
from main import access
from main.access import with_terms
from main.courses.copy_form import CopyForm
from main.courses.copying import TooManyCourses, copy_course, graded_rooms
from main.models import Assignment, State
from main.models.assignments import is_free_play
from main.models.locks import lock_user
from main.naming import display_name


@require_http_methods(["GET", "HEAD", "POST"])
def copy(request: HttpRequest, course_id: int) -> HttpResponse:
    course, teacher = access.taught_course(request, course_id), access.user_of(request)
    form = CopyForm(request.POST if request.method == "POST" else None, course, teacher)
    if "copy" in request.POST and (made := _copy_once(request, form, course, teacher)):
        return redirect("teach", made.pk)
    context = {
        "course": course,
        "form": form,
        "moves": form.moves() if form.is_valid() else [],
        "weekdays": WEEKDAYS_ABBR,
        "assignments": sum(not is_free_play(one) for one in with_terms(course)),
        "states": State.objects.starting().filter(course=course).count(),
        "events": course.events.count(),
        "sections": course.sections.count(),
        "rooms": graded_rooms(course).count(),
        "tournaments": course.tournaments.count(),
    }
    return render(request, "courses/copy.html", context)


@transaction.atomic
def _copy_once(request: HttpRequest, form: CopyForm, course: Course, teacher: User) -> Course | None:
    # The second request of a double click waits here, and then finds the first one's copy.
    lock_user(teacher.pk)
    if not form.is_valid():
        if form.twin:
            messages.info(request, _("You have made “%s” already. This is it.") % form.twin.title)
        return form.twin
    if not form.has_shown_its_dates():
        return None
    colleagues = form.cleaned_data["colleagues"]
    try:
        made = copy_course(course, teacher, form.cleaned_data["title"], form.shift, colleagues)
    except TooManyCourses as error:
        form.add_error(None, str(error))
        return None
    messages.success(request, _("This is your new course, “%s”. It has no students yet, and new join codes.") % made)
    if colleagues:
        messages.info(request, _("Invited to teach it: %s.") % listed(map(display_name, colleagues)))
    pages = reverse("teach", args=[course.pk]).removesuffix("teach/")
    if linking := Assignment.objects.of(made).filter(briefing__contains=pages):
        warning = _("The briefing links to a page of the old course, which the new students cannot open, in %s.")
        messages.warning(request, warning % listed([f"“{one}”" for one in linking]))
    return made
