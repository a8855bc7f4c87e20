"""The forms for an assignment's rule and for an override."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.expressions import LONGEST_EXPRESSION
from main.grading import rule as rules
from main.grading.grades import Grade
from main.grading.rule import GOAL, RANK, REFLECTION, SCORE, TAKING_PART, InvalidRule, Rule
from main.models import Assignment
from main.models.assignments import LONGEST_NOTE
from main.web.edit_conflicts import ConflictCheck

_GOAL_FIELDS = ("name", "condition", "when", "weight")
_CODE = {"class": "font-monospace", "spellcheck": "false", "autocapitalize": "none"}


def _weight(label: Any) -> forms.FloatField:
    return forms.FloatField(label=label, required=False, min_value=0, max_value=rules.HEAVIEST)


def _tidy(value: float) -> float:
    """So that a field shows 100 and not 100.0."""
    return int(value) if value == int(value) else value


class RuleForm(ConflictCheck):
    """A weight for each part. A part with none is not in the rule."""

    out_of = forms.FloatField(label=_("Points"), min_value=rules.FEWEST_POINTS, max_value=rules.MOST_POINTS)
    attempt = forms.ChoiceField(label=_("Attempt that counts"), choices=list(rules.ATTEMPTS.items()))
    against = forms.ChoiceField(
        label=_("Measure the score against"), choices=list(rules.AGAINST.items()), widget=forms.RadioSelect
    )
    zero = forms.FloatField(label=_("Score that earns nothing"), required=False)
    full = forms.FloatField(label=_("Score for full marks"), required=False)

    def __init__(self, data: Any, assignment: Assignment) -> None:
        super().__init__(data)
        self.configuration = rules.configuration_of(assignment)
        self.ready = rules.ready_goals(self.configuration)
        self.rule = Rule.stored(assignment.rule) if assignment.rule else rules.suggested_rule(assignment)
        for kind in (TAKING_PART, SCORE, RANK, REFLECTION):
            self.fields[kind] = _weight(rules.LABELS[kind])
        for key, goal in self.ready.items():
            self.fields[f"ready-{key}"] = _weight(gettext(goal.name))
        for at in range(rules.MOST_GOALS):
            self._add_goal(at)
        blank = {name: None for name in self.fields if name != "opened_with"}
        self.initial = blank | {"out_of": _tidy(assignment.out_of), "against": "bots"} | self._values_of(self.rule)
        self.fields["attempt"].disabled = bool(assignment.room_id)

    def _add_goal(self, at: int) -> None:
        self.fields |= {
            f"goal-{at}-name": forms.CharField(label=_("Name"), required=False, max_length=rules.LONGEST_NAME),
            f"goal-{at}-condition": forms.CharField(
                label=_("Condition"), required=False, max_length=LONGEST_EXPRESSION, widget=forms.TextInput(_CODE)
            ),
            f"goal-{at}-when": forms.ChoiceField(label=_("When"), required=False, choices=list(rules.WHENS.items())),
            f"goal-{at}-weight": _weight(_("Weight")),
        }

    def _values_of(self, rule: Rule) -> dict[str, Any]:
        values: dict[str, Any] = {"attempt": rule.attempt}
        own = 0
        for part in rule.parts:
            if part.kind != GOAL:
                values[part.kind] = part.weight
            elif part.ready in self.ready and self.ready[part.ready].condition == part.condition:
                values[f"ready-{part.ready}"] = part.weight
            else:
                values |= {f"goal-{own}-{name}": getattr(part, name) for name in _GOAL_FIELDS}
                own += 1
            if part.kind == SCORE:
                values |= {"against": part.against, "zero": part.zero, "full": part.full}
        return values

    def own_goals(self) -> list[tuple[bool, dict[str, forms.BoundField]]]:
        """Those in use and then one that is blank, each with whether it is in use."""
        goals = [{name: self[f"goal-{at}-{name}"] for name in _GOAL_FIELDS} for at in range(rules.MOST_GOALS)]
        used = [one for one in goals if any(one[name].value() or one[name].errors for name in one if name != "when")]
        return [*((True, one) for one in used), *[(False, one) for one in goals if one not in used][:1]]

    def clean_out_of(self) -> float:
        return round(float(self.cleaned_data["out_of"]), 2)

    def clean(self) -> None:
        parts = self._parts()
        if self.errors:
            return
        try:
            data = {"attempt": self.cleaned_data["attempt"], "parts": list(parts.values())}
            self.rule = rules.parse_rule(data, self.configuration)
        except InvalidRule as error:
            for path, message in error.faults.items():
                self.add_error(self._field_at(path, list(parts)), message)

    def _parts(self) -> dict[str, dict[str, Any]]:
        """By the name of the field that has the weight."""
        given = self.cleaned_data
        parts: dict[str, dict[str, Any]] = {TAKING_PART: {"kind": TAKING_PART}}
        parts |= {f"ready-{key}": {"kind": GOAL, "ready": key} for key in self.ready}
        for at in range(rules.MOST_GOALS):
            goal = {name: given.get(f"goal-{at}-{name}") for name in _GOAL_FIELDS}
            parts[weight := f"goal-{at}-weight"] = goal | {"kind": GOAL, "when": goal["when"] or "end"}
            if (goal["name"] or goal["condition"]) and goal["weight"] is None and weight not in self.errors:
                self.add_error(weight, _("Give this goal a weight, or 0 to remove it."))
        marks = {"zero": given.get("zero") or 0, "full": given.get("full")} if given.get("against") == "marks" else {}
        parts[SCORE] = {"kind": SCORE, "against": given.get("against"), **marks}
        parts |= {kind: {"kind": kind} for kind in (RANK, REFLECTION)}
        return {name: part | {"weight": given[name]} for name, part in parts.items() if given.get(name)}

    def _field_at(self, path: str, weights: list[str]) -> str | None:
        _parts, at, key = [*path.split("."), "", ""][:3]
        if not at:
            return None
        weight = weights[int(at)]
        name = weight.removesuffix("weight") + key if weight.startswith("goal-") else key
        return name if name in self.fields else weight


class OverrideForm(ConflictCheck):
    points = forms.FloatField(label=_("Points"), min_value=0)
    note = forms.CharField(
        label=_("Note"),
        required=False,
        max_length=LONGEST_NOTE,
        help_text=_("The student sees it once the grades are released."),
    )
    # So that points which were typed for another maximum are noticed.
    out_of = forms.FloatField(label=_("The assignment’s points"), required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, grade: Grade) -> None:
        points, note = (_tidy(grade.points or 0), grade.override.note) if grade.override else (None, "")
        super().__init__(data, initial={"points": points, "note": note, "out_of": grade.out_of})
        self.most = grade.out_of
        self.fields["points"].label = _("Points, out of %g") % grade.out_of

    def clean_points(self) -> float:
        if (points := float(self.cleaned_data["points"])) > self.most:
            raise forms.ValidationError(_("The assignment has only %g points.") % self.most)
        return round(points, 2)
