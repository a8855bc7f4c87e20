"""Editing UserInputs."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from main.admin.fields import Picker, whole_variables
from main.admin.refusals import GuardedAdmin, RefusableForm
from main.configurations.changes import changing
from main.models import Configuration, UserInput


class UserInputForm(RefusableForm):
    variables = Picker(
        whole_variables(), _("Decisions"), help_text=_("Players set these; the others keep their defaults.")
    )

    class Meta:
        help_texts = {"is_default": _("It applies wherever faculty choose no other, and replaces the last default.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "variables" in self.fields:
            # Only the list is narrowed, so that any other variable is refused with its reason.
            self.fields["variables"].widget.choices = self._decisions()

    def _decisions(self) -> list[tuple[int, str]]:
        row = self.instance
        configurations = [row.configuration] if row.pk else Configuration.objects.all()
        listed = {variable.pk: str(variable) for variable in row.variables.all()} if row.pk else {}
        for configuration in configurations:
            if configuration.is_installed:
                decisions = configuration.variables.filter(name__in=configuration.engine.decisions)
                listed |= {variable.pk: str(variable) for variable in decisions}
        return list(listed.items())


@admin.register(UserInput)
class UserInputAdmin(GuardedAdmin):
    form = UserInputForm
    fields = ["name", "configuration", "is_default", "variables"]
    list_display = ["name", "configuration", "is_default", "decisions", "assignments"]
    list_filter = ["configuration", "is_default"]
    search_fields = ["name", "variables__name"]

    @admin.display(description=_("Decisions"))
    def decisions(self, user_input: UserInput) -> int:
        return user_input.variables.count()

    @admin.display(description=_("Chosen in assignments"))
    def assignments(self, user_input: UserInput) -> int:
        return user_input.offerings.count()

    def get_readonly_fields(self, request: HttpRequest, user_input: UserInput | None = None) -> list[str]:
        return ["configuration"] if user_input else []

    def guard(self, rows: Sequence[UserInput]) -> AbstractContextManager[None]:
        return changing(row.configuration_id for row in rows)

    def reasons_to_keep(self, request: HttpRequest, user_input: UserInput) -> Iterator[str]:
        if user_input.is_default:
            yield _("“%s” is its configuration’s default user input. Make another the default first.") % user_input
        elif user_input.key:
            yield _("“%s” comes with its engine, and the next start would install it again.") % user_input
        elif user_input.games.exists() or user_input.offerings.exists():
            yield _("“%s” is used by a game or an assignment.") % user_input
