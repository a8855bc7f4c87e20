"""Forms drawn by Deform from a declaration, and read back without losing anything that was sent."""

import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import colander
import peppercorn
from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpRequest
from django.templatetags.static import static
from django.utils.translation import gettext, gettext_noop
from markupsafe import Markup

from engine.text import words
from engine.variables import Variable
from main.configurations.schemas import schema_for
from main.presentation.base import whole_number
from main.presentation.choices import Choices
from main.presentation.slots import Slots

with warnings.catch_warnings(action="ignore"):  # Deform warns that it uses pkg_resources.
    import deform
    from deform import widget

DEEPEST_NESTING = 20
_PLACE = re.compile(r"\.(\d+|new)\b")
_NUMBER = re.compile(r"[-+−]?(([0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")


def read(request: HttpRequest, ignore: Collection[str]) -> dict[str, Any]:
    """The nested text of a posted form. Deform's nesting lies in the order of the fields, which request.POST loses."""
    if request.content_type != "application/x-www-form-urlencoded":
        raise BadRequest("The form must be URL-encoded.")
    pairs = parse_qsl(request.body.decode(errors="replace"), keep_blank_values=True)
    depths = accumulate((name == "__start__") - (name == "__end__") for name, _text in pairs)
    if any(depth > DEEPEST_NESTING for depth in depths):
        raise BadRequest("The form is nested too deeply.")
    try:
        typed: dict[str, Any] = peppercorn.parse([(name, text) for name, text in pairs if name not in ignore])
    except (ValueError, IndexError, RuntimeError) as error:
        raise BadRequest("The form's nesting is malformed.") from error
    return typed


def from_text(variable: Variable, typed: Any) -> Any:
    """Give text its declared type where it has one. The rest stays as it is, for the schema to refuse."""
    if variable.listof and isinstance(typed, list):
        return [from_text(variable.listof, entry) for entry in typed]
    if variable.type == "dict" and isinstance(typed, dict):
        values: dict[str, Any] = {part.name: False for part in variable.attributes if part.type == "bool"}
        for name, text in typed.items():
            part = variable.attributes_by_name.get(name)
            if not (part and part.optional and text == ""):
                values[name] = from_text(part, text) if part else text
        return values
    if isinstance(typed, str):
        if variable.type == "int":
            return whole_number(typed)
        if variable.type == "bool":
            return {"true": True, "false": False}.get(typed, typed)
        if variable.type == "float" and _NUMBER.fullmatch(typed.strip()):
            return float(typed.replace(",", "").replace("−", "-"))
    return typed


def to_text(variable: Variable, value: Any) -> Any:
    """A value as it would be typed. `from_text` gives it back exactly."""
    if variable.listof:
        return [to_text(variable.listof, entry) for entry in value]
    if variable.type == "dict":
        return {part.name: to_text(part, value[part.name]) for part in variable.attributes if part.name in value}
    if isinstance(value, bool):
        return "true" if value else "false"
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


class Fields:
    """The fields for a dict's attributes. The page supplies the form element, its CSRF token and its buttons."""

    def __init__(
        self,
        variable: Variable,
        slots: Mapping[str, Slots] | None = None,
        choices: Mapping[str, Choices] | None = None,
        additions: Mapping[str, str] | None = None,
    ) -> None:
        self.variable, self.choices = variable, choices or {}
        self.schema = schema_for(variable)
        _choose_widgets(self.schema)
        for name, named_places in (slots or {}).items():
            _give_slots(self.schema[name], named_places)
        for path, node in _nodes(self.schema):
            if node.declaration.listof:
                node.addition = (additions or {}).get(path)

    def render(
        self, typed: Mapping[str, Any], faults: Mapping[str, str], skip: Collection[str] = ()
    ) -> dict[str, Markup]:
        """Each attribute's field, as typed and with its faults in place."""
        form = deform.Field(self.schema, renderer=_renderer(), focus="off")
        form.cstruct = shown = _showable(self.variable, typed)
        for path, field in _name_and_mark(form, "", faults):
            if (choices := self.choices.get(_PLACE.sub("", path))) and not field.children:
                _offer(field, choices, shown)
        return {field.name: Markup(field.render_template("mapping_item")) for field in form if field.name not in skip}


def _showable(variable: Variable, typed: Any) -> Any:
    """What was typed, less whatever has the wrong nesting for its widget. Its faults are still listed."""
    if variable.listof:
        entries = typed[: variable.longest + 1] if isinstance(typed, list) else []
        return [_showable(variable.listof, entry) for entry in entries]
    if variable.type == "dict":
        parts = typed if isinstance(typed, dict) else {}
        return {part.name: _showable(part, parts.get(part.name)) for part in variable.attributes}
    return typed if isinstance(typed, str) else ""


@cache
def _renderer() -> Any:
    folders = (str(settings.MVSIM_DEFORM_TEMPLATES), str(Path(deform.__file__).with_name("templates")))
    return deform.ZPTRendererFactory(folders, translator=lambda text: gettext(str(text)) if text else text)


def _choose_widgets(node: colander.SchemaNode, is_entry: bool = False) -> None:
    variable: Variable = node.declaration
    if variable.listof and variable.listof.choices:
        node.widget = widget.CheckboxChoiceWidget(values=_options(variable.listof), is_group=True)
    elif variable.type == "list":
        node.widget = widget.SequenceWidget(is_group=True)
    elif variable.type == "dict":
        node.widget = widget.MappingWidget(is_group=True)
    elif variable.choices:
        node.widget = widget.SelectWidget(values=_options(variable))
    elif variable.type == "bool" and is_entry:  # A box without a tick is not sent, so its entry would vanish.
        node.widget = widget.SelectWidget(values=[("true", gettext_noop("yes")), ("false", gettext_noop("no"))])
    else:
        node.widget = widget.CheckboxWidget() if variable.type == "bool" else widget.TextInputWidget(strip=False)
    node.missing = colander.drop  # Or the browser would insist on every box being ticked, and hide our messages.
    node.bounds = bounds_of(variable)
    for child in node.children:
        _choose_widgets(child, is_entry=variable.type == "list")


def _nodes(node: colander.SchemaNode, path: str = "") -> Iterator[tuple[str, colander.SchemaNode]]:
    """Each with its path, without places in lists."""
    yield path, node
    for child in node.children:
        yield from _nodes(child, path if node.declaration.listof else f"{path}.{child.name}".removeprefix("."))


def _offer(field: deform.Field, choices: Choices, typed: Mapping[str, Any]) -> None:
    options = choices.options(typed, field.cstruct)
    if declared := field.schema.declaration.choices:  # An admin may have narrowed them.
        options = [option for option in options if option[0] in (*declared, field.cstruct)]
    field.widget = widget.SelectWidget(values=options)
    if choices.named_in:
        field.attributes["data-named-in"] = " ".join(choices.named_in)
    if choices.pictures:
        field.attributes["data-pictures"] = static(choices.pictures)


def _give_slots(node: colander.SchemaNode, slots: Slots) -> None:
    node.widget = widget.SequenceWidget(is_group=True, slots=slots)
    node.description = slots.hint
    (entry,) = node.children
    entry.bounds = ""
    if slots.within:
        _give_slots(entry, slots.within)
    elif slots.options:
        entry.widget = widget.SelectWidget(values=list(slots.options.items()))


def bounds_of(variable: Variable) -> str:
    """In words. A ceiling that nobody would come near is left out."""
    low, high = variable.minimum, variable.maximum if abs(variable.maximum or 0) < 100_000 else None
    if variable.choices or variable.type not in ("int", "float") or (low and abs(low) >= 10**9 and high is None):
        return ""
    if variable.above is not None:
        words_for_low = gettext("above %s") % f"{variable.above:g}"
        return (
            words_for_low
            if high is None
            else gettext("%(low)s, up to %(high)s") % {"low": words_for_low, "high": f"{high:,g}"}
        )
    if low is not None and high is not None:
        return gettext("%(low)s to %(high)s") % {"low": f"{low:,g}", "high": f"{high:,g}"}
    if low is not None:
        return gettext("%s or more") % f"{low:,g}"
    return "" if high is None else gettext("up to %s") % f"{high:,g}"


def _options(variable: Variable) -> list[tuple[str, str]]:
    return [(text, words(text)) for text in (to_text(variable, choice) for choice in variable.choices)]


def _name_and_mark(field: deform.Field, path: str, faults: Mapping[str, str]) -> Iterator[tuple[str, deform.Field]]:
    """Gives each field that it has marked, with its path."""
    field.oid = f"field-{path}"
    attributes = {"aria-describedby": f"about-{field.oid}"}
    if path in faults:
        field.error = colander.Invalid(field.schema, faults[path])
        attributes["aria-invalid"] = "true"
    field.attributes = attributes
    if isinstance(field.widget, widget.SequenceWidget):
        slots: Slots | None = getattr(field.widget, "slots", None)
        if slots:
            field.cstruct = slots.boxes(field.cstruct)
        field.sequence_fields = [field.children[0].clone() for _ in field.cstruct]
        for entry, cstruct in zip(field.sequence_fields, field.cstruct, strict=True):
            entry.cstruct = cstruct
        for entry, name in zip(field.sequence_fields, slots.names if slots else (), strict=False):
            entry.title = name
        new_entry = field.children[0]
        declaration = new_entry.schema.declaration
        new_entry.cstruct = _showable(declaration, to_text(declaration, declaration.fresh_default()))
        parts = {"new": new_entry, **{str(index): entry for index, entry in enumerate(field.sequence_fields)}}
    else:
        parts = {child.name: child for child in field.children}
    yield path, field
    for name, part in parts.items():
        yield from _name_and_mark(part, f"{path}.{name}" if path else name, faults)
