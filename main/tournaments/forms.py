"""The form with which faculty set up a tournament, and the one that a genome makes for a student."""

from itertools import groupby
from typing import Any

from django import forms
from django.db import transaction
from django.utils import timezone
from django.utils.html import escape
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.genes import Gene, Genome
from engine.logic import check_starting_state
from engine.public_start import public_start
from engine.text import words
from engine.units import quantity
from main.access import course_states
from main.models import Tournament
from main.models.tournaments import LONGEST_ENTRY_NAME, LONGEST_INSTRUCTIONS, LONGEST_NAME
from main.presentation.shown_values import written
from main.web.edit_conflicts import ConflictCheck
from main.web.fields import MomentField, NameField, TextArea

MOST_ROUNDS = 200


def title_of(genome_name: str) -> str:
    return genome_name.replace("-", " ").capitalize()


class TournamentForm(ConflictCheck, forms.ModelForm):  # type: ignore[type-arg]
    """Its instance has a course and an engine already."""

    name = NameField(LONGEST_NAME)
    instructions = TextArea(4, label=_("Instructions for students"), max_length=LONGEST_INSTRUCTIONS, required=False)
    deadline = MomentField(
        closing=True, label=_("Deadline"), help_text=_("Students can change their entries until then.")
    )
    genomes = forms.MultipleChoiceField(
        label=_("Kinds of strategy that students may enter"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Allow at least one kind.")},
    )
    house_bots = forms.MultipleChoiceField(
        label=_("House bots that take part"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Students try their entries against these. With none, they try them against three standard bots."),
    )
    rounds = forms.IntegerField(
        label=_("Rounds"),
        min_value=1,
        max_value=MOST_ROUNDS,
        help_text=_("From 1 to 200, each with new luck. A large class in a slow game plays fewer."),
    )

    class Meta:
        model = Tournament
        fields = ["name", "state", "instructions", "deadline", "sections", "genomes", "format", "rounds", "house_bots"]
        widgets = {"format": forms.RadioSelect, "sections": forms.CheckboxSelectMultiple}
        labels = {"state": _("Starting state"), "sections": _("Only for these sections"), "format": _("Format")}
        help_texts = {
            "state": _(
                "It is copied each time that you save. What it hides from players, such as a stacked deck or missions, "
                "is left to chance, because replays would reveal it."
            ),
            "sections": _("Tick none for the whole course."),
            "format": _(
                "A round robin sets everyone against everyone, and ranks by mean score. "
                "A ladder deals random tables each round, and ranks by who won them, however narrowly."
            ),
        }

    def __init__(self, data: Any, tournament: Tournament) -> None:
        super().__init__(data, instance=tournament)
        engine, course = tournament.engine, tournament.course
        fields: dict[str, Any] = self.fields
        fields["state"].queryset = course_states(course).filter(
            configuration__engine_key=engine.key, configuration__engine_version=engine.version
        )
        fields["state"].required = tournament.state is not None
        fields["state"].empty_label = None if tournament.state else _("The copy of a state that was deleted")
        fields["sections"].queryset = course.sections.all()
        fields["sections"].label_from_instance = lambda section: section.name
        fields["genomes"].choices = [(genome.name, title_of(genome.name)) for genome in engine.genomes]
        fields["house_bots"].choices = [(name, name) for name in engine.bots]

    def clean_deadline(self) -> Any:
        deadline = self.cleaned_data["deadline"]
        if not self.instance.pk and deadline <= timezone.now():
            raise forms.ValidationError(_("That has passed, so nobody could enter."))
        return deadline

    def clean_state(self) -> Any:
        if state := self.cleaned_data["state"]:
            self.instance.start = public_start(self.instance.engine, state.data)
            if check_starting_state(self.instance.engine, self.instance.start):
                raise forms.ValidationError(
                    _("It cannot be played without its hidden variables, which replays would reveal. Choose another.")
                )
        return state

    def clean_genomes(self) -> list[str]:
        genomes: list[str] = self.cleaned_data["genomes"]
        if self.instance.pk and (entry := self.instance.entries.exclude(genome__in=genomes).first()):
            raise forms.ValidationError(_("“%s” must stay, as a student has entered one.") % title_of(entry.genome))
        return genomes

    @transaction.atomic
    def save(self, commit: bool = True) -> Any:
        self.instance.is_for_everyone = not self.cleaned_data["sections"]
        if not self.instance.has_closed:  # Replays would show those who may still enter what they must beat.
            self.instance.shown = Tournament.Shown.OFF
        return super().save(commit)


class EntryForm(forms.Form):
    name = NameField(LONGEST_ENTRY_NAME, help_text=_("Your classmates may see it in the results."))

    def __init__(self, genome: Genome, data: Any, name: str, genes: dict[str, float]) -> None:
        values = genome.defaults() | genes
        super().__init__(data, initial={"name": name} | {f"gene_{gene}": value for gene, value in values.items()})
        self.genome = genome
        self.fields["name"].label = _("Name of your entry")
        self.fields.update({f"gene_{gene.name}": _field_for(gene) for gene in genome.genes})

    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        grouped = groupby(self.genome.genes, lambda gene: gene.group)
        return [(group, [self[f"gene_{gene.name}"] for gene in genes]) for group, genes in grouped]

    def genes(self) -> dict[str, float]:
        return {gene.name: self.cleaned_data[f"gene_{gene.name}"] for gene in self.genome.genes}


def written_genes(genome: Genome, genes: dict[str, float]) -> list[tuple[str, str]]:
    """Labels and values, as the form had them."""
    rows = []
    for gene in genome.genes:
        value, label = genes[gene.name], ": ".join(filter(None, [gene.group and gettext(gene.group), _label(gene)]))
        rows.append((label, gettext(gene.choices[int(value - gene.low)]) if gene.choices else f"{value:g}"))
    return rows


def written_settings(tournament: Tournament) -> list[tuple[str, str]]:
    """The coefficients that a strategy must suit, with their units."""
    values = tournament.start["coefficients"]
    return [
        (gettext(one.caption), quantity(written(values[one.name], one, exact=True), one.unit))
        for one in tournament.engine.coefficients
        if isinstance(values.get(one.name), int | float)
    ]


def _label(gene: Gene) -> str:
    return gettext(gene.label) if gene.label else words(gene.name)


def _field_for(gene: Gene) -> forms.Field:
    description = escape(gettext(gene.description) if gene.description else "")
    if gene.choices:
        choices = list(enumerate(map(gettext, gene.choices), start=int(gene.low)))
        return forms.TypedChoiceField(label=_label(gene), help_text=description, choices=choices, coerce=int)
    ends = {"low": f"{gene.low:g}", "high": f"{gene.high:g}"}
    bounds = gettext("From %(low)s to %(high)s") % ends + (f" ({gettext(gene.unit)})." if gene.unit else ".")
    fault = (
        _("Give a whole number from %(low)s to %(high)s.")
        if gene.whole
        else _("Give a number from %(low)s to %(high)s.")
    )
    field: Any = forms.IntegerField if gene.whole else forms.FloatField
    return field(  # type: ignore[no-any-return]
        label=_label(gene),
        help_text=f"{description} {escape(bounds)}",
        min_value=gene.low,
        max_value=gene.high,
        error_messages=dict.fromkeys(("required", "invalid", "min_value", "max_value"), fault % ends),
    )
