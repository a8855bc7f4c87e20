"""Colander schemas, built from declarations.

Colander's own scalar types are lenient: 3.9 passes as an int, "no" as true, NaN as a float. These leave the verdict
on each value to its declaration, so the site and the engines accept exactly the same things.
"""

from typing import Any

import colander
from django.utils.translation import gettext as _

from engine.faults import Faults
from engine.variables import Variable, unknown_name


class InvalidData(ValueError):
    def __init__(self, faults: Faults) -> None:
        super().__init__("\n".join(f"{path}: {message}" if path else message for path, message in faults.items()))
        self.faults = faults


def _accept(node: colander.SchemaNode, value: Any) -> Any:
    try:
        return node.declaration.accept(value)
    except ValueError as error:
        if value is colander.null:
            return value
        raise colander.Invalid(node, str(error)) from None


class Scalar(colander.SchemaType):  # type: ignore[misc]
    deserialize = staticmethod(_accept)

    def serialize(self, node: colander.SchemaNode, value: Any) -> Any:
        """Deform calls this only for an empty form, which `deform_forms` then fills with text of its own."""
        return value


class List(colander.Sequence):  # type: ignore[misc]
    def deserialize(self, node: colander.SchemaNode, value: Any) -> Any:
        return super().deserialize(node, _accept(node, value))


class Dict(colander.Mapping):  # type: ignore[misc]
    def deserialize(self, node: colander.SchemaNode, value: Any) -> Any:
        # Walking a state's several hundred nodes takes longer than playing it, and is needed only to find faults.
        return value if node.declaration.holds(value) else super().deserialize(node, _accept(node, value))


def schema_for(variable: Variable) -> colander.SchemaNode:
    parts = [variable.listof] if variable.listof else variable.attributes
    return colander.SchemaNode(
        List() if variable.type == "list" else Dict(unknown="raise") if variable.type == "dict" else Scalar(),
        *(schema_for(part) for part in parts),
        name=variable.name,
        title=variable.caption,
        description=variable.description,
        missing=colander.drop if variable.optional else colander.required,
        declaration=variable,
    )


def validate(schema: colander.SchemaNode, data: Any) -> dict[str, Any]:
    """The data in its stored form, or InvalidData."""
    try:
        valid: dict[str, Any] = schema.deserialize(data)
    except colander.Invalid as error:
        faults = Faults()
        _collect(error, (), faults)
        raise InvalidData(faults) from None
    return valid


def _collect(error: colander.Invalid, path: tuple[str, ...], faults: Faults) -> None:
    if isinstance(error, colander.UnsupportedFields):
        faults.update({".".join([*path, str(name)]): unknown_name(name) for name in error.fields})
    elif error.msg:
        faults[".".join(path)] = _("This is missing.") if error.msg == error.node.missing_msg else error.msg
    for child in error.children:
        _collect(child, (*path, str(child.pos) if child.positional else child.node.name), faults)
