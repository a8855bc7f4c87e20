import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.contract import state_shape
from engine.files import UnreadableFile
from engine.registry import engines, get_engine
from engine.state_file import engine_named_in, read_state, write_state
from engine.table import Table
from engine.variables import Variable
from tests.helpers import ROOT

VILLAGE = get_engine("village")
DEFAULT = VILLAGE.default_state()


def exported(**changes):
    return json.dumps(json.loads(write_state(VILLAGE, DEFAULT)) | changes)


def problems(text, shape=None):
    with pytest.raises(UnreadableFile) as refusal:
        read_state(text, VILLAGE, shape)
    return refusal.value.problems


@pytest.mark.parametrize("engine", engines(), ids=lambda engine: engine.key)
def test_export_then_import_changes_nothing(engine):
    for scenario in engine.scenarios:
        state = engine.starting_state(scenario)
        text = write_state(engine, state, scenario.name, scenario.description)
        assert read_state(text, engine) == (state, scenario.name, scenario.description, [])
        assert engine_named_in(text) == engine.key


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=20) | st.just("\\u0000"))
def test_any_name_and_description_come_back(label):
    assert read_state(write_state(VILLAGE, DEFAULT, label, label), VILLAGE)[1:3] == (label, label)


def test_a_bare_file_takes_defaults_for_what_it_leaves_out():
    state = {**DEFAULT, "variables": DEFAULT["variables"] | {"cash": 5.0}}
    assert read_state('{"variables": {"cash": 5}}', VILLAGE) == (state, "", "", [])


@pytest.mark.parametrize("text", ['{"variables": {}}', "[]", "{", '{"engine": 3}'])
def test_a_file_may_name_no_engine(text):
    assert engine_named_in(text) is None


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"format_version": 2}, "newer MVSim"),
        ({"format_version": "one"}, "format_version: Must be a whole number"),
        ({"format": "recipe"}, "“recipe”"),
        ({"engine": "chess"}, "“chess”, not for “village”"),
        ({"name": "x" * 81}, "name: Must be at most 80"),
        ({"description": ["x"]}, "description: Must be text"),
        ({"name": "a\0"}, "no character of text"),
        ({"variables": {"\ud800": 1}}, "no character of text"),
        ({"variables": []}, "variables: Must be a set of named values"),
        ({"extras": 1}, "“extras” cannot be set"),
    ],
    ids=range(10),
)
def test_a_refusal_gives_its_reason(changes, reason):
    [problem] = problems(exported(**changes))
    assert reason in problem


def test_every_fault_is_named_at_once():
    found = problems(exported(name=7, variables={"cash": "lots", "village_infected": 5000}, coefficients={"plots": 0}))
    paths = {"name", "variables.cash", "variables.village_infected", "coefficients.plots"}
    assert {problem.partition(":")[0] for problem in found} == paths


def test_another_version_of_the_rules_is_noted():
    [note] = read_state(exported(engine_version=99), VILLAGE).notes
    assert "version “99”" in note


def test_a_sites_shape_gives_the_bounds_and_the_defaults():
    narrowed = [replace(c, maximum=6, default=5) if c.name == "plots" else c for c in VILLAGE.coefficients]
    shape = state_shape([*VILLAGE.variables, Variable("goats", "int", default=2)], narrowed)
    state = read_state('{"variables": {}}', VILLAGE, shape).state
    assert (state["variables"]["goats"], state["coefficients"]["plots"]) == (2, 5)
    assert problems('{"coefficients": {"plots": 7}}', shape) == ("coefficients.plots: Must be 6 or less.",)


def test_a_turn_is_restarted_unless_its_game_is_over():
    table = Table.begin(VILLAGE, DEFAULT, 1)
    table.move_bot(0, VILLAGE.bots["idle"])
    imported = read_state(write_state(VILLAGE, table.state), VILLAGE)
    assert imported.state == VILLAGE.restart(table.state) != table.state
    assert "turn of a game" in imported.notes[0]
    while not table.finished:
        table.move_bot(0, VILLAGE.bots["idle"])
    assert "finished game" in problems(write_state(VILLAGE, table.state))[0]


@settings(max_examples=200)
@given(st.integers(0, 1500), st.text('{}[]",:-.e019 \\u', max_size=4))
def test_a_damaged_file_is_read_or_refused(position, damage):
    text = exported()
    try:
        state = read_state(text[:position] + damage + text[position + 1 :], VILLAGE).state
    except UnreadableFile:
        return
    assert VILLAGE.state_shape.holds(state)


def test_the_manuals_example_is_read():
    example = (ROOT / "docs/reference/files.md").read_text(encoding="utf-8").split("```json")[1].partition("```")[0]
    imported = read_state(example, VILLAGE)
    assert (imported.name, imported.state["variables"]["cash"], imported.notes) == ("A dry decade", 2500, [])


def test_a_heading_typed_by_hand_is_understood():
    text = exported(engine=" Village", format_version="1", engine_version=str(VILLAGE.version))
    assert read_state(text, VILLAGE) == (DEFAULT, "", "", [])
