import json
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.faults import Faults
from engine.registry import get_engine
from engine.text import number
from engine.variables import Variable
from main.configurations.declarations import from_rows, to_rows
from main.configurations.schemas import InvalidData, schema_for, validate
from tests.strategies import json_values

HOURS = Variable("hours", "int", minimum=0, maximum=24)
SHAPES = [
    HOURS,
    Variable("share", "float", above=0, maximum=1),
    Variable("flag", "bool"),
    Variable("name", "str", min_length=1, max_length=5),
    Variable("item", "str", choices=("bednet", "road")),
    Variable("die", "int", choices=(1, 2, 3)),
    Variable("days", "list", listof=HOURS, min_length=1, max_length=2),
    Variable("plan", "dict", attributes=(Variable("name", "str"), Variable("hours", "int", optional=True))),
]


def holder(variable):
    return Variable("holder", "dict", attributes=(variable,))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("hours", value) for value in (3.9, True, "4", None, -1, 25, float("nan"), 10**400)],
        *[("share", value) for value in (0, float("nan"), float("inf"), "0.5", False)],
        *[("flag", value) for value in ("no", "", 0, 1, None)],
        *[("name", value) for value in ("", "  ", "too long", "a\0", "a\nb", "\ud800", 5)],
        ("item", "boat"),
        ("die", True),
        *[("days", value) for value in ([], [1, 2, 3], [25], "12", {"0": 1})],
        *[("plan", value) for value in ({}, {"name": "a", "extra": 1}, {"name": "a", "hours": ""}, [])],
    ],
    ids=ascii,
)
def test_colander_refuses_what_it_would_by_default_let_through(name, value):
    variable = next(shape for shape in SHAPES if shape.name == name)
    with pytest.raises(InvalidData) as refusal:
        validate(schema_for(holder(variable)), {name: value})
    assert [path.partition(".")[0] for path in refusal.value.faults] == [name]


def test_numbers_are_stored_in_their_declared_type():
    stored = validate(schema_for(Variable("both", "dict", attributes=tuple(SHAPES[:2]))), {"hours": 4.0, "share": 1})
    assert repr(stored) == "{'hours': 4, 'share': 1.0}"


def like(variable):
    """Values of about the right shape, so that a fault is often the only one and lies deep inside."""
    if variable.listof:
        return st.lists(like(variable.listof), max_size=variable.longest + 1) | json_values
    if variable.attributes:
        return st.fixed_dictionaries({}, optional={part.name: like(part) for part in variable.attributes}) | json_values
    bounds = [bound for bound in (variable.minimum, variable.above, variable.maximum) if bound is not None]
    near = [*variable.choices, *(bound + step for bound in bounds for step in (-1, 0, 0.0, 0.5, 1))]
    return st.sampled_from([variable.fresh_default(), *near]) | json_values


def verdicts(shape, data):
    """The engine's and Colander's: the stored form, or True for a refusal."""
    cleaned = shape.clean(data, "", faults := Faults())
    try:
        by_colander = json.dumps(validate(schema_for(shape), data), sort_keys=True)
    except InvalidData as refusal:
        by_colander = bool(refusal.faults)
    return bool(faults) or json.dumps(cleaned, sort_keys=True), by_colander


@pytest.mark.parametrize("variable", SHAPES, ids=lambda variable: variable.name)
@settings(max_examples=120)
@given(st.data())
def test_the_engine_and_colander_agree_with_and_without_the_quick_check(variable, examples):
    shape, data = holder(variable), {variable.name: examples.draw(like(variable))}
    with patch.object(Variable, "holds", property(lambda _variable: lambda _value: False)):
        by_engine, by_colander = verdicts(shape, data)
    assert by_engine == by_colander
    assert verdicts(shape, data) == (by_engine, by_engine)


@pytest.mark.parametrize(
    ("name", "value", "paths"),
    [
        ("days", [3, 25], ["days.1"]),
        ("days", [3.5, "4"], ["days.0", "days.1"]),
        ("days", [], ["days"]),
        ("days", [1, 2, 3], ["days"]),
        ("plan", {"hours": 1}, ["plan.name"]),
        ("plan", {"name": 5, "extra": 1}, ["plan.name", "plan.extra"]),
    ],
)
def test_the_engine_names_faults_inside_lists_and_records(name, value, paths):
    variable = next(shape for shape in SHAPES if shape.name == name)
    holder(variable).clean({name: value}, "", faults := Faults())
    assert (variable.holds(value), list(faults)) == (False, paths)


def test_declarations_survive_the_trip_through_rows():
    engine = get_engine("village")
    for variable in (*engine.variables, *engine.coefficients):
        rows = {row["name"]: row for row in to_rows(variable, variable.name)}
        assert list(to_rows(from_rows(variable.name, rows), variable.name)) == list(rows.values())


@pytest.mark.parametrize(("extra", "reason"), [({"listof": "a"}, "contain itself"), ({"listof": "b"}, "variable “b”")])
def test_a_circle_or_a_missing_part_is_named(extra, reason):
    with pytest.raises(ValueError, match=reason):
        from_rows("a", {"a": {"name": "a", "type": "list", "extra_type_information": extra}})


@pytest.mark.parametrize(
    ("value", "text"), [(1234567.8, "1,234,568"), (10.0, "10"), (0.256, "0.26"), (-0.0001, "0"), (-0.003, "−0.003")]
)
def test_numbers_read_well(value, text):
    assert number(value) == text
