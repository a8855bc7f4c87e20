"""What each section is offered, and on what terms."""

from courseaffils.models import Course
from django.contrib import messages
from django.db.models import Count, Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from main import access
from main.configurations.event_failures import standing_failures
from main.models import Assignment
from main.people.invitations import invitations_for
from main.presentation.grouping import by_game
from main.teaching.forms import OfferingForm
from main.web.edit_conflicts import one_save_at_a_time


@require_safe
def overview(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    offerings = access.course_assignments(course).annotate(begun=Count("games", filter=Q(games__is_practice=False)))
    sections = course.sections.prefetch_related(Prefetch("offerings", offerings.defer("state__data")))
    context = {
        "course": course,
        "sections": {section: by_game(section.offerings.all(), lambda one: one.state) for section in sections},
        "invitations": invitations_for(access.user_of(request)),
        "students": course.students.count(),
        "own_state": access.course_states(course).filter(course=course).order_by("pk").last(),
        "first_shipped": access.course_states(course).first(),
        "offers_own_state": offerings.filter(state__course=course).exists(),
        "failures": standing_failures(course),
        "several_courses": access.my_courses(request).count() > 1,
    }
    return render(request, "offerings/overview.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def offer(request: HttpRequest, course_id: int, state_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    return _terms(request, course, Assignment(state=get_object_or_404(access.course_states(course), pk=state_id)))


@require_http_methods(["GET", "HEAD", "POST"])
@one_save_at_a_time
def edit(request: HttpRequest, course_id: int, offering_id: int) -> HttpResponse:
    return _terms(request, *access.taught_assignment(request, course_id, offering_id))


def _terms(request: HttpRequest, course: Course, offering: Assignment) -> HttpResponse:
    form = OfferingForm(request.POST if request.method == "POST" else None, course, offering)
    if form.is_valid():
        form.save_offerings()
        done = _("The terms of “%s” have been saved.") if offering.pk else _("“%s” is now on offer.")
        messages.success(request, done % offering.state.name)
        return redirect("teach", course.pk)
    context = {
        "course": course,
        "offering": offering,
        "form": form,
        "already": offering.state.offerings.filter(section__course=course).select_related("section"),
        "now": timezone.now(),
    }
    return render(request, "offerings/terms_form.html", context, status=form.status())


@require_POST
def set_visibility(request: HttpRequest, course_id: int, offering_id: int) -> HttpResponse:
    course, offering = access.taught_assignment(request, course_id, offering_id)
    Assignment.objects.filter(pk=offering.pk).update(is_visible=request.POST.get("visible") == "yes")
    return redirect(reverse("teach", args=[course.pk], fragment=f"offering-{offering.pk}"))


@require_http_methods(["GET", "HEAD", "POST"])
def withdraw(request: HttpRequest, course_id: int, offering_id: int) -> HttpResponse:
    course, offering = access.taught_assignment(request, course_id, offering_id)
    is_played = offering.games.filter(is_practice=False).exists()
    if request.method != "POST":
        context = {"course": course, "offering": offering, "is_played": is_played}
        return render(request, "offerings/withdraw.html", context)
    if is_played:
        messages.error(request, _("Students have played this, so it stays on record. Hide it or close it instead."))
        return redirect("edit_offering", course.pk, offering.pk)
    offering.delete()
    names = {"state": offering.state.name, "section": offering.section.name}
    messages.success(request, _("“%(state)s” is no longer offered to %(section)s.") % names)
    return redirect("teach", course.pk)
