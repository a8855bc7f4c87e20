"""Editing Variables: malformed type information, the engine's needs, and stored States."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.registry import engines
from engine.variables import TYPES
from main.configurations.declarations import from_rows
from main.configurations.needs import configuration_faults
from main.configurations.rules import current_rules
from main.configurations.schemas import schema_for
from main.configurations.type_information import namespace_faults
from main.models import Assignment, Configuration, Event, State, Variable
from main.playing import start_game
from tests.admin.admin_helpers import Admin, everything, ids, shipped, url_of, variable
from tests.helpers import begin, let_bot_play, text_of, variables_of
from tests.strategies import json_values


@pytest.fixture
def admin(client_of, site_admin):
    return Admin(client_of(site_admin))


def narrowed(row, **limits):
    return row.extra_type_information | limits


def test_what_ships_has_no_faults(db):
    assert [configuration_faults(each) for each in Configuration.objects.all()] == [[]] * len(engines())


MALFORMED = [
    ("int", "{minimum: 0}", "", "line 1, column 2"),
    ("int", "[]", "", "must be a JSON object"),
    ("int", '{"minimum": 1, "minimum": 2}', "", "“minimum” is there twice"),
    ("int", '{"least": 0}', "", "“least” does not apply"),
    ("str", '{"minimum": 0}', "", "“minimum” does not apply to the type str"),
    ("int", '{"minimum": "0"}', "", "minimum: Must be a number"),
    ("int", '{"maximum": true}', "", "maximum: Must be a number"),
    ("float", '{"maximum": NaN}', "", "is no number"),
    ("float", '{"maximum": 1e999}', "", "too large"),
    ("float", '{"maximum": 1' + "0" * 400 + "}", "", "too large"),
    ("int", '{"minimum": 5, "maximum": 1}', "", "No value fits"),
    ("int", '{"above": 1, "maximum": 1.5}', "", "No value fits"),
    ("str", '{"min_length": 5, "max_length": 2}', "", "min_length must not be more"),
    ("str", '{"max_length": 0}', "", "max_length: Must be 1 or more"),
    ("int", '{"optional": "yes"}', "", "true or false"),
    ("int", '{"choices": "12"}', "", "Must be a list"),
    ("int", '{"choices": [1, "two"]}', "", "“two”: Must be a whole number"),
    ("str", '{"choices": ["a", "a"]}', "", "“a” is there twice"),
    ("str", r'{"choices": ["\u0000"]}', "", "cannot be stored"),
    ("str", r'{"\ud800": 1}', "", "cannot be stored"),
    ("list", "", "", "needs listof"),
    ("list", '{"listof": "list"}', "", "listof: Must be"),
    ("list", '{"listof": "nothing"}', "", "needs a variable “nothing”"),
    ("list", '{"listof": "wells"}', "", "cannot contain itself: wells → wells"),
    ("dict", "{}", "", "needs attributes"),
    ("dict", '{"attributes": [["cash"]]}', "", "variables’ names"),
    ("dict", '{"attributes": ["year", "departed.entry.year"]}', "", "“year” is there twice"),
    ("int", '{"minimum": 1}', "0", "default of wells does not fit its type. Must be 1 or more"),
    ("list", '{"listof": "int"}', '[1, "x"]', "default of wells.1"),
    ("int", "[" * 20_000, "", "nested more than"),
    ("str", "", '"' + "x" * 60_000 + '"', "too large"),
]


@pytest.mark.parametrize(("kind", "extra", "default", "reason"), MALFORMED, ids=range(len(MALFORMED)))
def test_malformed_type_information_is_refused(admin, kind, extra, default, reason):
    fields = {"type": kind, "extra_type_information": extra, "default": default}
    assert reason in admin.refused(Variable, namespace="village-1", name="wells", **fields)


@settings(max_examples=400)
@given(
    kind=st.sampled_from(TYPES),
    extra=st.dictionaries(
        st.sampled_from(["minimum", "above", "maximum", "min_length", "max_length", "choices", "listof", "attributes"]),
        json_values | st.sampled_from(["int", "x", ["x"]]),
        max_size=2,
    ),
    value=json_values,
)
def test_any_type_information_is_refused_or_usable(kind, extra, value):
    rows = {"x": {"name": "x", "type": kind, "extra_type_information": extra, "default": None}}
    if not namespace_faults(rows):
        declared = from_rows("x", rows)
        assert schema_for(declared).name == "x"
        assert not declared.holds(value) or declared.accept(value) == value


def test_circles_and_vast_variables_are_refused(admin):
    inner = admin.add_variable("a0")
    for depth in range(1, 8):
        admin.add_variable(f"a{depth}", "list", {"listof": f"a{depth - 1}"})
    assert "a0 → a2 → a1 → a0" in admin.refused(inner, type="list", extra_type_information={"listof": "a2"})
    deeper = {"namespace": "ours-copy", "name": "a8", "type": "list", "extra_type_information": {"listof": "a7"}}
    assert "more than 8 deep" in admin.refused(Variable, **deeper)
    assert "a1 needs a variable “a0”" in admin.delete(inner)

    Variable.objects.bulk_create(Variable(namespace="wide", name=f"n{n}", type="int") for n in range(501))
    wide = {"type": "dict", "extra_type_information": {"attributes": [f"n{n}" for n in range(501)]}}
    assert "more than 500 parts" in admin.refused(Variable, namespace="wide", name="all", **wide)


@pytest.mark.parametrize(
    ("name", "changes", "reason"),
    [
        ("births", {"type": "float"}, "variables.births to be of type int"),
        ("game_length", {"extra_type_information": {}}, "cannot allow more than the engine does"),
        ("cash", {"extra_type_information": {"minimum": 0, "maximum": 10**6}}, "The rules write variables.cash"),
        ("people.entry.age", {"extra_type_information": {"minimum": 0, "maximum": 90}}, "people.entry.age, so"),
        ("buy.entry", {"extra_type_information": {"attributes": ["buy.entry.item"]}}, "buy.entry.quantity, which is"),
        ("cash", {"name": "money"}, "Change its label instead"),
        ("cash", {"namespace": "elsewhere"}, "Change its label instead"),
    ],
)
def test_the_engine_keeps_what_it_needs(admin, name, changes, reason):
    assert reason in admin.refused(variable(name), **changes)


def test_a_harmless_edit_reads_no_turn_and_reaches_the_live_rules(admin, game):
    with CaptureQueriesContext(connection) as queries:
        admin.save(variable("cash"), description="Ours", default=5)
    assert not [
        query for query in queries if '"main_state"."game_id" IS NULL)' in query["sql"] and "NOT" in query["sql"]
    ]
    cash = current_rules(shipped()).state_shape.attributes[0].attributes_by_name["cash"]
    assert (cash.description, cash.default) == ("Ours", 5)


def test_a_turn_stands_in_the_way_of_narrowing_even_when_its_starting_state_is_gone(admin, student, course):
    game = begin(student, course, coefficients={"game_length": 150})
    length = variable("game_length")
    change = {"extra_type_information": narrowed(length, maximum=149)}
    assert "“Changed” (Development Economics) would become unreadable" in admin.refused(length, **change)
    game.starting_state.delete()
    assert f"Turn 0 of game {game.pk} would become unreadable" in admin.refused(length, **change)
    admin.save(length, extra_type_information=narrowed(length, maximum=150))


def test_a_refusal_keeps_what_was_typed_and_offers_a_copy_that_takes_the_change(admin, game, student, course):
    change = {"extra_type_information": narrowed(variable("game_length"), maximum=4), "default": 4, "label": "<Short>"}
    page = admin.send(variable("game_length"), **change)
    assert json.dumps(change["extra_type_information"]) in text_of(page)
    assert f'href="{url_of(shipped(), "copy")}?without_states"' in page.text
    assert 'value="&lt;Short&gt;"' in page.text

    copy = admin.copy(shipped(), with_states=False)
    admin.save(variable("game_length", "ours-copy"), **change)
    short = start_game(student, Assignment.objects.create(section=course.sections.get(), state=copy.states.get()))
    let_bot_play(short, "steward")
    assert (short.turn, short.ending, variable("game_length").default > 4) == (4, "survived", True)

    admin.save(variable("game_length", "ours-copy"), default=3)
    assert copy.states.get(game=None).data["coefficients"]["game_length"] == 4


def test_defaults_must_make_a_starting_state_where_one_follows_them(admin):
    admin.copy(shipped(), with_states=False)
    assert "More people are infected" in admin.refused(variable("village_infected", "ours-copy"), default=5000)


def test_an_own_variable_fills_an_unplayed_copy_and_is_then_held_by_its_turns(admin, student, course):
    copy = admin.copy(shipped())
    wells = admin.add_variable("wells", default=3)
    assert "variables.wells: This is missing" in admin.refused(shipped(), variables=ids(shipped().variables, wells))
    admin.save(copy, variables=ids(copy.variables, wells))
    admin.save(wells, name="boreholes")
    assert {state.data["variables"]["boreholes"] for state in copy.states.all()} == {3}

    game = start_game(student, Assignment.objects.create(section=course.sections.get(), state=copy.states.first()))
    let_bot_play(game, "idle", turns=2)
    assert variables_of(game)["boreholes"] == 3
    assert "would become unreadable" in admin.refused(wells, name="wells")
    assert "would become unreadable" in admin.refused(wells, type="str", default='"3"')
    before = everything()
    for bulk in (False, True):
        assert "Copy “Ours” and change the copy instead" in admin.delete(wells, bulk=bulk)
    assert everything() == before

    note = admin.add_variable("note", "str", {"optional": True})
    admin.save(copy, variables=ids(copy.variables, note))
    assert "Successfully deleted 1" in admin.delete(note, bulk=True)


def test_a_variable_that_the_engine_would_drop_is_refused(admin, monkeypatch):
    copy = admin.copy(shipped("auction-1"))
    monkeypatch.setattr(copy.engine, "start", lambda state, luck: copy.engine.default_state())
    extra = admin.add_variable("mood")
    assert "would stop at its first turn" in admin.refused(copy, variables=ids(copy.variables, extra))


def test_an_event_holds_the_variables_that_it_reads(admin, course):
    copy = admin.copy(shipped())
    wells = admin.add_variable("wells")
    admin.save(copy, variables=ids(copy.variables, wells))
    fields = {"name": "Dry", "severity": "info", "scope": "family", "condition": "after.wells < 1", "message": "Dig."}
    assert "wells" in admin.refused(Event, configuration=shipped().pk, **fields)
    admin.save(Event, configuration=copy.pk, **fields)
    Event.objects.filter(name="Dry").update(course=course)
    assert "The event “Dry” (Development Economics) would break" in admin.delete(wells)
    Event.objects.filter(name="Dry").delete()
    assert "deleted successfully" in admin.delete(wells)
    assert not State.objects.filter(data__variables__has_key="wells").exists()


def test_what_an_engine_needs_cannot_be_deleted(admin):
    admin.copy(shipped())
    before = everything()
    assert "comes with its engine" in admin.delete(variable("cash"), variable("year"), bulk=True)
    assert "The engine needs variables.cash" in text_of(
        admin.client.get(url_of(variable("cash", "ours-copy"), "delete"))
    )
    assert everything() == before


def test_the_list_tells_coefficients_from_parts(admin):
    def listed(kind):
        page = admin.client.get(url_of(Variable, "changelist"), {"kind": kind, "namespace": "auction-1"})
        return [row.name for row in page.context["cl"].result_list]

    assert listed("coefficients") == ["highest_bid", "lots"]
    assert listed("parts") == ["notes.entry", "notes.entry.certainty", "notes.entry.words"]
