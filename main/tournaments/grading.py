"""A tournament's results as grades."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from main.models import Tournament
from main.results import grades
from main.results.gradebook_form import OLD_ADDRESS, GradebookForm
from main.tournaments.entrants import audience
from main.tournaments.standings import Row


class GradesForm(GradebookForm):
    rule = forms.ChoiceField(
        label=_("Grade by"),
        choices=[
            ("merit", _("Mean score, or rating on a ladder")),
            ("place", _("Percentage of students’ entries that it beat or equalled")),
            ("participation", _("Taking part")),
        ],
        widget=forms.RadioSelect,
        help_text=_("The best student gets full marks. A student with no entry has no grade, or 0 for taking part."),
    )
    anyway = forms.BooleanField(
        label=_("Export this run, though it is out of date"),
        help_text=_("A student whose entry it lacks has no grade, or full marks for taking part."),
        error_messages={"required": _("Run the tournament again, or tick this.")},
    )

    def __init__(self, asked: dict[str, Any], tournament: Tournament, is_out_of_date: bool = False) -> None:
        defaults = {"rule": "merit"} | (OLD_ADDRESS if "download" in asked else {})
        super().__init__(defaults | asked, grades.people_of(tournament.course, audience(tournament)), tournament.name)
        self.tournament = tournament
        if not is_out_of_date:
            del self.fields["anyway"]
        elif "download" not in asked:
            self.fields["anyway"].required = False

    def file(self, ranking: Sequence[Row]) -> HttpResponse:
        rule, out_of = self.cleaned_data["rule"], self.cleaned_data["out_of"]
        students = {person.user.pk for person in self.people}
        rows = {row.student: row for row in ranking if row.student is not None and row.student in students}
        numbers: dict[int, float | None]
        if rule == "participation":
            entered = {*rows, *self.tournament.entries.values_list("student", flat=True)}
            numbers = {student: int(student in entered) for student in students}
        elif rule == "place":
            ranks = [row.rank for row in rows.values()]
            numbers = {one: 100 * sum(rank >= row.rank for rank in ranks) / len(ranks) for one, row in rows.items()}
        else:
            numbers = {student: max(0, row.merit) for student, row in rows.items()}
        if out_of and rule == "merit":
            # The winner gets full marks even with a merit of 0 or less, as a ladder's only entry has.
            best = min((row.rank for row in rows.values()), default=0)
            numbers = grades.scaled(numbers, out_of, None)
            numbers |= {student: out_of for student, row in rows.items() if row.rank == best}
        return self.download(numbers, 1 if rule == "participation" else None, f"grades {self.tournament.name}")
