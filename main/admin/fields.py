"""Form fields that the admin's pages share."""

import json
from typing import Any

from django import forms
from django.contrib.admin.widgets import FilteredSelectMultiple
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from engine.text import printable, quoted
from main.models import Variable

LONGEST_JSON = 50_000
DEEPEST_JSON = 20


class JsonField(forms.Field):
    """Unlike Django's, it says where the fault is, keeps what was typed, and takes only what any database can store."""

    widget = forms.Textarea(attrs={"rows": 4, "class": "vLargeTextField json", "spellcheck": "false"})

    def prepare_value(self, value: Any) -> str:
        if value is None or isinstance(value, _Typed):
            return value or ""
        line = json.dumps(value, ensure_ascii=False)
        return line if len(line) < 200 else json.dumps(value, ensure_ascii=False, indent=2)

    def bound_data(self, data: Any, initial: Any) -> Any:
        return _Typed(data or "")

    def to_python(self, value: Any) -> Any:
        text = (value or "").strip()
        if len(text) > LONGEST_JSON:
            raise ValidationError(_("This is too large: at most %d characters.") % LONGEST_JSON)
        try:
            parsed = json.loads(text or "null", object_pairs_hook=_without_repeats)
            _check_contents(parsed, depth=0)
            json.dumps(parsed, allow_nan=False)
        except json.JSONDecodeError as error:
            message = _('This is not JSON: see line %(line)d, column %(column)d. Text needs "double quotes".')
            raise ValidationError(message % {"line": error.lineno, "column": error.colno}) from None
        except RecursionError:
            raise ValidationError(_("This is nested more than %d deep.") % DEEPEST_JSON) from None
        except ValueError:
            raise ValidationError(_("A number here is too large, or is no number.")) from None
        return parsed


class _Typed(str):
    """JSON as it was typed, as opposed to a value that is text."""


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = {}
    for key, value in pairs:
        _check_contents(key, depth=0)
        if key in found:
            raise ValidationError(_("%s is there twice.") % quoted(key))
        found[key] = value
    return found


def _check_contents(value: Any, depth: int) -> None:
    if depth > DEEPEST_JSON:
        raise RecursionError
    if isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            _check_contents(part, depth + 1)
    elif isinstance(value, str) and printable(value) != value:
        raise ValidationError(_("This holds a character that cannot be stored."))


class Picker(forms.ModelMultipleChoiceField):
    """Two searchable lists: what there is, and what is chosen."""

    def __init__(self, queryset: QuerySet[Any], label: Any, **options: Any) -> None:
        super().__init__(queryset, label=label, widget=FilteredSelectMultiple(label, False), **options)

    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except OverflowError:
            raise ValidationError(_("Choose from the list.")) from None


def whole_variables() -> QuerySet[Variable]:
    """Without parts, such as people.entry.age."""
    return Variable.objects.exclude(name__contains=".").only("name", "namespace").order_by("namespace", "name")
