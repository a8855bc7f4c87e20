"""A class's debrief, for its staff."""

from collections import defaultdict
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from engine.charts.style import IMAGE_TYPES
from main.charts.figures import SCORE
from main.charts.images import chart_image
from main.presentation import presenter_for
from main.results.anonymity import cohort_of_page
from main.results.arms import arm_charts
from main.results.class_charts import CHARTS, Debrief
from main.results.cohort import Cohort, taught_cohort
from main.results.entries import ATTEMPTS, entries_of, series_choices
from main.web import lanes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OPENING_ROUNDS = 10


@lanes.in_lane(lanes.ANALYSIS)
@require_safe
def debrief(request: HttpRequest, course_id: int) -> HttpResponse:
    cohort = cohort_of_page(request, course_id)
    context = {**_frame(cohort), "debrief": None, "attempts": ATTEMPTS, "attempt": _attempt(request)}
    if asked := _debrief(request, cohort):
        chosen = {"series": asked.series, "attempt": context["attempt"], "span": request.GET.get("span", "")}
        context |= {
            "debrief": asked,
            "arm_charts": {key: chart(asked) for key, chart in arm_charts(asked).items()},
            "charts": {key: chart(asked) for key, chart in CHARTS.items()},
            "chart_query": f"{cohort.query}&{urlencode(chosen)}",
            "series_choices": series_choices(asked.entries),
            "opening_rounds": OPENING_ROUNDS,
            "whole_games": chosen["span"] == "whole",
            "versions": _versions(asked),
            "expected": sum(not (one.is_left_out or one.is_excused) for one in cohort.terms.values()),
        }
    return render(request, "results/debrief.html", context)


@lanes.in_lane(lanes.PICTURES)
@require_safe
def chart(request: HttpRequest, course_id: int, key: str, image_type: str) -> HttpResponse:
    asked = _debrief(request, taught_cohort(request, course_id))
    charts = CHARTS | arm_charts(asked) if asked else {}
    if not asked or key not in charts or image_type not in IMAGE_TYPES:
        raise Http404
    narrow, titled = "narrow" in request.GET, "download" in request.GET

    def draw() -> "Figure":
        found = charts[key](asked)
        if not found.draw:
            raise Http404
        return found.figure(narrow, titled)

    # Only what this chart depends on, so that choosing another variable redraws one chart.
    choice: object = {"paths": (asked.series, asked.hide_names), "decisions": asked.last_round}.get(key)
    if key not in CHARTS:
        choice = (asked.series, asked.arms)
    return chart_image(request, (key, asked.entries, choice, narrow, titled), draw, f"class-{key}", image_type)


def _frame(cohort: Cohort) -> dict[str, object]:
    return {"cohort": cohort, "course": cohort.course, "hide_names": cohort.hides_names}


def _attempt(request: HttpRequest) -> str:
    return attempt if (attempt := request.GET.get("attempt", "")) in ATTEMPTS else "first"


def _debrief(request: HttpRequest, cohort: Cohort) -> Debrief | None:
    """None until somebody has played a turn. A variable that these games lack gives way to the score."""
    hide_names = cohort.hides_names
    if not (engine := cohort.engine) or not (entries := entries_of(cohort, _attempt(request), hide_names)):
        return None
    labels = {name: label for group in series_choices(entries).values() for name, label in group.items()}
    usual = pace if (pace := presenter_for(engine).scoring.pace) in labels else SCORE
    series = series if (series := request.GET.get("series", "")) in labels else usual
    is_short = max(entry.rounds for entry in entries) <= OPENING_ROUNDS
    last_round = None if is_short or request.GET.get("span") == "whole" else OPENING_ROUNDS
    arms = {pk: arm.name for pk, arm in cohort.arms.items() if not cohort.arm}
    return Debrief(engine, entries, series, labels[series], last_round, hide_names, arms)


def _versions(asked: Debrief) -> dict[str, int]:
    """By digest, counted from 1 for each starting state in the order that they were played."""
    by_state = defaultdict(list)
    for entry in sorted(asked.entries, key=lambda entry: entry.pk):
        by_state[entry.starting_state_id].append(entry.start_digest)
    return {digest: n for digests in by_state.values() for n, digest in enumerate(dict.fromkeys(digests), 1)}
