"""A turn's decisions in a few words."""

from typing import Any

from django.utils.translation import gettext as _

from engine.contract import Decisions
from engine.text import words
from engine.units import quantity
from engine.variables import Variable
from main.configurations.rules import Rules
from main.presentation import presenter_for
from main.presentation.shown_values import written


class Describer:
    """Lists a standing decision only when it changes, and any other only when it is not its default."""

    def __init__(self, rules: Rules) -> None:
        engine = rules.engine
        self.variables = rules.input_shape.attributes
        self.defaults = {variable.name: variable.fresh_default() for variable in self.variables}
        standing = set(engine.decisions) - set(engine.transient) if engine.turn_is_round else set()
        self.presenter = presenter_for(engine)
        self.standing = standing | set(self.presenter.routine_decisions)

    def __call__(self, decisions: Decisions, before: Decisions) -> list[str]:
        if (own_words := self.presenter.describe_move(decisions)) is not None:
            return [own_words]
        lines = []
        for variable in self.variables:
            default = self.defaults[variable.name]
            value = decisions.get(variable.name, default)
            was = before.get(variable.name) if variable.name in self.standing else None
            was = self._without_one_offs(was)
            if value != (default if was is None else was) or (was is None and value and variable.name in self.standing):
                if variable.name in self.presenter.naming_decisions:
                    value = [words(entry) if isinstance(entry, str) else entry for entry in value]
                labels = self.presenter.choice_labels.get(variable.name)
                text = _(labels[value]) if labels and value in labels else _changed(variable, value, was)
                lines += [f"{_(variable.caption)}: {text}"] if text else []
        return lines

    def _without_one_offs(self, was: Any) -> Any:
        """Last turn's visit to the doctor makes this turn's no less new, and its absence is no news."""
        if not isinstance(was, list):
            return was
        over = dict.fromkeys(self.presenter.one_off_parts, False)
        return [entry | over if isinstance(entry, dict) and over.keys() <= entry.keys() else entry for entry in was]


def _changed(variable: Variable, value: Any, was: Any) -> str:
    if value and variable.listof and variable.listof.attributes:
        return _changed_records(variable.listof, value, was or [])
    text = quantity(written(value, variable, exact=False), variable.unit)
    return text if was is None else f"{written(was, variable, exact=False)} → {text}"


def _changed_records(record: Variable, entries: list[dict[str, Any]], before: list[dict[str, Any]]) -> str:
    """Names each entry by its first part, such as a person's name, and lists the other parts that changed."""
    key, *parts = record.attributes
    found = []
    for entry in entries:
        was = next((old for old in before if old.get(key.name) == entry.get(key.name)), None)
        news = [
            _part(part, entry[part.name])
            for part in parts
            if part.name in entry and (entry[part.name] if was is None else entry[part.name] != was.get(part.name))
        ]
        name = words(written(entry.get(key.name), key, exact=False))
        found.append((name, news, was is None))
    is_crowd = len(found) > 2 and not any(is_new for _name, _news, is_new in found)
    shared = [one for one in found[0][1] if is_crowd and all(one in news for _name, news, _is_new in found)]
    told = [_("everyone (%s)") % ", ".join(shared)] if shared else []
    for name, news, is_new in found:
        if (own := [one for one in news if one not in shared]) or is_new:
            told.append(f"{name} ({', '.join(own)})" if own else name)
    return "; ".join(told)


def _part(part: Variable, value: Any) -> str:
    label = _(part.caption).lower()
    if isinstance(value, bool):
        return label if value else _("no %s") % label
    text = written(value, part, exact=False)
    return quantity(text, part.unit) if part.unit else f"{label} {text}"
