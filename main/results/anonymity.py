"""The switch that keeps students' names off a projector, on every page of a class's results."""

from dataclasses import replace

from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from main.results.attempts import Record, Records, records_of
from main.results.cohort import HIDING_NAMES, Cohort, taught_cohort


def cohort_of_page(request: HttpRequest, course_id: int) -> Cohort:
    """As `taught_cohort`, and later pages keep the choice of `?names=`. An image must not change that choice."""
    cohort = taught_cohort(request, course_id)
    if cohort.hides_names != request.session.get(HIDING_NAMES, False):
        request.session[HIDING_NAMES] = cohort.hides_names
    return cohort


def records_shown(cohort: Cohort) -> Records:
    records = records_of(cohort)
    if not cohort.hides_names:
        return records
    return Records(_numbered(records.students, 1), _numbered(records.former_students, len(records.students) + 1))


def _numbered(records: list[Record], first: int) -> list[Record]:
    """In an order that holds from one refresh to the next. That of names or of accounts would give them away."""
    shuffled = sorted(records, key=lambda one: salted_hmac("hidden names", str(one.student_id)).digest())
    return [replace(one, name=_("Student %d") % number, username="") for number, one in enumerate(shuffled, first)]
