import csv
import io
import os
import shutil
import subprocess
from dataclasses import replace
from itertools import cycle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.contract import state_shape
from engine.events import MOST_EVENTS, Event
from engine.events_file import import_events, read_events, write_events
from engine.files import UnreadableFile, decode, read_text
from engine.registry import get_engine
from engine.variables import Variable
from tests.helpers import ROOT, skip_without

VILLAGE = get_engine("village")
PLAIN = Event("Plain", "True", "Hello", "info", "family")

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


def test_the_shipped_events_survive_export_and_import():
    shipped = read_events((ROOT / "events.csv").read_text(encoding="utf-8"), VILLAGE)
    rows = [(event, index % 3 > 0) for index, event in enumerate(shipped)]
    assert import_events(decode(write_events(rows).encode("utf-8-sig")), VILLAGE) == (rows, [], [])
    assert read_events(write_events(rows), VILLAGE) == [event for event, enabled in rows if enabled]


AWKWARD = st.text("-+=@'\uff1d\",;|\t\r\n a1é", min_size=1, max_size=8).map(str.strip).filter(bool)


@settings(max_examples=300)
@given(
    name=AWKWARD.filter(str.isprintable),
    message=AWKWARD,
    condition=st.sampled_from(["-after.cash > 0", "'road' in after.built", "'' == 'a'", "'-' == '='", "True"]),
)
def test_no_cell_is_a_formula_and_reading_undoes_the_guard(name, message, condition):
    rows = [(replace(PLAIN, name=name, message=message, condition=condition), True)]
    text = write_events(rows)
    cells = [cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row]
    assert not any(cell.lstrip().startswith(tuple("-+=@\uff1d\t\r")) for cell in cells)
    assert import_events(text, VILLAGE).events == rows


@pytest.fixture
def through_a_spreadsheet(tmp_path):
    """Has Gnumeric save a file as a workbook, and that as CSV again."""
    if not shutil.which("ssconvert"):
        skip_without("Gnumeric’s ssconvert")

    def convert(content):
        (tmp_path / "export.csv").write_bytes(content)
        for source, target in (("export.csv", "book.xlsx"), ("book.xlsx", "saved.csv")):
            english = os.environ | {"LC_ALL": "C.UTF-8"}
            subprocess.run(["ssconvert", source, target], cwd=tmp_path, env=english, check=True, capture_output=True)
        return decode((tmp_path / "saved.csv").read_bytes())

    return convert


@pytest.mark.parametrize("key", ["village", "dilemma", "mod10", "risk"])
def test_every_engines_export_survives_a_spreadsheet(key, through_a_spreadsheet):
    engine = get_engine(key)
    shipped = read_events(read_text(engine.events_file or ROOT / "events.csv"), engine)
    rows = [(event, index % 3 > 0) for index, event in enumerate(shipped)]
    assert import_events(through_a_spreadsheet(write_events(rows).encode("utf-8-sig")), engine) == (rows, [], [])


def test_text_that_a_spreadsheet_would_run_or_rewrite_survives_it(through_a_spreadsheet):
    texts = ["=1+1", "'=1+1", "''=1+1", "+1", "-5", "@SUM(1)", "'Tis dry", "'99", "True", "false", "Sécheresse"]
    texts += ["007", "' 007", "1/2", "1.50", "1,000", "50%", "$5", "(5)", "1e3", "May 2020", "3 March", "3:30 pm"]
    conditions = cycle(["-after.cash > 0", "'road' in after.built", "'' == 'a'", "True", "False", "1.0", "1 / 2"])
    rows = [(replace(PLAIN, name=text, message=text, condition=next(conditions)), True) for text in texts]
    exported = write_events(rows)
    assert import_events(exported, VILLAGE) == (rows, [], [])
    assert import_events(through_a_spreadsheet(exported.encode("utf-8-sig")), VILLAGE) == (rows, [], [])


def test_a_released_export_reads_the_same_after_a_spreadsheet(through_a_spreadsheet):
    released = (ROOT / "tests/data/releases/0.1/events.csv").read_bytes()
    events = read_events(decode(released), VILLAGE)
    assert "'road' in after.build" in [event.condition for event in events]
    assert read_events(through_a_spreadsheet(released), VILLAGE) == events


@pytest.mark.parametrize(
    ("cell", "condition"),
    [
        ("TRUE", "True"),
        ("road' not in after.built", "'road' not in after.built"),
        ("not 'road' in after.built", "not 'road' in after.built"),
        ("not' in' == 'a'", "not' in' == 'a'"),
    ],
)
def test_a_condition_typed_into_a_spreadsheet_is_read_as_it_was_typed(cell, condition):
    text = f"name,severity,scope,condition,message\nPlain,info,family,{cell},Hello"
    assert read_events(text, VILLAGE) == [replace(PLAIN, condition=condition)]


def test_a_formula_cannot_hide_behind_white_space():
    assert '"\'=1+1"' in write_events([(replace(PLAIN, message="\t=1+1"), True)])


@pytest.mark.parametrize(("cell", "enabled"), [("", True), ("Yes", True), ("TRUE", True), ("0", False), ("off", False)])
def test_enabled_is_read_as_people_write_it(cell, enabled):
    text = f"name,severity,scope,condition,message,Enabled\nPlain,info,family,True,Hello,{cell}"
    assert import_events(text, VILLAGE).events == [(PLAIN, enabled)]


def test_an_import_keeps_the_good_rows_and_names_the_others_in_order():
    text = (
        "name,enabled,severity,scope,condition,message\n"
        "Unsure,maybe,info,family,True,Hello\n"
        "\n"
        "Wide,yes,info,family,True,Hello, again\n"
        "Plain,yes,info,family,True,Hello\n"
        "Plain,no,info,family,True,Twice\n"
        "Off,no,info,family,after.gold,Hello\n"
    )
    events, problems, _notes = import_events(text, VILLAGE)
    starts = ["Row 2, enabled: “maybe”", "Row 4 has more cells", "Row 6, name: “Plain” is in row 5", "Row 7, condition"]
    assert events == [(PLAIN, True)]
    assert [problem[: len(start)] for problem, start in zip(problems, starts, strict=True)] == starts


def test_a_site_may_add_variables_for_events_to_read():
    shape = state_shape([*VILLAGE.variables, Variable("goats", "int")], VILLAGE.coefficients)
    text = write_events([(replace(PLAIN, condition="after.goats > 2"), True)])
    assert import_events(text, VILLAGE, shape).problems == [] != import_events(text, VILLAGE).problems


def test_a_file_holds_only_so_many_events():
    rows = [(replace(PLAIN, name=f"Event {number}"), True) for number in range(MOST_EVENTS + 1)]
    assert len(read_events(write_events(rows[1:]), VILLAGE)) == MOST_EVENTS
    with pytest.raises(UnreadableFile, match="more than 500 events"):
        import_events(write_events(rows), VILLAGE)
