"""Each reader, given a damaged copy of good input, either reads it or refuses it with words that can be printed.

For a longer search: FUZZ_EXAMPLES=2000 pytest tests/security/test_readers.py
"""

import copy
import io
import json
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.events_file import import_events
from engine.files import UnreadableFile, decode
from engine.lab.champions import Champion, read_champion
from engine.lab.errors import LabError
from engine.lab.saved import Reader
from engine.lab.tally import Tally
from engine.logic import IllegalDecision, SeededLuck, Turn
from engine.registry import get_engine
from engine.state_file import read_state, write_state
from main.rosters.reading import read_roster
from tests.helpers import ROOT

DATA = ROOT / "tests" / "data"
fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", "25")))
every_engine = pytest.mark.parametrize(
    "engine",
    [get_engine(key) for key in ("village", "village@2", "dilemma", "mod10", "risk")],
    ids=lambda e: f"{e.key}-{e.version}",
)


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


ODD_TEXT = ["", "\0", "\ud800", "a\udfffb", "²", "٣", "%s", "{0}", "1e999", "9" * 5000, "\n"]
ODD_NUMBERS = [0, -1, 0.5, 2**63, 10**400, -(10**400), 1e308, 5e-324, float("inf"), float("nan")]
ODD_VALUES = [*ODD_TEXT, *ODD_NUMBERS, None, True, [], {}, [None], [[]], [{}], {"\ud800": 1}, {"\0": 1}, nested(200)]
ODD_BYTES = [
    *(b"\0", b"\xed\xa0\x80", b"\xff\xfe", b"\x81", b"\xef\xbb\xbf", b'"', b"'", b",", b";", b"\t", b"\r", b"\n"),
    *(b"{", b"}", b"[", b"<", b"@", b"\\ud800", b"'\\ud800'", b"{'\\0'}", b"1e999", b"**9**9", "²".encode()),
    *(b"9" * 5000, b"(" * 3000, b"[" * 3000, b"-" * 900, b"not " * 200, b".a" * 400, b"x" * 140_000),
]


@st.composite
def damaged_json(draw, good):
    """One or two parts, at any depth, are replaced, removed or given an odd name."""
    holder = {"whole": copy.deepcopy(good)}
    for _ in range(draw(st.integers(1, 2))):
        parent, key = holder, "whole"
        while isinstance(part := parent[key], dict | list) and part and draw(st.integers(0, 9)) < 9:
            parent, key = part, draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
        action = draw(st.integers(0, 9)) if parent is not holder else 0
        if action == 9:
            del parent[key]
        elif action == 8 and isinstance(parent, dict):
            parent[draw(st.sampled_from(ODD_TEXT))] = parent.pop(key)
        else:
            parent[key] = copy.deepcopy(ODD_VALUES[draw(st.integers(0, len(ODD_VALUES) - 1))])
    return holder["whole"]


@st.composite
def damaged_bytes(draw, good):
    content = bytearray(good)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        content[start : start + draw(st.integers(0, 12))] = draw(st.sampled_from(ODD_BYTES) | st.binary(max_size=3))
    return bytes(content)


def assert_storable(value):
    """As PostgreSQL's JSON must be."""
    assert "\\u0000" not in json.dumps(value, ensure_ascii=False, allow_nan=False).encode().decode().replace("\\\\", "")


def assert_printable(refusal):
    assert 0 < len(str(refusal).encode()) < 100_000


@every_engine
@fuzz
@given(data=st.data())
def test_decisions(engine, data):
    state = engine.start(engine.starting_state(engine.scenarios[0]), SeededLuck(1))
    seat = engine.to_move(state)[0]
    good = engine.bots["random"](engine.view(state, seat), seat, SeededLuck(data.draw(st.integers(0, 5))))
    try:
        outcome = Turn(engine, state, data.draw(damaged_json(good)), SeededLuck(2)).go()
    except IllegalDecision as refusal:
        assert_printable(" ".join([*refusal.faults, *refusal.faults.values()]))
    else:
        assert_storable(outcome)


@every_engine
@fuzz
@given(data=st.data())
def test_states(engine, data):
    good = json.loads(write_state(engine, engine.starting_state(engine.scenarios[0]), "Name", "Description"))
    check_state(json.dumps(data.draw(damaged_json(good))), engine)


@fuzz
@given(damaged_json(json.loads((DATA / "columbia" / "state.json").read_bytes())))
def test_another_programs_states(document):
    check_state(json.dumps(document), get_engine("village"))


def check_state(text, engine):
    try:
        imported = read_state(text, engine)
    except UnreadableFile as refusal:
        assert_printable(refusal)
    else:
        assert_storable([imported, engine.start(imported.state, SeededLuck(1))])


@pytest.mark.parametrize("path", [ROOT / "events.csv", DATA / "columbia" / "events.csv"], ids=["own", "other"])
@fuzz
@given(data=st.data())
def test_events(path, data):
    good = b"".join(path.read_bytes().splitlines(keepends=True)[:6])
    try:
        imported = import_events(decode(data.draw(damaged_bytes(good))), get_engine("village"))
    except UnreadableFile as refusal:
        assert_printable(refusal)
    else:
        assert_storable([[vars(event) for event, _ in imported.events], imported.problems, imported.notes])


@pytest.mark.parametrize("name", ["canvas.csv", "blackboard.xls", "typed.csv"])
@fuzz
@given(data=st.data())
def test_rosters(name, data):
    try:
        roster = read_roster(decode(data.draw(damaged_bytes((DATA / "rosters" / name).read_bytes()))))
    except UnreadableFile as refusal:
        assert_printable(refusal)
    else:
        assert_storable([student.summary() for student in roster.students])


SAVED = Tally.of(["win", "loss"], np.array([0, 1, 1]), np.array([5, 7, 9]), np.array([1.5, 0, 2])).as_json()


@pytest.mark.parametrize(
    "texts",
    [
        damaged_json(SAVED).map(json.dumps),
        damaged_bytes(b"outcome,turns,score\nwin,5,1.5\nloss,7,0\nWin 244\n").map(lambda b: b.decode(errors="replace")),
    ],
    ids=["json", "csv"],
)
@fuzz
@given(data=st.data())
def test_saved_results(texts, data):
    reader = Reader(["win", "loss"])
    try:
        reader.read(io.StringIO(data.draw(texts), newline=None))
    except UnreadableFile as refusal:
        assert_printable(refusal)
    else:
        reader.flush()
        json.dumps(reader.tally.as_json(), ensure_ascii=False, allow_nan=False).encode()


@pytest.mark.parametrize("name", ["\ud800", "\0"], ids=["surrogate", "nul"])
def test_a_name_that_is_not_text_is_refused_in_text(name):
    engine = get_engine("village")
    with pytest.raises(IllegalDecision, match=r"^\?: “\?” cannot be set"):
        Turn(engine, engine.default_state(), {name: 1}, SeededLuck(1)).go()
    with pytest.raises(UnreadableFile, match="damaged character"):
        Reader(["win"]).read([json.dumps(SAVED | {"setbacks": {name: 1}})])


@fuzz
@given(data=st.data())
def test_champions(tmp_path, data):
    engine = get_engine("village")
    genome, path = engine.genomes[0], tmp_path / "champion.json"
    path.write_text(json.dumps(data.draw(damaged_json(Champion(genome, genome.defaults()).as_json(engine, "", 1)))))
    try:
        assert_storable(read_champion(engine, path).genes)
    except LabError as refusal:
        assert_printable(refusal)


@pytest.mark.parametrize("depth", [300, 600, 900, 100_000])
def test_deep_nesting_is_refused_wherever_it_stands(tmp_path, depth):
    engine, deep, path = get_engine("village"), "[" * depth + "]" * depth, tmp_path / "champion.json"
    for text in ('{"variables": {"cash": DEEP}}', '{"variables": {"people": DEEP}}', '{"engine": DEEP}'):
        with pytest.raises(UnreadableFile):
            read_state(text.replace("DEEP", deep), engine)
    with pytest.raises(UnreadableFile):
        Reader(["win"]).read([f'{{"outcomes": {deep}}}'])
    path.write_text(f'{{"format": "mvsim-champion", "format_version": 1, "engine": {deep}}}')
    with pytest.raises(LabError):
        read_champion(engine, path)
