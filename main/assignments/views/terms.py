"""Setting an assignment, changing its terms, and deleting it."""

from collections.abc import Iterable

from courseaffils.models import Course
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from engine.text import listed
from main import access
from main.access import with_terms
from main.assignments.forms import AssignmentForm
from main.models import Assignment
from main.models.assignments import is_free_play
from main.people.enrolment import default_section
from main.presentation import picture_of
from main.presentation.grouping import by_game
from main.web.edit_conflicts import one_save_at_a_time
from main.web.joined_offerings import back_to_terms, why_too_wide
from main.web.moments import when


@require_safe
def choose_state(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    states = [one for one in access.course_states(course).defer("data") if one.configuration.is_installed]
    in_use = set(Assignment.objects.of(course).values_list("state", flat=True))
    shipped = [one for one in states if not one.course_id and (one.configuration.is_default or one.pk in in_use)]
    context = {
        "course": course,
        "own": [one for one in reversed(states) if one.course_id],
        "shipped": by_game(shipped, lambda one: one),
        "picture": picture_of,
    }
    return render(request, "assignments/new.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@one_save_at_a_time
def add(request: HttpRequest, course_id: int, state_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    state = get_object_or_404(access.course_states(course), pk=state_id)
    return _terms(request, course, Assignment(section=default_section(course), state=state))


@require_http_methods(["GET", "HEAD", "POST"])
@one_save_at_a_time
def edit(request: HttpRequest, course_id: int, offering_id: int) -> HttpResponse:
    course, assignment = _locked_if_posted(request, course_id, offering_id)
    return _terms(request, course, assignment, why_too_wide(request, assignment, offering_id))


def _locked_if_posted(request: HttpRequest, course_id: int, assignment_id: int) -> tuple[Course, Assignment]:
    """A student's Start takes the same lock, so nobody begins between the check for games and the change."""
    course, assignment = access.taught_assignment(request, course_id, assignment_id)
    if request.method == "POST":
        Assignment.objects.select_for_update(no_key=True).filter(pk=assignment.pk).first()
    return course, assignment


def _terms(request: HttpRequest, course: Course, assignment: Assignment, refusal: str = "") -> HttpResponse:
    form = AssignmentForm(request.POST if request.method == "POST" else None, course, assignment)
    if refusal:
        form.refuse(refusal)
    if not form.is_valid():
        context = {"course": course, "assignment": assignment, "form": form}
        return render(request, "assignments/terms_form.html", context, status=form.status())
    saved = form.save_by(access.user_of(request))
    messages.success(request, (_("“%s” is set.") if form.is_new else _("The terms of “%s” have been saved.")) % saved)
    settle(request, course, saved, form.is_new, form.notes)
    return redirect("teach", course.pk)


def settle(request: HttpRequest, course: Course, saved: Assignment, is_new: bool, notes: Iterable[str] = ()) -> None:
    """Hide the free play of its arms, and tell faculty what they might not expect of these terms."""
    if is_new and not saved.has_arms and _has_free_twin(course, saved):
        note = _("Students can still play “%s” freely, which does not count for it. “Hide all the others” stops that.")
        messages.info(request, note % saved.state.name)
    for note in (*notes, *_warnings_about(saved), *_hide_arms(course, saved)):
        messages.warning(request, note)


def _has_free_twin(course: Course, assignment: Assignment) -> bool:
    alike = with_terms(course).filter(state=assignment.state, is_visible=True).exclude(pk=assignment.pk)
    return not is_free_play(assignment) and any(map(is_free_play, alike))


def _warnings_about(assignment: Assignment) -> list[str]:
    warnings = []
    if not assignment.is_visible:
        warnings.append(_("It is hidden from students until you press Show."))
    if assignment.closes and assignment.has_closed:
        warnings.append(_("Its closing time, %s, has passed.") % when(assignment.closes))
    if assignment.luck_released and (until := assignment.last_extension()):
        if assignment.shared_luck:
            waits = _("The luck is shared, so its release waits until the last extension ends, on %s.")
        else:
            waits = _("Those with an extension get their luck when it ends, the last on %s.")
        warnings.append(waits % when(until))
    return warnings


def _hide_arms(course: Course, assignment: Assignment) -> list[str]:
    """Students could otherwise read about each arm, and play it, under its own name. Returns what to tell faculty."""
    if not assignment.has_arms:
        return []
    alike = with_terms(course).filter(room=None, state__in=assignment.arms, is_visible=True, other_states=None)
    free, kept = [one for one in alike if is_free_play(one)], [one for one in alike if not is_free_play(one)]
    Assignment.objects.filter(pk__in=[one.pk for one in free]).update(is_visible=False)
    notes = (
        (free, _("So that students cannot tell the arms apart, these are now hidden: %s.")),
        (kept, _("Students can also play one of its arms in %s, and so may recognise their own.")),
    )
    return [note % listed([f"“{one}”" for one in group]) for group, note in notes if group]


@require_http_methods(["GET", "HEAD", "POST"])
@one_save_at_a_time
def delete(request: HttpRequest, course_id: int, offering_id: int) -> HttpResponse:
    course, assignment = _locked_if_posted(request, course_id, offering_id)
    if reason := why_too_wide(request, assignment, offering_id):
        return back_to_terms(request, assignment, reason)
    is_played = assignment.counted_games().exists()
    if request.method != "POST":
        context = {"course": course, "assignment": assignment, "is_played": is_played}
        return render(request, "assignments/withdraw.html", context)
    if is_played:
        messages.error(request, _("Students have played this, so it stays on record. Hide it or close it instead."))
        return redirect("edit_offering", course.pk, assignment.pk)
    assignment.delete()
    messages.success(request, _("“%s” has been deleted.") % assignment)
    return redirect("teach", course.pk)
