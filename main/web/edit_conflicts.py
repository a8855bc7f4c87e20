"""Keeps a form that was opened earlier from overwriting a newer save unseen.

The form inherits `ConflictCheck`, its view has `@one_save_at_a_time` and answers with `form.status()`, and its
template draws `form.opened_with`, as the `fields` and `form_start` macros do.
"""

import hashlib
from collections.abc import Callable
from datetime import UTC, datetime
from functools import wraps
from http import HTTPStatus
from typing import Any

from django import forms
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from engine.text import listed
from main.models.locks import lock_course
from main.web.moments import when

View = Callable[..., HttpResponse]


def one_save_at_a_time(view: View) -> View:
    """Run a POST in a transaction that holds the course, so that nothing is saved between the check and the write."""

    @wraps(view)
    def locked(request: HttpRequest, course_id: int, **more: int) -> HttpResponse:
        if request.method != "POST":
            return view(request, course_id, **more)
        with transaction.atomic():
            lock_course(course_id)
            return view(request, course_id, **more)

    return locked


class ConflictCheck(forms.Form):
    """Refuses, once, to replace a value that was saved after the form was opened.

    The stored values are the form's `initial`. A post without `opened_with`, such as a program's, is not checked.
    """

    opened_with = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.has_conflict = False
        # A callable, as subclasses go on to change `initial`.
        self.fields["opened_with"].initial = lambda: " ".join(self._digests().values())

    def status(self, if_invalid: int = HTTPStatus.OK) -> int:
        if not self.errors:
            return HTTPStatus.OK
        return HTTPStatus.CONFLICT if self.has_conflict else if_invalid

    def refuse(self, reason: str) -> None:
        """Report a conflict."""
        self.add_error(None, reason)
        self.has_conflict = True

    def full_clean(self) -> None:
        super().full_clean()
        if not (opened_with := self["opened_with"].data):
            return
        digests = self._digests()
        changed = [self[name] for name, digest in digests.items() if digest not in opened_with.split()]
        # A field whose typed value equals the stored one is no conflict, as when a form is sent twice.
        if not (conflicts := [bound for bound in changed if bound.name in self.changed_data]):
            return
        message = _(
            "Nothing has been saved, because someone changed this after you opened it: %s. "
            "What you typed is still here. Save again to replace their version with yours."
        )
        self.refuse(message % listed([f"“{bound.label}”" for bound in conflicts]))
        for bound in conflicts:
            self.add_error(bound.name, _("Saved in the meantime: %s") % _in_words(bound))
        data: Any = self.data
        self.data = data = data.copy()
        data[self["opened_with"].html_name] = " ".join(digests.values())

    def _digests(self) -> dict[str, str]:
        """One for each field that has a stored value."""
        if isinstance(self, forms.BaseModelForm) and self.instance.pk is None:
            return {}
        return {
            name: hashlib.sha256(repr((name, _stored(self[name]))).encode()).hexdigest()[:12]
            for name, field in self.fields.items()
            if name in self.initial and not field.disabled
        }


def _stored(bound: forms.BoundField) -> list[str]:
    """The field's stored value as text; or its values, if it takes several, whatever their order."""
    if isinstance(bound.initial, datetime):
        return [bound.initial.astimezone(UTC).isoformat()]
    value = bound.field.prepare_value(bound.initial)
    values = value if isinstance(value, list | tuple | QuerySet) else [value]
    return sorted(str(one) for one in values if one not in (None, ""))


def _in_words(bound: forms.BoundField) -> str:
    if isinstance(bound.field, forms.BooleanField):
        return _("ticked") if bound.initial else _("not ticked")
    if isinstance(bound.initial, datetime):
        return when(bound.initial)
    values = _stored(bound)
    if isinstance(bound.field, forms.ChoiceField):
        choices: Any = bound.field.choices
        values = [str(label) for key, label in choices if str(key) in values]
    return listed([f"“{value}”" for value in values]) if values else _("nothing")
