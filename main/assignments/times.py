"""Keeps a form that was opened earlier from putting an old deadline back."""

from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _

from main.web.moments import MomentField, Typed, when


def keep_newer_times(form: forms.BaseForm) -> list[str]:
    """Give each time that the sender left alone its stored value. Returns a note on each that has changed meanwhile.

    Otherwise the form would be refused for a change that its sender never made, and a second Save would make it.
    """
    notes = []
    data: Any = form.data
    for name, field in form.fields.items():
        if not isinstance(field, MomentField) or f"{name}_was" not in data or data.get(name):
            continue
        typed, stored = form[name].data, form[name].initial
        if _is_untouched(field, typed) and field.has_changed(stored, typed):
            form.data = data = data.copy()
            for part, value in Typed.of(stored, timezone.get_current_timezone())._asdict().items():
                data[f"{name}_{part}"] = value
            note = _("“%(field)s” was changed after you opened the form, and stays as it now is: %(time)s.")
            notes.append(note % {"field": field.label, "time": when(stored) if stored else _("empty")})
    return notes


def _is_untouched(field: MomentField, typed: Typed) -> bool:
    try:
        return not field.has_changed(datetime.fromisoformat(typed.was) if typed.was else None, typed)
    except (OverflowError, ValueError):
        return False
