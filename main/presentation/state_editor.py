"""The editor of a starting state, generated from its Configuration."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from django.utils.translation import gettext
from markupsafe import Markup

from engine.contract import State
from engine.expressions import as_text
from engine.faults import Faults
from engine.variables import Variable, unknown_name
from main.configurations.declarations import optional_default
from main.configurations.rules import Rules
from main.configurations.schemas import InvalidData
from main.presentation import advice_for, deform_forms, presenter_for
from main.presentation.base import Fault


class Setting(NamedTuple):
    variable: Variable
    control: Markup
    default: Any
    """As it would be typed."""
    is_changed: bool
    names: str
    """What a search finds it by first."""
    words: str
    """All that a search finds it by."""


class Category(NamedTuple):
    part: str
    """`variables` or `coefficients`."""
    name: str
    settings: list[Setting]
    changes: int
    has_faults: bool


class StateEditor:
    """Variables and coefficients never share a name, so the form holds both in one flat mapping."""

    def __init__(self, rules: Rules) -> None:
        self.part_of = {
            variable.name: part.name
            for part in rules.state_shape.attributes
            for variable in part.attributes
            if variable.name not in rules.engine.transient
        }
        editable = [v for part in rules.state_shape.attributes for v in part.attributes if v.name in self.part_of]
        advice = advice_for(rules.engine)
        self.tables, choices = advice.tables, advice.choices()
        shown = (self.tables[v.name].in_place_of(v) if v.name in self.tables else v for v in editable)
        self.shape = Variable("data", "dict", attributes=tuple(shown))
        self.slots = {name: slots for name, slots in presenter_for(rules.engine).slots.items() if name in self.part_of}
        self.search_words = advice.search_words
        self.fields = deform_forms.Fields(self.shape, self.slots, choices, advice.additions)
        self.defaults = self._shown({variable.name: _default(variable) for variable in editable})
        self.typed_defaults = deform_forms.to_text(self.shape, self.defaults)

    def typed_from(self, state: State) -> dict[str, Any]:
        typed: dict[str, Any] = deform_forms.to_text(self.shape, self._values(state))
        return typed

    def state_from(self, typed: dict[str, Any], stored: State) -> State:
        """The stored state with the form's values in it. What the form lacks, or cannot express, stays as stored."""
        if unknown := typed.keys() - self.part_of.keys():
            raise InvalidData(Faults({name: unknown_name(name) for name in unknown}))
        state = {part: dict(values) for part, values in stored.items()}
        shown = self._values(stored)
        for name, value in self._read(typed).items():
            values, variable = state[self.part_of[name]], self.shape.attributes_by_name[name]
            if variable.optional and value == "" and not variable.holds(value):
                values.pop(name, None)
            elif not self._same(name, value, shown[name]) or not (name in values or variable.optional):
                values[name] = self.tables[name].entries(value) if name in self.tables else value
        return state

    def differences(self, one: State, other: State) -> list[Variable]:
        ours, theirs = self._values(one), self._values(other)
        return [v for v in self.shape.attributes if not self._same(v.name, ours[v.name], theirs[v.name])]

    def changes_in(self, state: State) -> list[Variable]:
        """What differs from the Configuration's defaults."""
        return self.differences(state, {})

    def categories(self, typed: dict[str, Any], faults: dict[str, Fault]) -> list[Category]:
        values, at_fault = self._read(typed), {path.partition(".")[0] for path in faults}
        untouched = {name for name, default in self.typed_defaults.items() if typed.get(name) == default} - at_fault
        for path, choices in self.fields.choices.items():
            if any(typed.get(name) != self.typed_defaults.get(name) for name in choices.named_in):
                untouched.discard(path.partition(".")[0])
        messages = {path: fault.message for path, fault in faults.items()}
        controls = self._default_controls | self.fields.render(typed, messages, skip=untouched)
        grouped: dict[tuple[str, str], list[Setting]] = {}
        for variable in self.shape.attributes:
            name = variable.name
            is_changed = not self._same(name, values.get(name), self.defaults[name])
            setting = Setting(variable, controls[name], self.typed_defaults[name], is_changed, *self._searched[name])
            grouped.setdefault((self.part_of[name], variable.category), []).append(setting)
        return [
            Category(
                part,
                gettext(name) if name else gettext("Other"),
                settings,
                sum(setting.is_changed for setting in settings),
                any(setting.variable.name in at_fault for setting in settings),
            )
            for (part, name), settings in grouped.items()
        ]

    def located(self, faults: dict[str, str]) -> dict[str, Fault]:
        """A state's faults by their path in the form, each with words for where it is."""
        paths = {path: path.partition(".")[2] or path for path in faults}
        return {paths[path]: Fault(self._label(paths[path]), message) for path, message in faults.items()}

    @cached_property
    def _default_controls(self) -> dict[str, Markup]:
        """Drawing is most of the editor's cost, and most settings of any state are at their defaults."""
        return self.fields.render(self.typed_defaults, {})

    @cached_property
    def _searched(self) -> dict[str, tuple[str, str]]:
        """Each setting's `names` and `words`."""
        searched = {}
        for variable in self.shape.attributes:
            titles = (variable.category, variable.caption, self.search_words.get(variable.name))
            names = " ".join([variable.name, *(gettext(title) for title in titles if title)])
            places = self.slots[variable.name].names if variable.name in self.slots else ()
            offered = [one for path, one in self.fields.choices.items() if path.partition(".")[0] == variable.name]
            options = dict.fromkeys(text for one in offered for text in one.words.values())
            more = [variable.description, *_words_within(variable), *places, *options]
            searched[variable.name] = names, " ".join([names, *(gettext(text) for text in more if text)])
        return searched

    def _read(self, typed: dict[str, Any]) -> dict[str, Any]:
        lists = {
            name: slots.entries(typed[name]) for name, slots in self.slots.items() if isinstance(typed.get(name), list)
        }
        values: dict[str, Any] = deform_forms.from_text(self.shape, typed | lists)
        emptied = {name: text for name, text in typed.items() if text == ""}
        return emptied | values

    def _label(self, path: str) -> str:
        variable = self.shape
        labels: list[str] = []
        slots = self.slots.get(path.partition(".")[0])
        for step in path.split("."):
            part = variable.listof or variable.attributes_by_name.get(step)
            if part is None:
                break
            if variable.listof and step.isdigit():
                names, slots = (slots.names, slots.within) if slots else ((), None)
                labels[-1] += f", {gettext(names[int(step)])}" if int(step) < len(names) else f" {int(step) + 1}"
            else:
                labels.append(gettext(part.caption))
            variable = part
        return ", ".join(labels)

    def _values(self, state: State) -> dict[str, Any]:
        stored = {name: state[part][name] for name, part in self.part_of.items() if name in state.get(part, ())}
        return self.defaults | self._shown(stored)

    def _shown(self, values: dict[str, Any]) -> dict[str, Any]:
        return values | {name: table.cells(values[name]) for name, table in self.tables.items() if name in values}

    def _same(self, name: str, one: Any, other: Any) -> bool:
        if name in self.slots and isinstance(one, list) and isinstance(other, list):
            return self.slots[name].boxes(one) == self.slots[name].boxes(other)
        variable = self.shape.attributes_by_name[name]
        return bool(_in_order(variable, one) == _in_order(variable, other))


def _default(variable: Variable) -> Any:
    """An optional number or text that has no default is an empty box."""
    is_unset = variable.optional and optional_default(variable) is None
    return "" if is_unset and variable.type not in ("list", "dict") else variable.fresh_default()


def _words_within(variable: Variable) -> Iterator[str]:
    """Its choices, and the labels and choices of its parts, such as a person's age."""
    yield from map(as_text, variable.choices)
    if variable.listof:
        yield from _words_within(variable.listof)
    for part in variable.attributes:
        yield part.caption
        yield from _words_within(part)


def _in_order(variable: Variable, value: Any) -> Any:
    """Tick boxes have no order, and no repeats."""
    if variable.listof and isinstance(value, list):
        if variable.listof.choices:
            return sorted({as_text(entry) for entry in value})
        return [_in_order(variable.listof, entry) for entry in value]
    if variable.attributes and isinstance(value, dict):
        parts = variable.attributes_by_name
        return {name: _in_order(parts[name], part) if name in parts else part for name, part in value.items()}
    return value


@lru_cache(maxsize=16)
def editor_for(rules: Rules) -> StateEditor:
    return StateEditor(rules)
