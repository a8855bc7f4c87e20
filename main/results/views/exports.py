"""A class's turns and grades as files."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from main.presentation import presenter_for
from main.results import grades
from main.results.anonymity import cohort_of_page
from main.results.attempts import RULES, grades_by, records_of
from main.results.cohort import Cohort, taught_cohort
from main.results.gradebook_form import OLD_ADDRESS, GradebookForm
from main.results.turns_file import LAYOUTS
from main.web import lanes, throttles
from main.web.downloads import stream_csv


class GradesForm(GradebookForm):
    rule = forms.ChoiceField(
        label=_("Grade by"),
        choices=list(RULES.items()),
        widget=forms.RadioSelect,
        help_text=_("An unfinished game counts as it stands, and one with no move of the student’s is passed over."),
    )
    full_marks = forms.FloatField(
        label=_("Points for full marks"),
        required=False,
        min_value=0.01,
        help_text=_("Lower scores are graded in proportion. Empty: the game’s maximum, or else the highest score."),
    )

    def __init__(self, asked: dict[str, str], cohort: Cohort) -> None:
        if "suggested" in asked and asked.get("title") == asked["suggested"]:
            # That title was for the starting state that the page showed, and another may have been chosen since.
            asked = {name: value for name, value in asked.items() if name != "title"}
        self.terms = cohort.terms
        people = grades.people_of(cohort.course, cohort.students)
        super().__init__({"rule": "best"} | asked, people, f"MVSim {cohort.subject}")

    def clean(self) -> None:
        if self.cleaned_data.get("system") in grades.SYSTEMS:
            # Neither a 0 nor an empty cell may replace an excuse in a gradebook.
            exempt = {student for student, terms in self.terms.items() if terms.is_excused or terms.is_left_out}
            self.people = [person for person in self.people if person.user.pk not in exempt]
        if self.cleaned_data.get("rule") == "participation":
            self.cleaned_data["full_marks"] = 1
        elif self.cleaned_data.get("full_marks") and not (self.cleaned_data.get("out_of") or "out_of" in self.errors):
            self.add_error("out_of", _("Give the grade for full marks too."))


@require_safe
def exports(request: HttpRequest, course_id: int) -> HttpResponse:
    cohort = cohort_of_page(request, course_id)
    return _page(request, cohort, GradesForm(request.GET.dict(), cohort))


def _page(request: HttpRequest, cohort: Cohort, form: GradesForm, status: int = 200) -> HttpResponse:
    context: dict[str, Any] = {
        "course": cohort.course,
        "cohort": cohort,
        "form": form,
        "records": records_of(cohort),
        "is_refused": status != 200,
    }
    return render(request, "results/exports.html", context, status=status)


@lanes.in_lane(lanes.EXPORTS)
@throttles.limited_to(throttles.EXPORTS)
@require_safe
def export_grades(request: HttpRequest, course_id: int) -> HttpResponse:
    cohort = _cohort_with_state(request, course_id)
    form = GradesForm(OLD_ADDRESS | request.GET.dict(), cohort)
    if not form.is_valid():
        return _page(request, cohort, form, status=400)
    rule = form.cleaned_data["rule"]
    points = grades_by(rule, records_of(cohort).students)
    full_score = presenter_for(cohort.engine).scoring.full_score if cohort.engine else None
    return form.download(points, form.cleaned_data["full_marks"] or full_score, _file_name(cohort, f"grades {rule}"))


@lanes.in_lane(lanes.EXPORTS)
@throttles.limited_to(throttles.EXPORTS)
@require_safe
def export_turns(request: HttpRequest, course_id: int) -> StreamingHttpResponse:
    cohort, layout = _cohort_with_state(request, course_id), request.GET.get("layout", "turns")
    if layout not in LAYOUTS:
        raise Http404
    return stream_csv(LAYOUTS[layout](cohort.games(), is_live=bool(cohort.room)), _file_name(cohort, layout))


def _cohort_with_state(request: HttpRequest, course_id: int) -> Cohort:
    cohort = taught_cohort(request, course_id)
    if cohort.subject is None:
        raise Http404
    return cohort


def _file_name(cohort: Cohort, kind: str) -> str:
    return f"{kind} {cohort.subject} {cohort.section.name if cohort.section else ''}"
