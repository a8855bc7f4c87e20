import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.events import (
    MOST_CHARACTERS,
    MOST_NOTICES,
    MOST_STEPS,
    CompiledEvent,
    Event,
    InvalidEvent,
    Usage,
    report,
)
from engine.events_file import read_events
from engine.logic import SeededLuck, Turn
from engine.registry import get_engine
from engine.table import Table
from engine.village.units import MOST_PEOPLE
from tests.engine.test_village_reference import DEFAULT, SEASONS, play
from tests.helpers import ROOT

VILLAGE = get_engine("village")
BEFORE = VILLAGE.default_state()
AFTER = Turn(VILLAGE, BEFORE, {"tax_rate": 10}, SeededLuck(1)).go().state
SHIPPED = read_events((ROOT / "events.csv").read_text(encoding="utf-8"), VILLAGE)


def compiled(condition="True", message="Hello", **fields):
    event = Event(
        **{"name": "Test", "severity": "info", "scope": "family"} | fields, condition=condition, message=message
    )
    return CompiledEvent(event, VILLAGE.state_shape, VILLAGE.event_scopes)


def messages(*events):
    return [notice["message"] for notice in report(events, BEFORE, AFTER)["notices"]]


def test_a_condition_reads_before_after_and_the_coefficients():
    holds = compiled("before.tax_rate < after.tax_rate < coefficients.game_length")
    assert messages(holds, compiled("after.drought")) == ["Hello"]


def test_a_message_shows_values_and_is_never_a_format_string():
    message = "{before.cash} in {plain(after.year)}: {after.people.name}, {count(1, 'net', 'nets')}, 100% %s"
    assert messages(compiled(message=message)) == ["1,000 in 2011: Kodjo and Fatou, 1 net, 100% %s"]


def test_an_event_repeats_for_each_entry_that_meets_its_condition():
    event = compiled("item.price > 50000", "{words(item.item)}", for_each="coefficients.market")
    assert messages(event) == ["boat", "dragnet"]


def test_notices_come_gravest_first():
    events = [compiled(message=severity, severity=severity) for severity in ("good", "critical", "info", "warning")]
    assert messages(*events) == ["critical", "warning", "good", "info"]


@pytest.mark.parametrize("condition", ["1 / after.cotton_plots", "min(after.bednet_ages)", "('a' or 1) * 999999999"])
def test_an_event_that_fails_is_skipped_and_recorded(condition):
    result = report([compiled(condition, name="Broken"), compiled()], BEFORE, AFTER)
    assert (list(result["failures"]), len(result["notices"])) == (["Broken"], 1)


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        ("after.csh > 0", "Did you mean “cash”"),
        ("'raod' in after.built", "Did you mean “road”"),
        ("after.cash = 0", "write =="),
        ("after.cash == 'none'", "different kinds"),
        ("item.health", "not known"),
        ("9 ** 9 ** 9", "not allowed"),
        ("1 << 99999", "not allowed"),
        ("'%999999999d' % 1", "not allowed"),
        ("'a' * 999999999", "needs numbers"),
        ("round(1, -999999999)", "round\\(number\\)"),
        ("after.people.clear()", "not allowed"),
        ("after.__class__", "not known"),
        ("__import__('os')", "not known"),
        ("after.people[0]", "not allowed"),
        ("[p for p in after.people]", "not allowed"),
        ("(lambda: 1)()", "not allowed"),
        ("f'{1:999999999}'", "not allowed"),
        ("not " * 30 + "True", "nested"),
        ("1 + " * 200 + "1", "longer"),
        ("", "missing"),
    ],
)
def test_unsafe_or_mistaken_conditions_are_refused_with_the_reason(condition, reason):
    with pytest.raises(InvalidEvent, match=reason) as refusal:
        compiled(condition)
    assert list(refusal.value.faults) == ["condition"]


TOKENS = "after before item . cash people name health built ( ) , + - * / < == in not and if else 1 0 'a' len min count"


@settings(max_examples=600)
@given(st.lists(st.sampled_from(TOKENS.split()), max_size=7).map(" ".join) | st.text(max_size=12))
def test_any_expression_is_refused_or_evaluated_without_harm(source):
    untouched = json.dumps(AFTER)
    try:
        event = compiled(source, f"{{{source}}}", for_each="after.people")
    except InvalidEvent:
        return
    report([event], BEFORE, AFTER)
    assert json.dumps(AFTER) == untouched


def test_every_shipped_event_happens_and_none_fails():
    events = [CompiledEvent(event, VILLAGE.state_shape, VILLAGE.event_scopes) for event in SHIPPED]
    turns = []
    for season in SEASONS:
        coefficients = DEFAULT["coefficients"] | season["coefficients"]
        turns.append(
            ({"variables": BEFORE["variables"] | season["before"], "coefficients": coefficients}, play(season).state)
        )
    bare = {
        **BEFORE,
        "variables": BEFORE["variables"] | {"wood_stock": 500.0},
        "coefficients": BEFORE["coefficients"] | {"household_size": 0.01},
    }
    regrowing = {
        "variables": BEFORE["variables"] | {"wood_stock": 44_000.0},
        "coefficients": BEFORE["coefficients"] | {"forest_growth": 0.5},
    }
    for start in [bare, regrowing, *map(VILLAGE.starting_state, VILLAGE.scenarios)]:
        for bot in VILLAGE.bots.values():
            for seed in range(4):
                table = Table.begin(VILLAGE, start, seed)
                while not table.finished:
                    before = table.state
                    table.move_bot(0, bot)
                    turns.append((before, table.state))
    seen = set()
    for before, after in turns:
        result = report(events, before, after)
        assert result["failures"] == {}
        seen |= {notice["name"] for notice in result["notices"]}
        told = " ".join(notice["message"] for notice in result["notices"] if notice["name"].startswith("Death"))
        assert all(name in told for name in after["variables"]["died"])
    assert {event.name for event in SHIPPED} - seen == set()


def family_of(size):
    father = BEFORE["variables"]["people"][0]
    people = [father | {"name": f"Child {at}", "role": "child", "age": at % 30} for at in range(size)]
    return {**BEFORE, "variables": BEFORE["variables"] | {"people": people, "cash": 10**7}}


@pytest.mark.parametrize(
    ("condition", "message", "limit"),
    [
        ("True", "{after.people.health}" * 47, "steps"),
        ("True", "{1.5}" * 200, "steps"),
        (" or ".join(["1 > 2"] * 40), "Never", "steps"),
        ("sum(after.people.age) < 0", "Never", "steps"),
        ("after.people != before.people", "Never", "steps"),
        ("words(after.people) == ''", "Never", "steps"),
        ("True", "Short", "notices"),
        ("True", "x" * 1000, "characters"),
    ],
)
def test_a_turn_stops_at_its_limits_keeps_the_gravest_and_says_what_it_left_out(condition, message, limit):
    costly = compiled(condition, message, name="Costly", for_each="after.people")
    state = family_of(40)
    result = report([*[costly] * 400, compiled(name="Grave", severity="critical")], state, state)
    assert result["notices"][0]["name"] == "Grave"
    assert len(result["notices"]) <= MOST_NOTICES
    assert sum(len(notice["message"]) for notice in result["notices"]) <= MOST_CHARACTERS
    assert list(result["failures"]) == [result["stopped_at"]] == ["Costly"]
    assert limit in result["failures"]["Costly"]


def test_the_events_left_out_are_counted():
    events = [compiled(name=f"Event {at}", for_each="after.people") for at in range(30)]
    result = report(events, family_of(40), family_of(40))
    assert (len(result["notices"]), result["stopped_at"]) == (1000, "Event 25")
    assert "so were 4 others" in result["failures"]["Event 25"]


def test_an_event_that_fails_part_way_gives_no_notices():
    event = compiled("1 / (item.age - 3)", for_each="after.people")
    assert report([event], family_of(5), family_of(5)) == {"notices": [], "failures": {"Test": "It divided by zero."}}


@pytest.mark.parametrize("bot", ["idle", "random", "steward"])
def test_the_shipped_events_are_far_from_the_limits_with_the_largest_family(bot):
    events = [CompiledEvent(event, VILLAGE.state_shape, VILLAGE.event_scopes) for event in SHIPPED]
    table = Table.begin(VILLAGE, family_of(MOST_PEOPLE), seed=1)
    while not table.finished and table.steps < 4:
        before, usage = table.state, Usage()
        table.move_bot(0, VILLAGE.bots[bot])
        report(events, before, table.state, usage)
        assert 0 < usage.steps < MOST_STEPS / 5
        assert usage.notices < MOST_NOTICES / 4
        assert usage.characters < MOST_CHARACTERS / 5
