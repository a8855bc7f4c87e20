"""A tournament's results as grades."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from main.models import Tournament
from main.results import grades
from main.results.gradebook_form import GradebookForm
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
        help_text=_("A student with no entry gets an empty cell, or 0 for taking part."),
    )
    out_of = forms.FloatField(
        label=_("Out of"),
        required=False,
        min_value=0.01,
        max_value=10_000,
        help_text=_("The best student gets this, and the others in proportion. Empty: the figures as they are."),
    )

    field_order = ("rule", "out_of")

    def __init__(self, asked: dict[str, Any], tournament: Tournament) -> None:
        super().__init__(asked, grades.people_of(tournament.course, audience(tournament)), "merit", tournament.name)

    def doubts(self) -> list[tuple[grades.System, grades.Doubts]]:
        return [(system, grades.doubts_about(system, self.people)) for system in grades.SYSTEMS.values()]

    def file(self, ranking: Sequence[Row]) -> str:
        rule, out_of = self.cleaned_data["rule"], self.cleaned_data["out_of"]
        students = {person.user.pk for person in self.people}
        rows = {row.student: row for row in ranking if row.student is not None and row.student in students}
        numbers: dict[int, float | None]
        if rule == "participation":
            numbers = {student: int(student in rows) for student in students}
        elif rule == "place":
            ranks = [row.rank for row in rows.values()]
            numbers = {one: 100 * sum(rank >= row.rank for rank in ranks) / len(ranks) for one, row in rows.items()}
        else:
            numbers = {student: row.merit for student, row in rows.items()}
        if out_of:
            numbers = grades.scaled(numbers, out_of, None)
        system = grades.FORMATS[self.cleaned_data["system"]]
        return grades.grade_file(system, self.cleaned_data["title"], self.people, numbers)
