"""The page on which faculty write an assignment's questions. Every button saves."""

import re
from http import HTTPStatus

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from main import access
from main.models import Assignment, Reflection
from main.reflections import questions
from main.reflections.answers import version_of
from main.reflections.questions import Question
from main.web.edit_conflicts import one_save_at_a_time

_KEY = re.compile(r"[\w-]{1,40}", re.ASCII)


@require_http_methods(["GET", "HEAD", "POST"])
@one_save_at_a_time
def edit(request: HttpRequest, course_id: int, assignment_id: int) -> HttpResponse:
    course, assignment = access.taught_assignment(request, course_id, assignment_id)
    rows = stored = questions.questions_of(assignment) if assignment.questions else []
    version, faults, refusal, has_conflict = version_of(repr(list(map(tuple, stored)))), {}, "", False
    if request.method == "POST":
        rows = _rearranged(_posted(request.POST), request.POST)
        faults = {key: fault for key, text in rows if (fault := questions.fault_of(text))}
        has_conflict = request.POST.get("version") != version and rows != stored
        if len(rows) > questions.MOST_QUESTIONS:
            refusal = questions.too_many()
        elif not (faults or has_conflict):
            return _save(request, assignment, rows, stored)
    context = {
        "course": course,
        "assignment": assignment,
        "rows": rows,
        "stored": stored,
        "version": version,
        "faults": faults,
        "refusal": refusal,
        "has_conflict": has_conflict,
        # Made here, so that a form that is sent twice adds its question once.
        "new_key": questions.new_key() if len(rows) < questions.MOST_QUESTIONS else "",
        "usual": questions.usual_question().text,
        "has_answers": Reflection.objects.filter(game__in=assignment.counted_games()).exists(),
        "most": questions.MOST_QUESTIONS,
        "longest": questions.LONGEST_QUESTION,
    }
    status = HTTPStatus.CONFLICT if has_conflict else HTTPStatus.UNPROCESSABLE_ENTITY if faults or refusal else 200
    return render(request, "reflections/questions.html", context, status=status)


def _posted(data: QueryDict) -> list[Question]:
    """An emptied question is removed."""
    keys, texts = data.getlist("key"), data.getlist("question")
    is_whole = keys and len(keys) == len(set(keys)) == len(texts)
    if not is_whole or questions.USUAL in keys or not all(map(_KEY.fullmatch, keys)):
        raise BadRequest
    return [Question(key, questions.tidied(text)) for key, text in zip(keys, texts, strict=True) if text.strip()]


def _rearranged(rows: list[Question], data: QueryDict) -> list[Question]:
    rows = [row for row in rows if row.key != data.get("remove")]
    for at in range(1, len(rows)):
        if rows[at].key == data.get("up") or rows[at - 1].key == data.get("down"):
            return [*rows[: at - 1], rows[at], rows[at - 1], *rows[at + 1 :]]
    return rows


def _save(request: HttpRequest, assignment: Assignment, rows: list[Question], stored: list[Question]) -> HttpResponse:
    assignment.questions = [row._asdict() for row in rows]
    assignment.save(update_fields=["questions"])
    messages.success(request, _("The questions have been saved.") if rows else _("Students get the usual question."))
    kept = {row.key for row in rows}
    for removed in (row for row in stored if row.key not in kept):
        messages.info(request, _("Removed: “%s”") % removed.text)
    is_adding = "add" in request.POST
    where = [assignment.course_id, assignment.pk]
    return redirect(reverse("assignment_questions", args=where, fragment="new-question" if is_adding else None))
