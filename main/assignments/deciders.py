"""The rows of the terms form that say who decides each matter, for an engine whose rule can stand in."""

import json
from collections.abc import Collection, Iterator

from django import forms
from django.utils.translation import gettext as _

from engine.text import listed
from main.models import Assignment
from main.presentation.delegation import DEFAULT, FIELD_PREFIX, RULE, STUDENTS, Delegation


class DeciderRows:
    def __init__(self, form: forms.BaseForm, assignment: Assignment, delegation: Delegation) -> None:
        self.form, self.delegation, self.state = form, delegation, assignment.state.data
        self.stored = delegation.deciders_in(self.state) | assignment.deciders
        self.length = assignment.state.configuration.engine.length(self.state)
        choices = delegation.choices(self.length)
        for key, matter in delegation.matters.items():
            options = dict(choices.options({}, self.stored[key]))
            first = {one: delegation.words(one) for one in (STUDENTS, RULE, DEFAULT)}
            field = forms.ChoiceField(label=_(matter.label), choices=(first | options).items(), required=False)
            form.fields[FIELD_PREFIX + key] = field
        form.initial = {**form.initial, **{FIELD_PREFIX + key: self.stored[key] for key in delegation.matters}}

    def __iter__(self) -> Iterator[forms.BoundField]:
        return (self.form[FIELD_PREFIX + key] for key in self.delegation.matters)

    @property
    def suggested_stages(self) -> str:
        """As JSON, by field. A stage that would come after the game's end is left to the rule for good."""
        stages = self.delegation.stages.items()
        return json.dumps({FIELD_PREFIX + key: str(n) if n < (self.length or n + 1) else RULE for key, n in stages})

    @property
    def chosen(self) -> dict[str, str]:
        """A post without these fields, such as a program's, changes nothing."""
        stored = {FIELD_PREFIX + key: decider for key, decider in self.stored.items()}
        return self.delegation.read(stored | dict(self.form.data.items()), self.state)

    def note_unticked(self, ticked: Collection[str]) -> None:
        """Say where the ticks overrule a row."""
        in_force = self.delegation.in_force(self.state, self.stored, ticked)
        for key, matter in self.delegation.matters.items():
            field = self.form.fields[FIELD_PREFIX + key]
            if self.stored[key] in (RULE, DEFAULT):
                continue
            if in_force[key] == RULE:
                field.help_text = _("Unticked below, so it goes to: %s.") % self.delegation.words(RULE).lower()
            elif not set(matter.decisions) <= set(ticked):
                field.help_text = _("A part is unticked below, and keeps its default.")

    def check(self, ticked: Collection[str]) -> None:
        matters = self.delegation.matters
        in_force = self.delegation.in_force(self.state, self.chosen, ticked)
        students = [key for key, decider in in_force.items() if decider not in (RULE, DEFAULT)]
        students = [key for key in students if self.chosen.get(key) != DEFAULT]
        for key in (key for key, decider in self.chosen.items() if decider == DEFAULT):
            if shared := [one for one in students if set(matters[one].decisions) & set(matters[key].decisions)]:
                message = _("It can keep its default only if students do not decide %(others)s. Choose “%(rule)s”.")
                others = listed([f"“{_(matters[one].label)}”" for one in shared])
                self.form.add_error(
                    FIELD_PREFIX + key, message % {"others": others, "rule": self.delegation.words(RULE)}
                )
        if not students:
            self.form.add_error(None, _("Leave students at least one decision."))
