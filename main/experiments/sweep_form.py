"""The form that asks what a change does: the lab's `simulate`, with a sweep and recorded series."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.contract import State
from engine.files import UnreadableFile
from engine.lab.series import SCORE, TURNS, series_of
from engine.lab.swept_values import read_values
from engine.text import listed, quoted
from engine.variables import Variable
from main.experiments.forms import CountField, SimulateForm, labelled_choices
from main.experiments.sizes import Sizes
from main.experiments.starts import OtherStart, checked
from main.models import Job

MOST_TREATMENTS, MOST_SERIES = 30, 5
DEFAULT_GAMES = 100
SWEPT = (1, 2)
FEW_TREATMENTS = 5
"""The form's first offer of games leaves room for so many."""


class SweepForm(SimulateForm):
    key, label = "sweep", _("Compare changes")
    purpose = _("Play several values or starting states on the same luck, and see what each one changes.")
    template = "experiments/sweep_fields.html"

    def __init__(
        self, data: Any, sizes: Sizes, champions: list[Job], others: Mapping[int, OtherStart] | None = None
    ) -> None:
        """`others` has the other starting states for this engine that the user may experiment on."""
        self.others, self.series = others or {}, series_of(sizes.engine, sizes.start)
        self.sweep: dict[str, list[Any]] = {}
        super().__init__(data, sizes, champions)
        engine = self.engine
        at_the_start = [one for one in engine.variables if one.name not in (*engine.transient, *engine.decisions)]
        self.sweepable = {one.name: one for one in at_the_start if one.type in ("int", "float", "bool")}
        self.sweepable |= self.coefficients
        now = sizes.start["variables"] | sizes.start["coefficients"]
        choices = [("", _("Nothing")), *labelled_choices(self.sweepable.values(), now)]
        hint = _("A list such as 0, 500, 2000 or yes, no. Or 0:3000:500, from 0 to 3000 in steps of 500.")
        for row in SWEPT:
            label = _("What to change") if row == 1 else _("What else to change")
            self.fields[f"swept_{row}"] = forms.ChoiceField(label=label, choices=choices, required=False)
            self.fields[f"values_{row}"] = forms.CharField(
                label=_("Its values"), max_length=500, required=False, help_text=hint if row == 1 else ""
            )
        self.fields["states"] = forms.TypedMultipleChoiceField(
            label=_("Also play from"),
            choices=[(pk, other.name) for pk, other in self.others.items()],
            coerce=int,
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )
        self.fields["summary"] = forms.ChoiceField(
            label=_("For a series, take"),
            choices=[("", _("Its last value")), ("mean", _("Its mean over the game")), ("total", _("Its total"))],
            required=False,
        )

    def option_fields(self) -> dict[str, forms.Field]:
        engine, series = self.engine, self._series_choices()
        results = [(SCORE, _("Score")), (TURNS, gettext("Length, in %s") % gettext(engine.rounds_name))]
        endings = [(name, f"{gettext(words)} ({name})") for name, words in engine.endings.items()]
        limit = gettext("At most %(most)s games in all, or %(recorded)s with a series.") % {
            "most": f"{self.sizes.most_games():,}",
            "recorded": f"{replace(self.sizes, records=True).most_games():,}",
        }
        games = max(1, min(DEFAULT_GAMES, replace(self.sizes, records=True).most_games() // FEW_TREATMENTS))
        return super().option_fields() | {
            "games": CountField(label=_("Games for each"), min_value=1, initial=games, help_text=limit),
            "outcome": forms.ChoiceField(
                label=_("Outcome to compare"),
                choices=[(_("Results"), results), (_("How often it ends so"), endings), *series],
                initial=SCORE,
            ),
            "record": forms.MultipleChoiceField(
                label=gettext("Up to %s series") % MOST_SERIES,
                choices=[(_("Results"), results[:1]), *series],
                widget=forms.CheckboxSelectMultiple,
                required=False,
            ),
        }

    def clean_record(self) -> list[str]:
        names = list(dict.fromkeys(self.cleaned_data["record"]))
        if len(names) > MOST_SERIES:
            raise forms.ValidationError(gettext("Choose at most %s series.") % MOST_SERIES)
        return names

    def clean_states(self) -> list[int]:
        return list(dict.fromkeys(self.cleaned_data["states"]))

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        self.read_changes()
        for row in SWEPT:
            self._read_values(f"swept_{row}", f"values_{row}")
        if self.errors:
            return given
        if given["summary"] and given["outcome"] not in self.series:
            self.add_error("summary", _("This outcome is not a series. Choose its last value, or another outcome."))
            return given
        records = bool(given["record"] or given["summary"] or given["outcome"] not in self._plain_outcomes)
        if not (self.sweep or given["states"] or given["against"] or records):
            raise forms.ValidationError(_("Choose something to change, another starting state, or a series to record."))
        given["outcome"] += f":{given['summary']}" if given["summary"] else ""
        starts = [replace(self.sizes, start=start, records=records) for start in self._starts()]
        games = self.games_in_all(given, self.sizes) * len(starts)
        self.check_size(games, min(sizes.most_games() for sizes in starts))
        return given

    def chosen_states(self) -> list[OtherStart]:
        return [self.others[pk] for pk in self.cleaned_data["states"]]

    def parameters(self) -> dict[str, Any]:
        # Pairs, since the order decides which treatment is the first.
        sweep = list(self.sweep.items())
        return super().parameters() | {"sweep": sweep, "other_states": [one._asdict() for one in self.chosen_states()]}

    def subject(self, options: dict[str, Any]) -> str:
        changed = [gettext(self.sweepable[name].caption) for name in self.sweep]
        changed += [gettext("Starting state")] * bool(options["states"]) + [gettext("Bot")] * bool(options["against"])
        return gettext("Effect of %s") % listed(changed).lower() if changed else gettext("Series by %(bot)s") % options

    @property
    def _plain_outcomes(self) -> tuple[str, ...]:
        """Those for which nothing need be recorded."""
        return (SCORE, TURNS, *self.engine.endings)

    def _series_choices(self) -> list[tuple[str, list[tuple[str, str]]]]:
        declared = {one.name: one for one in (*self.engine.variables, *self.engine.derived)}
        groups: dict[str, list[tuple[str, str]]] = {}
        for name in self.series:
            if name not in self._plain_outcomes:
                one = declared.get(family := name.partition("/")[0]) or Variable(family, "float")
                caption = gettext(one.caption)
                # Results go by the name, so it is shown wherever the caption does not spell it.
                label = caption if caption.casefold() == name.replace("_", " ") else f"{caption} ({name})"
                groups.setdefault(gettext(one.category or "Series"), []).append((name, label))
        return list(groups.items())

    def _read_values(self, name_field: str, values_field: str) -> None:
        if self.has_error(name_field) or self.has_error(values_field):
            return
        name, text = self.cleaned_data[name_field], self.cleaned_data[values_field]
        if name in self.sweep or name in self.settings:
            self.add_error(name_field, _("This one is already changed elsewhere on the form."))
        elif text and not name:
            self.add_error(name_field, _("Choose what gets these values."))
        elif name:
            try:
                self.sweep[name] = _accepted(self.sweepable[name], read_values(text))
            except ValueError as error:
                self.add_error(values_field, str(error))

    def _starts(self) -> Iterable[State]:
        """Each that will be played. Values that are fine alone may not go together."""
        bases = [self.sizes.start, *(other.start for other in self.chosen_states())]
        combinations = list(product(bases, *self.sweep.values()))
        if (count := len(combinations) * (2 if self.cleaned_data["against"] else 1)) > MOST_TREATMENTS:
            message = gettext("That makes %(count)s combinations to play, and the limit is %(most)s.")
            raise forms.ValidationError(message % {"count": f"{count:,}", "most": MOST_TREATMENTS})
        for base, *values in combinations:
            changes = self.settings | dict(zip(self.sweep, values, strict=True))
            start = {part: own | {n: v for n, v in changes.items() if n in own} for part, own in base.items()}
            try:
                yield checked(self.engine, start)
            except UnreadableFile as error:
                raise forms.ValidationError(list(error.problems)) from None


def _accepted(variable: Variable, values: list[Any]) -> list[Any]:
    if not 1 <= len(values) <= MOST_TREATMENTS:
        raise ValueError(gettext("Give from 1 to %s values.") % MOST_TREATMENTS)
    for at, value in enumerate(values):
        try:
            variable.accept(value)
        except ValueError as error:
            raise ValueError(f"{quoted(value)}: {error}") from None
        if value in values[:at]:
            raise ValueError(gettext("%s comes twice.") % quoted(value))
    return values
