"""Editing Variables."""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.functional import lazy
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from engine.registry import engines
from engine.variables import TYPES
from main.admin.fields import JsonField
from main.admin.refusals import GuardedAdmin, RefusableForm
from main.configurations.changes import changing_variables
from main.configurations.fixtures import configuration_key
from main.configurations.type_information import type_faults
from main.models import Configuration, Variable

LONGEST_DESCRIPTION = 2000
_NAME = re.compile(r"[a-z]\w*(\.[a-z]\w*)*", re.ASCII | re.IGNORECASE)


def _is_shipped(variable: Variable) -> bool:
    """Whether start-up would install it again."""
    return any((variable.key or "").startswith(f"{configuration_key(engine)}/") for engine in engines())


class VariableForm(RefusableForm):
    namespace = forms.SlugField(
        label=_("Namespace"),
        max_length=100,
        help_text=_("That of its configuration, whose page names it. Its parts must be in the same one."),
    )
    extra_type_information = JsonField(
        label=_("Type information"),
        required=False,
        help_text=lazy(render_to_string, SafeString)("admin/main/type_examples.html"),
    )
    default = JsonField(
        label=_("Default"),
        required=False,
        help_text=_('As JSON: 12.5, true, "maize" or [1, 2]. Left empty, it is 0, false, empty or the first choice.'),
    )
    description = forms.CharField(
        label=_("Description"),
        required=False,
        max_length=LONGEST_DESCRIPTION,
        widget=forms.Textarea(attrs={"rows": 3, "class": "vLargeTextField"}),
    )

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name != self.instance.name and (not _NAME.fullmatch(name) or name in TYPES):
            raise ValidationError(
                _("Use letters, digits and _, beginning with a letter, such as well_depth. A type’s name will not do.")
            )
        return name

    def clean_extra_type_information(self) -> Any:
        extra = self.cleaned_data["extra_type_information"]
        extra = {} if extra is None else extra
        if "type" in self.cleaned_data and (faults := type_faults(self.cleaned_data["type"], extra)):
            raise ValidationError(faults)
        return extra

    def clean(self) -> dict[str, Any] | None:
        for field in ("namespace", "name"):
            if field in self.changed_data and _is_shipped(self.instance):
                self.add_error(field, _("The engine knows it by this name. Change its label instead."))
        return super().clean()


class KindFilter(admin.SimpleListFilter):
    title = _("kind")
    parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("variables", _("Variables")), ("coefficients", _("Coefficients")), ("parts", _("Parts"))]

    def queryset(self, request: HttpRequest, rows: QuerySet[Variable]) -> QuerySet[Variable]:
        if (kind := self.value()) in ("variables", "coefficients"):
            return rows.filter(pk__in=Configuration.objects.values(str(kind)))
        return rows.filter(name__contains=".") if kind == "parts" else rows


@admin.register(Variable)
class VariableAdmin(GuardedAdmin):
    form = VariableForm
    list_display = ["name", "namespace", "label", "type", "unit", "category"]
    list_filter = ["namespace", KindFilter, "type", "category"]
    search_fields = ["name", "label", "description"]
    ordering = ["namespace", "name"]
    readonly_fields = ["used_by", "parts"]
    fieldsets = [
        (None, {"fields": ["namespace", "name", "used_by"]}),
        (_("What it holds"), {"fields": ["type", "extra_type_information", "parts", "default"]}),
        (_("How it is shown"), {"fields": ["label", "unit", "category", "description"]}),
    ]

    @admin.display(description=_("Used by"))
    def used_by(self, variable: Variable) -> str:
        whole = Variable.objects.filter(namespace=variable.namespace, name=variable.name.partition(".")[0])
        users = Configuration.objects.filter(
            Q(pk__in=Configuration.objects.filter(variables__in=whole))
            | Q(pk__in=Configuration.objects.filter(coefficients__in=whole))
        )
        return _links("configuration", users) or str(_("No configuration yet. Save it, then add it to one."))

    @admin.display(description=_("Parts"))
    def parts(self, variable: Variable) -> str:
        rows = Variable.objects.filter(namespace=variable.namespace, name__startswith=f"{variable.name}.")
        return _links("variable", rows) or "–"

    def guard(self, rows: Sequence[Variable]) -> AbstractContextManager[None]:
        stored = Variable.objects.filter(pk__in=[row.pk for row in rows if row.pk])
        return changing_variables({row.namespace for row in [*rows, *stored]})

    def reasons_to_keep(self, request: HttpRequest, variable: Variable) -> Iterator[str]:
        if _is_shipped(variable):
            yield _("%s comes with its engine, which needs it.") % variable


def _links(model: str, rows: QuerySet[Any]) -> str:
    links = ((reverse(f"admin:main_{model}_change", args=[row.pk]), row.name) for row in rows)
    return format_html_join(", ", '<a href="{}">{}</a>', links)
