import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.events import CompiledEvent, Event, InvalidEvent, report
from engine.events_file import read_events
from engine.files import UnreadableFile, decode
from engine.logic import SeededLuck, Turn
from engine.registry import get_engine
from engine.table import Table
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


ROWS = [
    ["name", "severity", "scope", "for_each", "condition", "message"],
    ["Sécheresse", "warning", "village", "", "after.drought", "Dry; very, very dry: {after.rainfall} mm"],
    ["Road", "good", "village", "", "'road' in after.build", 'A "real" road'],
]


def saved(rows=ROWS, encoding="utf-8", **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue().encode(encoding)


@pytest.mark.parametrize(
    "content",
    [
        saved(delimiter=";", encoding="cp1252"),
        saved(delimiter="\t", encoding="utf-16"),
        saved(encoding="utf-16-le"),
        saved(encoding="utf-8-sig", lineterminator="\r"),
        b"sep=;\r\n" + saved(delimiter=";", quoting=csv.QUOTE_ALL),
        saved([["Our events"], [], ROWS[0], [""] * 6, *ROWS[1:], []]),
        saved([[" Name", "SEVERITY", "Scope", "For each", "Condition", "Message"], *ROWS[1:]]),
        saved([ROWS[0], *([row[0], row[1].upper(), row[2].title(), *row[3:]] for row in ROWS[1:])]),
        saved([["", *reversed(row), "notes"] for row in ROWS]),
    ],
    ids=range(9),
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    assert read_events(decode(content), VILLAGE) == read_events(decode(saved()), VILLAGE) != []


def test_every_bad_row_is_named_with_its_column():
    rows = [*ROWS, ["Road", "dire", "world", "", "after.nope", "{"], ["", "info", "family", "after.cash", "True", "x"]]
    with pytest.raises(UnreadableFile) as refusal:
        read_events(decode(saved(rows)), VILLAGE)
    assert {problem.partition(":")[0] for problem in refusal.value.problems} == {
        *(f"Row 4, {column}" for column in ("name", "severity", "scope", "condition", "message")),
        *("Row 5, name", "Row 5, for_each"),
    }


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "No header row"),
        (saved([row[:-1] for row in ROWS]), "Missing: “message”"),
        (saved() + b"Bad,info,family,,True,one, two", "Row 4 has more cells"),
        (b"PK\x03\x04", "workbook"),
        (b"\x89PNG\0\0\x81", "not a text file"),
        (b"a" * 2_000_001, "larger than 2 MB"),
    ],
    ids=range(6),
)
def test_an_unreadable_file_says_why(content, reason):
    with pytest.raises(UnreadableFile, match=reason):
        read_events(decode(content), VILLAGE)


@settings(max_examples=200)
@given(st.integers(0, len(saved())), st.binary(max_size=6))
def test_a_damaged_file_is_read_or_refused(position, damage):
    try:
        events = read_events(decode(saved()[:position] + damage + saved()[position + 1 :]), VILLAGE)
    except UnreadableFile as refusal:
        events = refusal.problems
    assert events
