"""The form behind every grade file. `templates/results/gradebook_fields.html` draws it."""

import math
from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from main.results import grades
from main.web.downloads import download
from main.web.fields import NameField

USUAL_MAXIMUM = 100
LOWEST_MAXIMUM = 0.01
HIGHEST_MAXIMUM = 10_000
OLD_ADDRESS = {"ungraded": "empty", "out_of": ""}
"""What the released download addresses mean by leaving these out. Their pages always send both."""


class GradebookForm(forms.Form):
    system = forms.ChoiceField(
        label=_("Gradebook"), choices=[(key, system.name) for key, system in grades.FORMATS.items()]
    )
    title = NameField(
        grades.LONGEST_TITLE,
        help_text=_("The name of the item in your gradebook, or its whole heading from the gradebook’s own file."),
    )
    out_of = forms.FloatField(
        label=_("Out of"),
        required=False,
        min_value=LOWEST_MAXIMUM,
        max_value=HIGHEST_MAXIMUM,
        help_text=_("The item’s maximum in your gradebook. No grade in the file is higher."),
    )
    column_id = forms.IntegerField(
        label=_("Column ID"),
        required=False,
        min_value=1,
        max_value=10**12,
        widget=forms.TextInput({"inputmode": "numeric"}),
        help_text=_(
            "Make the column in Blackboard and download the Grade Center: the ID follows | in its heading. "
            "Without it, Blackboard makes a new text column that is worth no points."
        ),
    )
    includes_unlisted = forms.BooleanField(
        label=_("Include those who are left out: I have checked that the gradebook knows them"), required=False
    )
    ungraded = forms.ChoiceField(
        label=_("Students with no grade"),
        choices=[
            ("omit", _("Leave them out: the gradebook keeps what it has")),
            ("zero", _("Give them 0")),
            ("empty", _("Give them an empty cell: this erases any grade or excuse that they have there")),
        ],
        widget=forms.RadioSelect,
    )

    def __init__(
        self, asked: dict[str, Any], people: list[grades.Person], title: str, out_of: float = USUAL_MAXIMUM
    ) -> None:
        """`title` and `out_of` are the defaults for what `asked` leaves out."""
        self.people = people
        title = " ".join(title.split())[: grades.LONGEST_TITLE]
        self.suggested_title = "MVSim" if grades.title_fault(grades.CANVAS, title) else title
        defaults = {
            "system": grades.likeliest_format(people),
            "title": self.suggested_title,
            "out_of": f"{out_of:g}",
            "ungraded": "omit",
        }
        super().__init__(defaults | asked)
        self.fields["title"].label = _("Column title")

    def clean_title(self) -> str:
        title, system = " ".join(self.cleaned_data["title"].split()), self.cleaned_data.get("system")
        if system and (fault := grades.title_fault(grades.FORMATS[system], title)):
            raise forms.ValidationError(fault)
        return title

    def clean_out_of(self) -> float | None:
        out_of: float | None = self.cleaned_data["out_of"]
        in_title = grades.maximum_in(self.cleaned_data.get("title", ""))
        if in_title is not None:
            if out_of not in (None, in_title):
                message = _("The column title says that the item is out of %g. Make the two agree.")
                raise forms.ValidationError(message % in_title)
            self.fields["out_of"].run_validators(in_title)
            out_of = in_title
        # Grades have two decimals, and rounding must not lift one above the maximum.
        return out_of and math.floor(round(out_of * 100, 6)) / 100

    def formats(self) -> list[tuple[grades.System, grades.Doubts]]:
        return [(system, grades.doubts_about(system, self.people)) for system in grades.FORMATS.values()]

    @staticmethod
    def origin_of(person: grades.Person) -> str:
        if source := grades.source_of(person):
            return _("from a %(system)s roster") % {"system": source.name}
        if person.is_from_lms:
            return str(_("came from the LMS"))
        return str(_("from another list") if person.is_rostered else _("joined by code or invitation"))

    def download(self, points: grades.Grades, possible: float | None, name: str) -> HttpResponse:
        """The file of a valid form. `points` are out of `possible`, or with None are scores that have no maximum."""
        asked = self.cleaned_data
        system, out_of = grades.FORMATS[asked["system"]], asked["out_of"]
        if out_of:
            points = grades.scaled(points, out_of, possible)
        elif system is not grades.PLAIN:
            # Moodle refuses a file of raw scores in the thousands, and Brightspace caps them.
            highest = possible or max([USUAL_MAXIMUM, *filter(None, points.values())])
            out_of = possible or USUAL_MAXIMUM
            points = grades.scaled(points, out_of, highest)

        doubts = grades.doubts_about(system, self.people, asked["includes_unlisted"])
        left_out = {person.user.pk for person in doubts.left_out}
        ungraded = {person.user.pk for person in self.people if points.get(person.user.pk) is None}
        if asked["ungraded"] == "omit":
            left_out |= ungraded
        elif asked["ungraded"] == "zero":
            points = {**points, **dict.fromkeys(ungraded, 0)}
        people = [person for person in self.people if person.user.pk not in left_out]
        heading = grades.heading_for(system, asked["title"], out_of, asked["column_id"])
        return download(grades.grade_file(system, heading, people, points), f"{name} {system.key}", "csv", "text/csv")
