"""A class's turns and grades as files."""

from itertools import chain
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from engine.spreadsheets import BYTE_ORDER_MARK, csv_pieces
from main.results import grades
from main.results.anonymity import cohort_of_page
from main.results.attempts import RULES, grades_by, records_of
from main.results.cohort import Cohort, taught_cohort
from main.results.gradebook_form import GradebookForm
from main.results.turns_file import LAYOUTS
from main.web import lanes, throttles
from main.web.downloads import attachment, download


class GradesForm(GradebookForm):
    rule = forms.ChoiceField(
        label=_("Grade by"),
        choices=list(RULES.items()),
        widget=forms.RadioSelect,
        help_text=_(
            "An unfinished game counts as it stands, and one in which the student made no move is passed over. "
            "A student with no score gets an empty cell."
        ),
    )
    out_of = forms.FloatField(
        label=_("Out of"),
        required=False,
        min_value=0.01,
        max_value=10_000,
        help_text=_("The grade for full marks. Empty: the game’s own points, or 1 for participation."),
    )
    full_marks = forms.FloatField(
        label=_("Points for full marks"),
        required=False,
        min_value=0.01,
        help_text=_("Lower scores are graded in proportion. Empty: the highest in this file."),
    )

    field_order = ("rule", "system", "title")

    def __init__(self, asked: dict[str, str], cohort: Cohort) -> None:
        super().__init__(asked, grades.people_of(cohort.course, cohort.students), "best", f"MVSim {cohort.subject}")

    def clean(self) -> None:
        if self.cleaned_data.get("rule") == "participation":
            self.cleaned_data["full_marks"] = None
        elif self.cleaned_data.get("full_marks") and not (self.cleaned_data.get("out_of") or "out_of" in self.errors):
            self.add_error("out_of", _("Give the grade for full marks too."))


@require_safe
def exports(request: HttpRequest, course_id: int) -> HttpResponse:
    cohort = cohort_of_page(request, course_id)
    return _page(request, cohort, GradesForm({}, cohort))


def _page(request: HttpRequest, cohort: Cohort, form: GradesForm, status: int = 200) -> HttpResponse:
    context: dict[str, Any] = {
        "course": cohort.course,
        "cohort": cohort,
        "form": form,
        "records": records_of(cohort),
        "formats": [(key, system, grades.doubts_about(system, form.people)) for key, system in grades.FORMATS.items()],
        "source_of": grades.source_of,
    }
    return render(request, "results/exports.html", context, status=status)


@lanes.in_lane(lanes.EXPORTS)
@throttles.limited_to(throttles.EXPORTS)
@require_safe
def export_grades(request: HttpRequest, course_id: int) -> HttpResponse:
    cohort = _cohort_with_state(request, course_id)
    form = GradesForm({name: request.GET.get(name, "") for name in request.GET}, cohort)
    if not form.is_valid():
        return _page(request, cohort, form, status=400)
    rule, system, title = (form.cleaned_data[name] for name in ("rule", "system", "title"))
    numbers = grades_by(rule, records_of(cohort).students)
    if out_of := form.cleaned_data["out_of"]:
        numbers = grades.scaled(numbers, out_of, form.cleaned_data["full_marks"])
    text = grades.grade_file(grades.FORMATS[system], title, form.people, numbers)
    return download(text, _file_name(cohort, f"grades {rule} {system}"), "csv", "text/csv")


@lanes.in_lane(lanes.EXPORTS)
@throttles.limited_to(throttles.EXPORTS)
@require_safe
def export_turns(request: HttpRequest, course_id: int) -> StreamingHttpResponse:
    cohort, layout = _cohort_with_state(request, course_id), request.GET.get("layout", "turns")
    if layout not in LAYOUTS:
        raise Http404
    return StreamingHttpResponse(
        chain([BYTE_ORDER_MARK], csv_pieces(LAYOUTS[layout](cohort.games(), is_live=bool(cohort.room)))),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": attachment(_file_name(cohort, layout), "csv")},
    )


def _cohort_with_state(request: HttpRequest, course_id: int) -> Cohort:
    cohort = taught_cohort(request, course_id)
    if cohort.subject is None:
        raise Http404
    return cohort


def _file_name(cohort: Cohort, kind: str) -> str:
    return f"{kind} {cohort.subject} {cohort.section.name if cohort.section else ''}"
