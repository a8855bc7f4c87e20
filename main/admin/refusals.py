"""Admin pages that answer `Refused` with its reasons, having saved and deleted nothing."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.utils import get_deleted_objects
from django.db import transaction
from django.db.models import Model, ProtectedError, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from main.configurations.changes import Refused

MOST_REASONS = 8

# Set while a refused form is drawn again. Django's admin has no argument that would carry it to `get_form`.
_refusal: ContextVar[Refused | None] = ContextVar("refusal", default=None)


def explanation(refusal: Refused) -> list[str]:
    lines = list(refusal.reasons[:MOST_REASONS])
    if (more := len(refusal.reasons) - MOST_REASONS) > 0:
        lines.append(_("And %d more.") % more)
    if original := refusal.copy_instead:
        url = reverse("admin:main_configuration_copy", args=[original.pk])
        label = _("Copy “%s” and change the copy instead") % original
        lines.append(format_html('<a class="copy-instead" href="{}?without_states">{}</a>', url, label))
    return lines


class RefusableForm(forms.ModelForm):
    refusal: Refused | None = None

    def clean(self) -> dict[str, Any] | None:
        for line in explanation(self.refusal) if self.refusal else ():
            self.add_error(None, line)
        return super().clean()


class GuardedAdmin(admin.ModelAdmin):
    form = RefusableForm

    class Media:
        css = {"all": ["site/admin.css"]}

    def guard(self, rows: Sequence[Any]) -> AbstractContextManager[None]:
        """Surrounds the saving or deletion of these rows, and may raise Refused."""
        return nullcontext()

    def reasons_to_keep(self, request: HttpRequest, row: Any) -> Iterator[str]:
        return iter(())

    def belongings(self, rows: Sequence[Any]) -> list[QuerySet[Any]]:
        """What is deleted with these rows, though no foreign key says so."""
        return []

    def page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        shared = {**self.admin_site.each_context(request), "opts": self.opts, "media": self.media}
        return TemplateResponse(request, f"admin/main/{template}.html", shared | context)

    # Saving

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except Refused as refusal:
            # The transaction is undone. The same form, told of the refusal, now comes back as it was typed.
            token = _refusal.set(refusal)
            try:
                return super().changeform_view(request, *args, **kwargs)
            finally:
                _refusal.reset(token)

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> type[forms.ModelForm]:
        form = super().get_form(request, *args, **kwargs)
        return type(form.__name__, (form,), {"refusal": _refusal.get()})

    def save_model(self, request: HttpRequest, row: Model, form: forms.ModelForm, change: bool) -> None:
        """Left to `save_related`, so that one guard sees the row and its relations change together."""

    def save_related(self, request: HttpRequest, form: forms.ModelForm, formsets: Any, change: bool) -> None:
        with self.guard([form.instance]):
            self.store(form, is_new=not change)

    def store(self, form: Any, is_new: bool) -> None:
        form.instance.save()
        form.save_m2m()

    # Deleting

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().delete_view(request, *args, **kwargs)
        except Refused as refusal:
            return self.page(request, "refused", title=_("This cannot be deleted"), reasons=explanation(refusal))

    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse | None:
        try:
            with transaction.atomic():
                return super().response_action(request, *args, **kwargs)
        except Refused as refusal:
            return self.page(request, "refused", title=_("Nothing was changed"), reasons=explanation(refusal))

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        rows = list(objs)
        if reasons := [reason for row in rows for reason in self.reasons_to_keep(request, row)]:
            raise Refused(reasons)
        # A rehearsal, so that nobody is asked to confirm what would then be refused.
        with transaction.atomic():
            self._delete(rows)
            transaction.set_rollback(True)
        listed, permissions = [], set()
        counts: dict[str, int] = {}
        for group in [rows, *map(list, self.belongings(rows))]:
            names, numbers, needed, _protected = get_deleted_objects(group, request, self.admin_site)
            listed += names
            counts |= numbers
            permissions |= needed
        return listed, counts, permissions, []

    def delete_model(self, request: HttpRequest, row: Model) -> None:
        self._delete([row])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        self._delete(list(queryset))

    def remove(self, rows: Sequence[Any]) -> None:
        for belongings in self.belongings(rows):
            belongings.delete()
        self.model.objects.filter(pk__in=[row.pk for row in rows]).delete()

    def _delete(self, rows: Sequence[Model]) -> None:
        try:
            with self.guard(rows):
                self.remove(rows)
        except ProtectedError as error:
            user = next(iter(error.protected_objects))
            details = {"kind": user._meta.verbose_name, "name": user}
            raise Refused([_("The %(kind)s “%(name)s” still needs it.") % details]) from None
