from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from main.results import grades
from main.web.fields import NameField


class GradebookForm(forms.Form):
    """What every grade file needs to be told. A subclass adds the `rule` that it grades by."""

    system = forms.ChoiceField(
        label=_("Gradebook"), choices=[(key, system.name) for key, system in grades.FORMATS.items()]
    )
    title = NameField(grades.LONGEST_TITLE, help_text=_("The name of the assignment or grade item in your gradebook."))

    def __init__(self, asked: dict[str, Any], people: list[grades.Person], rule: str, title: str) -> None:
        """`rule` and `title` are the defaults for what `asked` leaves out."""
        self.people = people
        title = "MVSim" if grades.title_fault(grades.SYSTEMS["canvas"], title) else title
        super().__init__({"rule": rule, "system": grades.likeliest_format(people), "title": title} | asked)
        self.fields["title"].label = _("Column title")

    def clean_title(self) -> str:
        title, system = " ".join(self.cleaned_data["title"].split()), self.cleaned_data.get("system")
        if system and (fault := grades.title_fault(grades.FORMATS[system], title)):
            raise forms.ValidationError(fault)
        return title
