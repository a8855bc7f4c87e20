"""The form with which faculty choose how students see an assignment's high scores."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from main.models import Assignment
from main.models.assignments import HighScores
from main.web.edit_conflicts import ConflictCheck


class HighScoresForm(ConflictCheck):
    high_scores = forms.ChoiceField(label=_("How students see them"), choices=HighScores.choices)
    # Set if the page shows this section alone, so that saving leads back to the same page.
    section = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, assignment: Assignment, data: Any = None) -> None:
        super().__init__(data, initial={"high_scores": assignment.high_scores}, auto_id=f"%s-{assignment.pk}")
