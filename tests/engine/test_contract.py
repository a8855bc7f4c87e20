"""What every registered engine must do."""

import copy
import itertools
import json
import math
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.arithmetic import total
from engine.faults import Faults
from engine.logic import IllegalDecision, SeededLuck, Turn, check_starting_state
from engine.registry import UnknownEngine, engines, get_engine
from engine.table import Table
from tests.strategies import json_values

PLAYTHROUGHS = Path(__file__).parent.parent / "data" / "playthroughs"
GAMES = 15
"""For each engine, shared among its bots, so that an engine with many bots takes no longer to test."""
STEPS = 250
"""A longer game is played whole, but only about this many of its steps are examined, and it counts as several games."""


@pytest.fixture(params=engines(), ids=lambda engine: f"{engine.key}-{engine.version}", scope="module")
def engine(request):
    return request.param


def played(engine, bot, seed, start=None):
    """Each step of a game, as the state before it, the move and the state after it."""
    table = Table.begin(engine, start or engine.default_state(), seed)
    steps = []
    while not table.finished:
        before = table.state
        table.move_bot(engine.to_move(before)[0], engine.bots[bot])
        steps.append((before, table.moves[-1], table.state))
    return steps


@pytest.fixture(scope="module")
def games(engine):
    found = {("random", 1): played(engine, "random", 1)}
    for bot in engine.bots:
        share = max(1, GAMES // len(engine.bots))
        for seed in itertools.count():
            found[bot, seed] = game = found.get((bot, seed)) or played(engine, bot, seed)
            if (share := share - math.ceil(len(game) / STEPS)) <= 0:
                break
    return found


def examined(game):
    """Steps spread evenly over a game, with its last, and the number of each."""
    return list(enumerate(game, start=1))[:: -math.ceil(len(game) / STEPS)][::-1]


@pytest.fixture(scope="module")
def steps(games):
    return [step for game in games.values() for _number, step in examined(game)]


def test_ours_and_a_plugin_are_found_through_entry_points():
    assert {"village", "auction"} <= {engine.key for engine in engines()}
    with pytest.raises(UnknownEngine, match="village, village@2"):
        get_engine("village", version=999)


def test_declarations_fit_together(engine):
    names = [variable.name for variable in (*engine.variables, *engine.coefficients)]
    assert len(names) == len(set(names))
    assert set(engine.decisions) <= {variable.name for variable in engine.variables}
    assert {"random", *engine.ladder} <= engine.bots.keys()


def test_every_scenario_is_a_valid_start_that_the_ladder_can_finish(engine):
    assert engine.scenarios
    for scenario in engine.scenarios:
        start = engine.starting_state(scenario)
        assert check_starting_state(engine, start) == {}
        for bot in {"random", *engine.ladder}:
            last = played(engine, bot, 0, start)[-1][2]
            assert all(engine.ending(last, seat) in engine.endings for seat in range(engine.seats(last)))


def test_default_states_share_nothing(engine):
    pristine = copy.deepcopy(engine.default_state())
    for part in engine.default_state().values():
        for value in part.values():
            if isinstance(value, list | dict):
                value.clear()
    assert engine.default_state() == pristine


def test_states_are_plain_json_of_the_declared_shape(engine, steps):
    for _before, move, after in steps:
        assert json.loads(json.dumps([move, after], allow_nan=False)) == [move, after]
        engine.state_shape.clean(after, "", faults := Faults())
        assert faults == {}


def test_a_game_replays_from_stored_json_and_changes_no_argument(engine, games):
    for (_bot, seed), game in games.items():
        for step, (before, move, after) in examined(game):
            state, decisions = json.loads(json.dumps([before, move["decisions"]], sort_keys=True))
            outcome = Turn(engine, state, decisions, SeededLuck(seed, step), move["seat"]).go()
            assert outcome.state == after
            assert (state, decisions) == (before, move["decisions"])


def test_the_seed_decides_the_game(engine, games):
    assert played(engine, "random", 0) == games["random", 0]
    assert games["random", 0] != games["random", 1]


def test_results_can_be_read_from_each_view(engine, steps):
    for before, move, after in steps:
        untouched = copy.deepcopy(after)
        view, result = engine.view(after, move["seat"]), engine.result(after, move["seat"])
        assert result.score == pytest.approx(sum(result.parts.values()))
        completed = engine.rounds(view) - engine.rounds(engine.view(before, move["seat"]))
        assert completed == 1 if engine.turn_is_round else completed >= 0
        assert all(type(value) in (int, float) for value in engine.series(view).values())
        assert all(mark.kind in engine.mark_kinds and mark.text for mark in engine.marks(view))
        assert all(count > 0 for count in engine.setbacks(view).values())
        assert after == untouched


def test_a_view_adds_nothing_to_the_state_and_only_widens_at_the_end(engine, games):
    for game in games.values():
        last = game[-1][2]
        for _number, (state, move, _after) in examined(game):
            for part, shown in engine.view(state, move["seat"]).items():
                assert shown.keys() <= engine.view(last, move["seat"])[part].keys() <= last[part].keys()


def test_bots_are_shown_only_their_view(engine):
    table, shown = Table.begin(engine, engine.default_state(), 0), []

    def spy(view, seat, luck):
        shown.append(view == engine.view(table.state, seat))
        return engine.bots["random"](view, seat, luck)

    table.play_out(lambda state, seat: spy)
    assert shown
    assert all(shown)


def test_moves_out_of_turn_or_after_the_end_are_refused(engine, games):
    first, last = games["random", 0][0][0], games["random", 0][-1][2]
    with pytest.raises(IllegalDecision, match="another player"):
        Turn(engine, first, {}, SeededLuck(0), seat=engine.seats(first)).go()
    with pytest.raises(IllegalDecision, match="over"):
        Turn(engine, last, {}, SeededLuck(0)).go()
    with pytest.raises(IllegalDecision) as refusal:
        Turn(engine, first, {"no_such_decision": 1}, SeededLuck(0)).go()
    assert list(refusal.value.errors) == ["no_such_decision"]


@settings(max_examples=150)
@given(data=st.data())
def test_any_submission_is_played_or_refused_by_field(engine, data):
    decisions = data.draw(st.dictionaries(st.sampled_from(engine.decisions), json_values, max_size=4))
    state = Table.begin(engine, engine.default_state(), 0).state
    try:
        outcome = Turn(engine, state, decisions, SeededLuck(0)).go()
    except IllegalDecision as refusal:
        at_fault = refusal.errors.keys()
    else:
        at_fault = set()
        assert engine.state_shape.holds(outcome.state)
    assert at_fault <= set(engine.decisions)


def test_the_recorded_playthrough_still_holds(engine, request):
    """If this fails, the rules changed: raise the engine's version and record again with --record-playthroughs."""
    path = PLAYTHROUGHS / f"{engine.key}-{engine.version}.jsonl"
    recording = request.config.getoption("--record-playthroughs")
    if recording:
        moves = [move for _, move, _ in played(engine, engine.ladder[2], seed=0)[:40]]
    else:
        moves = [json.loads(line) for line in path.read_text().splitlines()[::2]]
    table, lines = Table.begin(engine, engine.default_state(), 0), []
    for move in moves:
        before = table.state["variables"]
        table.submit(move["seat"], move["decisions"])
        changes = {name: value for name, value in table.state["variables"].items() if value != before.get(name)}
        # Powers differ in their last digits from one C library to the next.
        lines += [move, json.loads(json.dumps(changes), parse_float=lambda text: round(float(text), 3))]
    if recording:
        path.write_text("".join(json.dumps(line, sort_keys=True) + "\n" for line in lines))
    assert lines == [json.loads(line) for line in path.read_text().splitlines()]


def test_no_rule_or_bot_gives_floats_to_sum(engine, monkeypatch):
    """Its last digits depend on the version of Python. `engine.arithmetic.total` is for floats."""

    def sum_without_floats(numbers, start=0, real_sum=sum):
        numbers = list(numbers)
        assert float not in map(type, numbers)
        return real_sum(numbers, start)

    monkeypatch.setattr("builtins.sum", sum_without_floats)
    for bot in dict.fromkeys(("random", *engine.ladder)):
        for _step, (_before, _move, state) in examined(played(engine, bot, seed=2)):
            view = engine.view(state, 0)
            engine.series(view), engine.marks(view), engine.result(state, 0)


def test_total_adds_from_left_to_right():
    assert (total([0.1] * 10), total([1e100, 1.0, -1e100]), repr(total([]))) == (0.9999999999999999, 0.0, "0")


def test_the_rules_run_on_the_standard_library_alone():
    script = (
        "from engine.logic import *;"
        "print(Turn('village', default_state('village'), {'hours_fishing': 4}, SeededLuck(1)).go().finished)"
    )
    # -S leaves out site-packages, and with it Django and our own installed metadata.
    done = subprocess.run([sys.executable, "-S", "-c", script], cwd=PLAYTHROUGHS.parents[2], capture_output=True)
    assert done.stdout.strip() == b"False", done.stderr
