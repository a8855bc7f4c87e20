"""Marking an assignment's reflections, student by student, and downloading them."""

import logging
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.db import Error as DatabaseFault
from django.http import Http404, HttpRequest, HttpResponse, QueryDict, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from engine.text import number
from main import access
from main.charts.drawing import Drawing, draw
from main.charts.figures import SCORE
from main.charts.graph import graph_of
from main.charts.graph_data import load_paths
from main.charts.graph_layout import lay_out
from main.configurations.rules import rules_of
from main.models import Assignment, Game, Mark
from main.models.grades import LONGEST_COMMENT
from main.naming import display_name
from main.presentation import presenter_for
from main.reflections import sheet
from main.reflections.answers import lines_of, reflection_on
from main.reflections.papers import Paper, Pile, pile_of
from main.reflections.questions import asks_for_reflection, questions_of
from main.web import lanes, throttles
from main.web.downloads import stream_csv
from main.web.edit_conflicts import ConflictCheck, one_save_at_a_time
from main.web.fields import TextArea

logger = logging.getLogger(__name__)

MOST_CHARTS = 5


class MarkForm(ConflictCheck):
    points = forms.FloatField(required=False, min_value=0, max_value=Mark.OUT_OF)
    comment = TextArea(5, label=gettext_lazy("Comment"), required=False, max_length=LONGEST_COMMENT)
    version_read = forms.CharField(required=False, max_length=16, widget=forms.HiddenInput)

    def __init__(self, data: Any, paper: Paper) -> None:
        points, comment = (paper.mark.points, paper.mark.comment) if paper.mark else (None, "")
        if points is not None and points.is_integer():
            points = int(points)
        super().__init__(data, initial={"points": points, "comment": comment})
        self.fields["points"].label = _("Mark, out of %d") % Mark.OUT_OF
        self.fields["version_read"].initial = paper.version
        # A browser would cut pasted text short without a word.
        del self.fields["comment"].widget.attrs["maxlength"]


def _pile(request: HttpRequest, course_id: int, assignment_id: int) -> tuple[access.Staff, Assignment, Pile, str]:
    """Also gives the query string that keeps the choice of `?section=`."""
    staff, assignment = access.staff_assignment(request, course_id, assignment_id)
    asked = request.GET.get("section", "")
    if asked and asked not in {str(section.pk) for section in staff.sections()}:
        raise Http404
    return staff, assignment, pile_of(staff, assignment, int(asked) if asked else None), asked and f"?section={asked}"


@never_cache
@require_safe
def overview(request: HttpRequest, course_id: int, assignment_id: int) -> HttpResponse:
    staff, assignment, pile, query = _pile(request, course_id, assignment_id)
    context = {
        "course": staff.course,
        "is_faculty": staff.is_faculty,
        "assignment": assignment,
        "pile": pile,
        "query": query,
        "sections": list(staff.sections()),
        "questions": questions_of(assignment),
        "is_asked_for": asks_for_reflection(assignment),
        "out_of": Mark.OUT_OF,
    }
    return render(request, "reflections/overview.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@one_save_at_a_time
def mark(request: HttpRequest, course_id: int, assignment_id: int, user_id: int) -> HttpResponse:
    staff, assignment, pile, query = _pile(request, course_id, assignment_id)
    if not (paper := next((one for one in pile.papers if one.student.pk == user_id), None)):
        raise Http404
    form = MarkForm(request.POST if request.method == "POST" else None, paper)
    if form.is_valid():
        _save(request, assignment, paper, form.cleaned_data)
        return redirect(_onwards(request, assignment, pile, paper) + query)
    at, questions = pile.papers.index(paper), questions_of(assignment)
    # Those with a reflection come first, and get a chart.
    games = sorted(paper.games, key=lambda game: (not reflection_on(game), -game.pk))
    charts = {game: _chart(game) for game in games[: min(len(paper.reflections) or 1, MOST_CHARTS)]}
    context = {
        "course": staff.course,
        "assignment": assignment,
        "pile": pile,
        "paper": paper,
        "query": query,
        "form": form,
        "place": at + 1,
        "previous": pile.papers[at - 1] if at else None,
        "following": next(iter(pile.papers[at + 1 :]), None),
        "games": [
            (game, reflection_on(game), lines_of(reflection_on(game), questions), charts.get(game)) for game in games
        ],
    }
    return render(request, "reflections/mark.html", context, status=form.status())


def _save(request: HttpRequest, assignment: Assignment, paper: Paper, given: dict[str, Any]) -> None:
    name, points = display_name(paper.student), given["points"]
    if points is None and not given["comment"]:
        paper.mark = None
        if assignment.marks.filter(student=paper.student).delete()[0]:
            messages.success(request, _("The mark of %s has been cleared.") % name)
        else:
            messages.info(request, _("%s has no mark yet.") % name)
        return
    fields = {"points": points, "comment": given["comment"], "version_read": given["version_read"] or paper.version}
    # Passing through someone else's mark does not make it one's own.
    if not paper.mark or any(getattr(paper.mark, field) != value for field, value in fields.items()):
        fields["made_by"] = access.user_of(request)
        paper.mark, _is_new = assignment.marks.update_or_create(student=paper.student, defaults=fields)
    if points is None:
        messages.success(request, _("The comment for %s has been saved, without a mark.") % name)
    else:
        saved = _("%(name)s has %(points)s out of %(most)d.")
        messages.success(request, saved % {"name": name, "points": number(points), "most": Mark.OUT_OF})


def _onwards(request: HttpRequest, assignment: Assignment, pile: Pile, paper: Paper) -> str:
    where = [assignment.course_id, assignment.pk]
    following: Paper | None = pile.next_to_mark(paper) if "next" in request.POST else paper
    if paper.has_changed:
        messages.warning(request, _("They changed their answers while you were reading. These are the new ones."))
        following = paper
    if following is None:
        messages.info(request, _("There is no other reflection to mark."))
        return reverse("mark_reflections", args=where)
    return reverse("mark_reflection", args=[*where, following.student.pk])


def _chart(game: Game) -> tuple[str, Drawing] | None:
    """How it went round by round. Answers can be marked without it."""
    if not game.rounds:
        return None
    try:
        rules = rules_of(game.rulebook_id)
        query = {"y": presenter_for(rules.engine).scoring.pace or SCORE}
        graph = graph_of(load_paths([game], rules), rules, QueryDict(urlencode(query)))
        return None if graph.faults else (graph.title, draw(replace(lay_out(graph), title="")))
    except DatabaseFault:
        raise
    except Exception:
        logger.exception("Game %d could not be drawn.", game.pk)
        return None


@lanes.in_lane(lanes.EXPORTS)
@throttles.limited_to(throttles.EXPORTS)
@require_safe
def export(request: HttpRequest, course_id: int, assignment_id: int) -> StreamingHttpResponse:
    _staff, assignment, pile, _query = _pile(request, course_id, assignment_id)
    return stream_csv(sheet.rows_of(assignment, pile), f"reflections {assignment}")
