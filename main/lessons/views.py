"""The gallery, a lesson's page, setting it up, and its handout."""

from collections import Counter

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from main import access
from main.assignments.forms import too_many_assignments
from main.configurations.schemas import InvalidData
from main.grading.rule import InvalidRule, parse_rule
from main.help.manual import Page
from main.lessons import setting_up
from main.lessons.catalogue import LESSONS
from main.lessons.shelf import ReadyLesson, ready_lessons
from main.live.views.hosting import too_many_rooms
from main.matches.opening import TooManyRooms
from main.models import Assignment


def _ready(key: str) -> ReadyLesson:
    if not (ready := ready_lessons().get(key)):
        raise Http404
    return ready


@require_safe
def gallery(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    copies = Counter(Assignment.objects.of(course).values_list("lesson", flat=True))
    context = {"course": course, "lessons": ready_lessons().values(), "copies": copies}
    return render(request, "lessons/gallery.html", context)


@require_safe
def lesson(request: HttpRequest, course_id: int, key: str) -> HttpResponse:
    """Assistants can read it too, as they may be the ones who run the class."""
    staff, ready = access.course_staff(request, course_id), _ready(key)
    try:
        parts = parse_rule(ready.lesson.rule, ready.arms[0].configuration).parts
    except InvalidRule:
        parts = ()  # Setting it up will say what is wrong.
    context = {
        "course": staff.course,
        "is_faculty": staff.is_faculty,
        "ready": ready,
        "parts": parts,
        "copies": list(access.course_assignments(staff.course).filter(lesson=key)),
    }
    return render(request, "lessons/lesson.html", context)


@require_POST
def set_up(request: HttpRequest, course_id: int, key: str) -> HttpResponse:
    course, ready = access.taught_course(request, course_id), _ready(key)
    try:
        copies_seen = int(request.POST.get("copies", "0"))
    except ValueError:
        copies_seen = 0
    try:
        assignment, is_new = setting_up.set_up(ready, course, access.user_of(request), max(0, copies_seen))
    except setting_up.TooManyAssignments:
        messages.error(request, too_many_assignments())
    except TooManyRooms:
        messages.error(request, too_many_rooms())
    except (InvalidData, InvalidRule) as error:
        messages.error(request, _("Nothing was set up, because this site has changed the lesson’s game. %s") % error)
    else:
        if is_new:
            messages.success(request, _("“%s” is set up, and your students can see it.") % assignment)
        else:
            messages.info(request, _("“%s” is set up already, so nothing was added.") % assignment)
    return redirect("lesson", course.pk, key)


@require_safe
def handout(request: HttpRequest, key: str) -> HttpResponse:
    """For anyone who is signed in, since a handout gives nothing away."""
    if key not in LESSONS:
        raise Http404
    text = Page(LESSONS[key].page, for_students=True).html("handout")
    return render(request, "lessons/handout.html", {"lesson": LESSONS[key], "text": text})
