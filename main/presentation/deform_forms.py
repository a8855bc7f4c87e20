"""Forms drawn by Deform from a declaration, and read back without losing anything that was sent."""

import warnings
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import colander
import peppercorn
from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpRequest
from django.utils.translation import gettext
from markupsafe import Markup

from engine.text import words
from engine.variables import Variable
from main.presentation.base import whole_number
from main.schemas import schema_for

with warnings.catch_warnings(action="ignore"):  # Deform warns that it uses pkg_resources.
    import deform
    from deform import widget


def read(request: HttpRequest, ignore: Collection[str]) -> dict[str, Any]:
    """The nested text of a posted form. Deform's nesting lies in the order of the fields, which request.POST loses."""
    if request.content_type != "application/x-www-form-urlencoded":
        raise BadRequest("The form must be URL-encoded.")
    pairs = parse_qsl(request.body.decode(errors="replace"), keep_blank_values=True)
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
        if variable.type == "float":
            with suppress(ValueError):
                return float(typed)
    return typed


def render(variable: Variable, typed: Mapping[str, Any] | None, faults: Mapping[str, str]) -> Markup:
    """The fields of a form, without the <form> element: with its defaults, or as typed with each fault in place."""
    schema = schema_for(variable)
    for node in schema:
        _choose_widgets(node)
    form = deform.Form(schema, renderer=_renderer(), focus="off")
    if typed is None:
        typed = schema.serialize({part.name: part.fresh_default() for part in variable.attributes})
    form.cstruct = _showable(variable, typed)
    _name_and_mark(form, "", faults)
    return Markup(form.serialize())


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


def _choose_widgets(node: colander.SchemaNode) -> None:
    variable: Variable = node.declaration
    if variable.listof and variable.listof.choices:
        node.widget = widget.CheckboxChoiceWidget(values=_options(variable.listof), is_group=True)
    elif variable.type == "list":
        node.widget = widget.SequenceWidget(is_group=True)
    elif variable.type == "dict":
        node.widget = widget.MappingWidget(is_group=True)
    elif variable.choices:
        node.widget = widget.SelectWidget(values=_options(variable))
    else:
        node.widget = widget.CheckboxWidget() if variable.type == "bool" else widget.TextInputWidget(strip=False)
    if variable.type == "bool":
        node.missing = False  # Or the box would have to be ticked.
    for child in node.children:
        _choose_widgets(child)


def _options(variable: Variable) -> list[tuple[str, str]]:
    return [(str(choice), words(str(choice))) for choice in variable.choices]


def _name_and_mark(field: deform.Field, path: str, faults: Mapping[str, str]) -> None:
    field.oid = f"field-{path}"
    attributes = {"aria-describedby": f"about-{field.oid}"}
    if path in faults:
        field.error = colander.Invalid(field.schema, faults[path])
        attributes["aria-invalid"] = "true"
    field.attributes = attributes
    if isinstance(field.widget, widget.SequenceWidget):
        field.sequence_fields = [field.children[0].clone() for _ in field.cstruct]
        for entry, cstruct in zip(field.sequence_fields, field.cstruct, strict=True):
            entry.cstruct = cstruct
        parts = {str(index): entry for index, entry in enumerate(field.sequence_fields)}
    else:
        parts = {child.name: child for child in field.children}
    for name, part in parts.items():
        _name_and_mark(part, f"{path}.{name}" if path else name, faults)
