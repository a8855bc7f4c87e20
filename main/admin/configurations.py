"""Editing, copying and choosing the default of Configurations."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from engine.registry import engines
from main.admin.fields import Picker, whole_variables
from main.admin.refusals import GuardedAdmin, RefusableForm, explanation
from main.configurations.changes import Refused, changing, configurations_using, settle
from main.configurations.copying import add_default_user_input, copy_configuration
from main.configurations.needs import configuration_faults
from main.models import Assignment, Configuration, State, Variable


def _unused(name: str, own_id: int | None = None) -> str:
    if Configuration.objects.filter(name__iexact=name).exclude(pk=own_id or 0).exists():
        raise ValidationError(_("There is already a configuration with this name."))
    return name


def _namespaces(configuration: Configuration) -> list[str]:
    parts = (configuration.variables, configuration.coefficients)
    return sorted({namespace for part in parts for namespace in part.values_list("namespace", flat=True)})


class ConfigurationForm(RefusableForm):
    variables = Picker(whole_variables(), _("Variables"), help_text=_("What changes from turn to turn."))
    coefficients = Picker(
        whole_variables(), _("Coefficients"), required=False, help_text=_("What stays fixed in a game.")
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "engine_key" in self.fields:
            keys = dict.fromkeys(filter(None, [*(engine.key for engine in engines()), self.instance.engine_key]))
            self.fields["engine_key"].widget = forms.Select(choices=[(key, key) for key in keys])
            installed = ", ".join(f"{engine.key}@{engine.version}" for engine in engines())
            self.fields["engine_version"].help_text = _("Installed: %s.") % installed

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        return name if name == self.instance.name else _unused(name, self.instance.pk)


class CopyForm(forms.Form):
    name = forms.CharField(label=_("Name of the copy"), max_length=200, widget=forms.TextInput({"class": "vTextField"}))
    with_states = forms.BooleanField(label=_("Copy its shipped starting states too"), required=False)

    def clean_name(self) -> str:
        return _unused(self.cleaned_data["name"])


@admin.register(Configuration)
class ConfigurationAdmin(GuardedAdmin):
    form = ConfigurationForm
    fields = ["name", "engine_key", "engine_version", "is_default", "contents", "variables", "coefficients"]
    readonly_fields = ["is_default", "contents"]
    list_display = ["name", "engine", "is_default", "sections", "games"]
    list_filter = ["engine_key", "is_default"]
    search_fields = ["name", "engine_key"]
    ordering = ["engine_key", "-is_default", "name"]
    actions = ["make_default"]

    @admin.display(description=_("Engine"))
    def engine(self, configuration: Configuration) -> str:
        engine = f"{configuration.engine_key} {configuration.engine_version}"
        return engine if configuration.is_installed else _("%s (not installed)") % engine

    @admin.display(description=_("Sections"))
    def sections(self, configuration: Configuration) -> int:
        return Assignment.objects.filter(state__configuration=configuration).values("section").distinct().count()

    @admin.display(description=_("Games"))
    def games(self, configuration: Configuration) -> int:
        return configuration.games.count()

    @admin.display(description=_("Edit its"))
    def contents(self, configuration: Configuration) -> str:
        if not configuration.pk:
            return str(_("It is quicker to open an existing configuration and copy it."))
        own = {"configuration__id__exact": str(configuration.pk)}
        lists = [("variable", {"namespace": name}, _("Variables in %s") % name) for name in _namespaces(configuration)]
        links = (
            (reverse(f"admin:main_{model}_changelist"), urlencode(query), label)
            for model, query, label in [*lists, ("userinput", own, _("User inputs")), ("event", own, _("Events"))]
        )
        return format_html_join(" · ", '<a href="{}?{}">{}</a>', links)

    def guard(self, rows: Sequence[Configuration]) -> AbstractContextManager[None]:
        return changing(row.pk for row in rows if row.pk)

    def store(self, form: Any, is_new: bool) -> None:
        configuration = form.instance
        if not is_new and {"engine_key", "engine_version"} & {*form.changed_data}:
            self._check_new_engine(Configuration.objects.get(pk=configuration.pk), configuration)
        super().store(form, is_new)
        if is_new:
            add_default_user_input(configuration)
            settle(configuration)

    def _check_new_engine(self, stored: Configuration, wanted: Configuration) -> None:
        if not wanted.is_installed:
            raise Refused(configuration_faults(wanted))
        if stored.key or stored.games.exists() or (stored.is_default and stored.engine_key != wanted.engine_key):
            reason = _("A configuration that is shipped, played or the default keeps its engine and version.")
            raise Refused([str(reason)], copy_instead=stored)

    def reasons_to_keep(self, request: HttpRequest, configuration: Configuration) -> Iterator[str]:
        if configuration.is_default and configuration.is_installed:
            yield _("“%s” is its engine’s default. Make another the default first.") % configuration
        elif configuration.key and configuration.is_installed:
            yield _("“%s” comes with its engine, and the next start would install it again.") % configuration
        elif configuration.games.exists():
            yield _("“%s” has games, which cannot be read without it.") % configuration
        elif state := configuration.states.exclude(course=None).first():
            details = {"name": configuration, "state": state, "course": state.course}
            yield _("“%(name)s” has the starting state “%(state)s” of %(course)s.") % details
        elif assignment := Assignment.objects.filter(state__configuration=configuration).first():
            details = {"name": configuration, "assignment": assignment, "course": assignment.section.course}
            yield _("“%(name)s” is played in the assignment “%(assignment)s” of %(course)s.") % details

    def belongings(self, rows: Sequence[Configuration]) -> list[QuerySet[Any]]:
        ids = [row.pk for row in rows]
        namespaces = {namespace for row in rows for namespace in _namespaces(row)}
        unshared = [name for name in namespaces if not configurations_using([name]).exclude(pk__in=ids).exists()]
        return [State.objects.filter(configuration__in=ids), Variable.objects.filter(namespace__in=unshared)]

    @admin.action(description=_("Make default"), permissions=["change"])
    def make_default(self, request: HttpRequest, chosen: QuerySet[Configuration]) -> None:
        if len({configuration.engine_key for configuration in chosen}) < len(chosen):
            raise Refused([str(_("An engine has one default. Choose one configuration for each."))])
        if faults := [fault for configuration in chosen for fault in configuration_faults(configuration)]:
            raise Refused(faults)
        for configuration in chosen:
            previous = configuration.rivals().filter(is_default=True).first()
            configuration.make_default()
            self.log_change(request, configuration, str(_("Made the default.")))
            self.message_user(request, _("New courses now begin with “%s”.") % configuration)
            if previous:
                url = reverse("admin:main_configuration_default", args=[previous.pk])
                self.message_user(request, format_html('<a href="{}">{}</a>', url, _("Switch back to “%s”") % previous))

    def get_urls(self) -> list[URLPattern]:
        staff_only = self.admin_site.admin_view
        return [
            path("<int:configuration_id>/copy/", staff_only(self.copy_view), name="main_configuration_copy"),
            path("<int:configuration_id>/default/", staff_only(self.default_view), name="main_configuration_default"),
            *super().get_urls(),
        ]

    def copy_view(self, request: HttpRequest, configuration_id: int) -> HttpResponse:
        original = self._load(request, configuration_id, self.has_add_permission(request))
        initial = {"name": _("Copy of %s") % original.name[:180], "with_states": "without_states" not in request.GET}
        form = CopyForm(request.POST if request.method == "POST" else None, initial=initial)
        try:
            with transaction.atomic():
                if form.is_valid():
                    copy = copy_configuration(original, **form.cleaned_data)
                    self.log_addition(request, copy, _("Copied from “%s”.") % original)
                    self.message_user(request, _("This is the copy. Changes to it leave “%s” alone.") % original)
                    return redirect("admin:main_configuration_change", copy.pk)
        except Refused as refusal:
            form.add_error(None, ValidationError(explanation(refusal)))
        return self.page(request, "configuration/copy", title=_("Copy “%s”") % original, form=form)

    def default_view(self, request: HttpRequest, configuration_id: int) -> HttpResponse:
        configuration = self._load(request, configuration_id, self.has_change_permission(request))
        if request.method != "POST":
            current = Configuration.objects.filter(engine_key=configuration.engine_key, is_default=True).first()
            title = _("Make “%s” the default?") % configuration
            return self.page(request, "configuration/default", title=title, current=current)
        try:
            self.make_default(request, Configuration.objects.filter(pk=configuration.pk))
        except Refused as refusal:
            return self.page(request, "refused", title=_("Nothing was changed"), reasons=explanation(refusal))
        return redirect("admin:main_configuration_changelist")

    def _load(self, request: HttpRequest, configuration_id: int, is_permitted: bool) -> Configuration:
        if not is_permitted:
            raise PermissionDenied
        configuration: Configuration | None = self.get_object(request, str(configuration_id))
        if configuration is None:
            raise Http404
        return configuration
