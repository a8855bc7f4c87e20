"""Setting the rule that grades an assignment or a room, for faculty."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from main import access
from main.configurations.schemas import InvalidData
from main.grading.forms import RuleForm
from main.grading.rooms import assignment_of
from main.grading.rule import SCORE, WHENS, Rule, configuration_of, shares_tables
from main.grading.spread import ASSUMED_MARK, spread_of
from main.models import Assignment
from main.models.locks import lock_course
from main.presentation import presenter_for
from main.web import lanes
from main.web.edit_conflicts import one_save_at_a_time


@lanes.in_lane(lanes.ANALYSIS)
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, course_id: int, assignment_id: int) -> HttpResponse:
    """A post without `save` is a preview. Bots may play for that, so it is outside the course's lock."""
    course, assignment = access.taught_assignment(request, course_id, assignment_id)
    if not configuration_of(assignment).is_installed:
        messages.error(request, _("This game’s rules are no longer installed, so its grading cannot be changed."))
        return redirect("gradebook", course.pk)
    if "save" not in request.POST:
        form = RuleForm(request.POST or None, assignment)
    else:
        with transaction.atomic():
            lock_course(course_id)
            course, assignment = access.taught_assignment(request, course_id, assignment_id)
            if (form := RuleForm(request.POST, assignment)).is_valid():
                _save(request, assignment, form)
                return redirect("assignment_grades", course.pk, assignment.pk)
    context: dict[str, Any] = {"course": course, "assignment": assignment, "form": form, "spread": None}
    if not form.is_bound or form.is_valid():
        assignment.out_of = form.cleaned_data["out_of"] if form.is_bound else assignment.out_of
        try:
            context["spread"] = spread_of(assignment, form.rule)
        except InvalidData:
            messages.warning(request, _("There is no preview, because no game can start from this starting state."))
    example = presenter_for(form.configuration.engine).event_examples.condition
    context |= {"assumed_mark": ASSUMED_MARK, "whens": WHENS, "example": example}
    context["unfairness"] = _unfairness(assignment, form.rule)
    return render(request, "grading/rule.html", context, status=form.status())


def _unfairness(assignment: Assignment, rule: Rule) -> str:
    """What would move a grade under this rule that is not the student's own doing."""
    score = rule.part(SCORE)
    if shares_tables(assignment) and (score or rule.goals):
        return _(
            "Students share tables here, so one student’s play changes the score and goals of the others, and with "
            "this rule their grades. Taking part and the reflection are each student’s own."
        )
    if assignment.has_arms and score and score.against == "marks":
        return _(
            "Fixed marks are the same in every arm, so students who are dealt an easier start get higher grades. "
            "The bots’ results are worked out for each arm."
        )
    return ""


def _save(request: HttpRequest, assignment: Assignment, form: RuleForm) -> None:
    assignment.rule, assignment.out_of = form.rule.data(), form.cleaned_data["out_of"]
    assignment.save(update_fields=["rule", "out_of"])
    if assignment.grades_released:
        messages.success(request, _("The rule is saved. The grades are released, so students see the new ones now."))
    else:
        messages.success(request, _("The rule is saved. Students see their grades once you release them."))
    if unfairness := _unfairness(assignment, form.rule):
        messages.warning(request, unfairness)


@require_POST
@one_save_at_a_time
def remove(request: HttpRequest, course_id: int, assignment_id: int) -> HttpResponse:
    course, assignment = access.taught_assignment(request, course_id, assignment_id)
    assignment.rule, assignment.grades_released = {}, None
    assignment.save(update_fields=["rule", "grades_released"])
    messages.success(request, _("“%s” is no longer graded. Its marks and overrides are kept.") % assignment)
    return redirect("gradebook", course.pk)


@require_POST
@one_save_at_a_time
def grade_room(request: HttpRequest, course_id: int, room_id: int) -> HttpResponse:
    """The room's assignment is made once, and has no rule until one is saved."""
    room = access.taught_room(request, course_id, room_id)
    if room.is_rehearsal:
        messages.error(request, _("A rehearsal’s games are practice, and cannot be graded."))
        return redirect("room", course_id, room.pk)
    if not (assignment := assignment_of(room)):
        raise Http404
    return redirect("assignment_grades" if assignment.rule else "assignment_rule", course_id, assignment.pk)
