"""The People page, and moving and removing students."""

from collections import defaultdict
from urllib.parse import urlencode

from courseaffils.models import Course
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from main import access, demo
from main.models import CourseSection, Game, Invitation
from main.models.courses import students_of
from main.people import students
from main.people.assistants import assistants_of
from main.people.faculty import teachers_of
from main.people.forms import SectionForm, TeacherForm
from main.people.join_codes import spaced_code
from main.people.password_links import has_password
from main.people.second_accounts import likely_pairs

STUDENTS_ON_A_PAGE = 100
INVITATIONS_ON_A_PAGE = 20
PAIRS_ON_A_PAGE = 10
LONGEST_SEARCH = 254


@require_safe
def people(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    view = _view_of(request.GET)
    search = view.get("q", "")
    sections = students.students_by_section(course)
    only = next((section for section in sections if str(section.pk) == view.get("section")), None)
    found = [
        (section, student)
        for section in ([only] if only else sections)
        for student in sections[section]
        if students.matches(student, search)
    ]
    page = Paginator(found, STUDENTS_ON_A_PAGE).get_page(view.get("page"))
    shown = defaultdict(list)
    for section, student in page:
        shown[section].append(student)
    pending = Invitation.objects.filter(course=course).select_related("user", "section").order_by("user__username")
    # By username only: until they accept, the rest of an account is none of this course's business.
    invited = [each for each in pending if not each.is_for_staff and search.casefold() in each.user.username.casefold()]
    everyone = [student for members in sections.values() for student in members]
    context = {
        "course": course,
        "sections": sections,
        "total": len(everyone),
        "without_password": _without_password(everyone),
        "pairs": likely_pairs(course),
        "most_pairs": PAIRS_ON_A_PAGE,
        "search": search,
        "only": only,
        "page": page,
        "shown": shown,
        "invited": Paginator(invited, INVITATIONS_ON_A_PAGE).get_page(view.get("invited")),
        "invited_teachers": [invitation for invitation in pending if invitation.as_faculty],
        "invited_assistants": [invitation for invitation in pending if invitation.as_assistant],
        "assistants": list(assistants_of(course)),
        "teachers": list(teachers_of(course).order_by("last_name", "username")),
        "section_form": SectionForm(None, course),
        "teacher_form": TeacherForm(None, course),
        "query": lambda **changes: "?" + urlencode(view | changes),
        "spaced_code": spaced_code,
    }
    return render(request, "people/people.html", context)


@require_POST
@transaction.atomic
def move(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    sections = {str(section.pk): section for section in CourseSection.objects.filter(course=course)}
    if not (chosen := _chosen(request, course)):
        return redirect(people_url(request, course))
    section = sections.get(request.POST.get("to", ""))
    if section is None:
        context = {
            "course": course,
            "chosen": chosen,
            "sections": sections.values(),
            "back": people_url(request, course),
        }
        return render(request, "people/move_students.html", context)
    unfinished = Game.objects.alone().filter(course=course, player__in=chosen, ending="")
    were_open = list(unfinished.exclude(closes__lte=timezone.now()).values_list("pk", flat=True))
    students.move_students([student.pk for student in chosen], section)
    moved = ngettext("%(count)d student is now in %(name)s.", "%(count)d students are now in %(name)s.", len(chosen))
    messages.success(request, moved % {"count": len(chosen), "name": section.name})
    if closed := unfinished.filter(pk__in=were_open, closes__lte=timezone.now()).count():
        warning = ngettext(
            "%d unfinished game has closed, as that section’s deadline has passed. An exception gives more time.",
            "%d unfinished games have closed, as that section’s deadline has passed. An exception gives more time.",
            closed,
        )
        messages.warning(request, warning % closed)
    return redirect(people_url(request, course))


@require_POST
@transaction.atomic
def remove(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    if not (chosen := _chosen(request, course)):
        return redirect(people_url(request, course))
    if "confirmed" not in request.POST:
        context = {"course": course, "chosen": chosen, "back": people_url(request, course)}
        return render(request, "people/remove_students.html", context)
    students.remove_students([student.pk for student in chosen], course)
    removed = ngettext(
        "%d student has been removed. Their games are kept.",
        "%d students have been removed. Their games are kept.",
        len(chosen),
    )
    messages.success(request, removed % len(chosen))
    return redirect(people_url(request, course))


def people_url(request: HttpRequest, course: Course) -> str:
    """The People page with the search and page that a form was sent from."""
    return reverse("people", args=[course.pk], query=_view_of(request.GET))


def _without_password(everyone: list[User]) -> set[int]:
    """Campus, LMS and demo accounts sign in without one."""
    everyone = [user for user in everyone if not hasattr(user, "lms_identity")]
    lacking = {user.pk for user in everyone if not has_password(user) and not hasattr(user, "campus_identity")}
    return lacking - set(demo.accounts().values_list("pk", flat=True))


def _view_of(query: QueryDict) -> dict[str, str]:
    given = {name: query.get(name, "").strip()[:LONGEST_SEARCH] for name in ("q", "section", "page", "invited")}
    return {name: value for name, value in given.items() if value}


def _chosen(request: HttpRequest, course: Course) -> list[User]:
    """The ticked students who are still in the course. If there are none, a message says so."""
    ticked = set(request.POST.getlist("student"))
    everyone = students_of(course).order_by("last_name", "username")
    chosen = [student for student in everyone if str(student.pk) in ticked]
    if not chosen:
        messages.error(
            request, _("Those students are no longer in this course.") if ticked else _("Tick some students first.")
        )
    return chosen
