"""The part of the terms form that says which decisions students control."""

import json
from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from main.assignments.deciders import DeciderRows
from main.assignments.decisions import DecisionSets
from main.models import Assignment, UserInput
from main.presentation import advice_for


class DecisionsForm(forms.Form):
    """A subclass calls `offer_decisions` when it is made, and `check_decisions` when it is cleaned."""

    instance: Assignment

    named_set = forms.TypedChoiceField(
        label=_("Set of decisions"),
        required=False,
        empty_value=None,
        help_text=_("Choose one that an admin has named, or tick your own below."),
    )
    decisions = forms.MultipleChoiceField(
        label=_("Decisions that students control"),
        widget=forms.CheckboxSelectMultiple,
        help_text=_("The others keep their defaults, and leave the students’ form."),
        error_messages={"required": _("Leave students at least one decision.")},
    )

    def offer_decisions(self) -> None:
        assignment = self.instance
        self.sets = DecisionSets(assignment.configuration)
        self.current = assignment.user_input or self.sets.default
        self.fields["decisions"].choices = [  # type: ignore[attr-defined]
            (name, gettext(variable.caption)) for name, variable in self.sets.variables.items()
        ]
        self.first_ticks = list(self.sets.names_in[self.current])
        self.advice = advice_for(assignment.configuration.engine)
        self.deciders = None
        if delegation := self.advice.delegation:
            # What a row keeps at its default stays ticked, so that changing the row alone gives it back.
            self.first_ticks += delegation.kept_at_default(assignment.deciders)
            self.deciders = DeciderRows(self, assignment, delegation)
            self.deciders.note_unticked(self.first_ticks)
            self.fields["decisions"].help_text = _(
                "The others leave the students’ form. A row above that has none ticked goes to: %s. "
                "Where it has some, the others keep their defaults."
            ) % escape(gettext(delegation.rule_name).lower())
        self.initial = {**self.initial, "decisions": self.first_ticks}
        if len(self.sets.named) > 1:
            self._offer_named_sets()
        else:
            del self.fields["named_set"]

    def check_decisions(self) -> None:
        # Without script, choosing a set leaves the ticks as they were.
        named, ticked = self._newly_named(), self.cleaned_data.get("decisions")
        if named and ticked and set(ticked) not in (set(self.sets.names_in[named]), set(self.first_ticks)):
            message = _("“%s” has other decisions than those ticked. Choose “Those ticked below”, or undo the ticks.")
            self.add_error("named_set", message % named.name)
        if self.deciders and ticked:
            self.deciders.check(self.sets.names_in[named] if named else ticked)

    @property
    def chosen_deciders(self) -> dict[str, str]:
        return self.deciders.chosen if self.deciders else {}

    def decides_like(self, other: Assignment) -> bool:
        theirs = other.user_input or self.sets.default
        return other.deciders == self.chosen_deciders and self.sets.holds_just(theirs, self._controlled())

    def chosen_user_input(self) -> UserInput | None:
        """Made if there is none yet. None stands for the Configuration's default, whichever that comes to be."""
        named = None if self._kept_at_default() else self._newly_named()
        if not named and self.sets.holds_just(self.current, self._controlled()):
            return self.instance.user_input
        chosen = named or self.sets.with_just(self._controlled())
        return None if chosen.is_default else chosen

    def _controlled(self) -> set[str]:
        named = self._newly_named()
        return set(self.sets.names_in[named] if named else self.cleaned_data["decisions"]) - self._kept_at_default()

    def _kept_at_default(self) -> set[str]:
        return self.deciders.delegation.kept_at_default(self.deciders.chosen) if self.deciders else set()

    def _offer_named_sets(self) -> None:
        field: Any = self.fields["named_set"]
        named = {str(row.pk): row for row in self.sets.named}
        labels = {
            pk: _("%s (the default)") % gettext(row.name) if row.is_default else row.name for pk, row in named.items()
        }
        field.choices, field.coerce = [*labels.items(), ("", _("Those ticked below"))], named.get
        field.widget.attrs["data-sets"] = json.dumps({pk: self.sets.names_in[row] for pk, row in named.items()})
        self.initial = {**self.initial, "named_set": str(self.current.pk) if self.current in self.sets.named else ""}

    def _newly_named(self) -> UserInput | None:
        named: UserInput | None = self.cleaned_data.get("named_set")
        return None if named == self.current else named
