"""Typed records that double as declarations, so that an engine states each variable once.

    class Weather(Record):
        rainfall: Annotated[float, Spec(unit="mm", minimum=0), "Rain in the last season."] = 900.0

The rules read `weather.rainfall`; `declare(Weather)` gives the same field as a `Variable`.

A later version of a game states only what differs:

    class NewWeather(Weather, revises=Weather, without=("wind",)):
        rainfall = 700.0
"""

import inspect
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal, NotRequired, Self, get_args, get_origin

from engine.text import words
from engine.variables import Variable


class Spec:
    """Fields of a `Variable`, to put in `Annotated`. Later ones override earlier ones."""

    def __init__(self, **fields: Any) -> None:
        self.fields = fields


class Record:
    """A JSON object read and written through attributes. Keys that it lacks take their defaults."""

    defaults: ClassVar[dict[str, Any]] = {}
    is_revision: ClassVar[bool] = False

    def __init_subclass__(cls, revises: type["Record"] | None = None, without: Collection[str] = ()) -> None:
        """`revises` names the base whose fields the other bases replace and add to. Those `without` are dropped."""
        cls.is_revision = revises is not None
        bases = sorted(cls.__bases__, key=lambda base: base is not revises)
        inherited = {name: value for base in bases for name, value in getattr(base, "defaults", {}).items()}
        cls.defaults = {name: value for name, value in inherited.items() if name not in without}
        # Python reads an instance's attribute much faster when its class has none of the same name.
        for name in [*inspect.get_annotations(cls), *cls.defaults]:
            if name in vars(cls):
                cls.defaults[name] = vars(cls)[name]
                delattr(cls, name)

    def __init__(self, **values: Any) -> None:
        self.__dict__ = {**self.defaults, **values}

    @classmethod
    def load(cls, values: dict[str, Any]) -> Self:
        """Take a shallow copy: rules may assign to the record, but must replace its lists, not change them."""
        record = object.__new__(cls)
        record.__dict__ = values.copy() if len(values) == len(cls.defaults) else cls.defaults | values
        return record

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"


def declare(record: type) -> tuple[Variable, ...]:
    """The fields of a Record or TypedDict. A base class's name is the category of the fields it brings."""
    defaults = getattr(record, "defaults", {})
    fields: dict[str, Variable] = {}
    for base in record.__mro__:
        for name, hint in inspect.get_annotations(base, eval_str=True).items() if base is not Record else ():
            if name not in fields:
                field = _variable(name, hint)
                default = _plain(defaults.get(name, field.default))
                fields[name] = replace(field, category=_category(base), default=default)
    if not getattr(record, "is_revision", False):
        return tuple(fields.values())
    categories = list(dict.fromkeys(fields[name].category for name in defaults))
    return tuple(sorted(map(fields.__getitem__, defaults), key=lambda field: categories.index(field.category)))


def _variable(name: str, hint: Any, **fields: Any) -> Variable:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is NotRequired:
        return _variable(name, arguments[0], optional=True, **fields)
    if origin is Annotated:
        return _variable(name, arguments[0], **{**dict(_notes(arguments[1:])), **fields})
    fields.setdefault("label", words(name).capitalize())
    if origin is Literal:
        return Variable(name, type(arguments[0]).__name__, choices=arguments, **fields)
    if origin is list:
        return Variable(name, "list", listof=_variable("entry", arguments[0]), **fields)
    if hint in (int, float, bool, str):
        return Variable(name, hint.__name__, **fields)
    return Variable(name, "dict", attributes=tuple(replace(part, category="") for part in declare(hint)), **fields)


def _notes(notes: tuple[Any, ...]) -> Iterator[tuple[str, Any]]:
    for note in notes:
        yield from note.fields.items() if isinstance(note, Spec) else [("description", note)]


def _category(base: type) -> str:
    """`LakeAndForest` becomes "Lake and forest"."""
    return "".join(f" {letter}" if letter.isupper() else letter for letter in base.__name__).strip().capitalize()


def _plain(value: Any) -> Any:
    if isinstance(value, Record):
        return {part.name: _plain(getattr(value, part.name)) for part in declare(type(value))}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value
