"""Reads the form of a quick turn, whose decisions are the name and value of the button that was pressed."""

from django.http import HttpRequest

from main.configurations.rules import Rules
from main.presentation import deform_forms
from main.presentation.base import FORM_MACHINERY, Submission


def read_button(rules: Rules, request: HttpRequest) -> Submission:
    typed = {name: value for name, value in request.POST.items() if name not in FORM_MACHINERY}
    return Submission(rules.input_shape, typed, deform_forms.from_text(rules.input_shape, typed))
