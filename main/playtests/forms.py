"""The form that asks for a sweep."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.contract import State
from engine.units import quantity
from engine.variables import Variable
from main.configurations.rules import Rules
from main.configurations.schemas import InvalidData

MOST_VALUES = 15


def sweepable(rules: Rules) -> dict[str, Variable]:
    coefficients = rules.state_shape.attributes_by_name["coefficients"].attributes
    return {one.name: one for one in coefficients if one.type in ("int", "float")}


def exact(value: float, of: Variable) -> str:
    """Only amounts are grouped in thousands. A number with no unit may be a year."""
    return format(value, ",.12g" if of.unit else ".12g").replace("-", "−")


class SweepForm(forms.Form):
    coefficient = forms.ChoiceField(label=_("Setting"))
    low = forms.FloatField(label=_("From"), min_value=-1e15, max_value=1e15)
    high = forms.FloatField(label=_("To"), min_value=-1e15, max_value=1e15)
    count = forms.IntegerField(label=_("Number of values"), min_value=2, max_value=MOST_VALUES, initial=5)

    def __init__(self, data: Any, rules: Rules, start: State) -> None:
        super().__init__(data)
        self.rules, self.start = rules, start
        self.coefficients = {name: one for name, one in sweepable(rules).items() if name in start["coefficients"]}
        groups: dict[str, list[tuple[str, str]]] = {}
        for name, one in self.coefficients.items():
            now = quantity(exact(start["coefficients"][name], one), one.unit)
            label = _("%(name)s (now %(value)s)") % {"name": gettext(one.caption), "value": now}
            groups.setdefault(gettext(one.category or "Settings"), []).append((name, label))
        self.fields["coefficient"].choices = [("", _("Choose one")), *groups.items()]  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.errors:
            return
        name, low, high, count = (self.cleaned_data[field] for field in ("coefficient", "low", "high", "count"))
        if high <= low:
            raise forms.ValidationError({"high": _("It must be above the first value.")})
        self.swept = self.coefficients[name]
        self._check("low", low)
        self._check("high", high)
        between = [low + (high - low) * at / (count - 1) for at in range(1, count - 1)]
        values = [low, *(float(f"{value:.10g}") for value in between), high]
        self.values = sorted({round(value) if self.swept.type == "int" else value for value in values})
        for value in self.values[1:-1]:
            if not self.errors:
                self._check("count", value)

    def _check(self, field: str, value: float) -> None:
        name = self.swept.name
        try:
            self.rules.valid_start(self.start | {"coefficients": self.start["coefficients"] | {name: value}})
        except InvalidData as error:
            told = {"name": gettext(self.swept.caption), "value": exact(value, self.swept)}
            self.add_error(field, f"{_('“%(name)s” cannot be %(value)s.') % told} {next(iter(error.faults.values()))}")
