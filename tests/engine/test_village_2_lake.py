"""Several families on one lake: their votes, their secrets, and the instructor's switches."""

import itertools
import json
from pathlib import Path

import pytest

from benchmarks.lessons import lake as lessons
from benchmarks.lessons.games import VILLAGE, scenario
from engine.faults import Faults
from engine.logic import IllegalDecision
from engine.table import Table
from engine.village.v2 import lake, meeting
from engine.village.v2.season import read

PLAYTHROUGHS = Path(__file__).parent.parent / "data" / "playthroughs"
BOTS = VILLAGE.bots


def table_of(key="governed-lake", seed=1, **changes):
    return Table.begin(VILLAGE, scenario(key, **{"families": 3} | changes), seed)


def step(table, *plans):
    for seat, plan in zip(VILLAGE.to_move(table.state), plans, strict=True):
        table.submit(seat, plan)


def vote(table, *limits):
    step(table, *({"fishing_limit": limit} for limit in limits))


def fish(table, *hours, breaking=()):
    step(table, *({"hours_fishing": own, "exceed_limit": seat in breaking} for seat, own in enumerate(hours)))


def seen(table, seat):
    return VILLAGE.view(table.state, seat)["variables"]


def test_under_wardens_keeping_the_quota_pays_best():
    (finding,) = lessons.under_wardens(32, sizes=[3])
    assert finding.holds, finding


def test_without_the_risk_of_a_fine_cheating_pays():
    start, honest = scenario("governed-lake", families=3, warden_chance=0.0), lessons.RESTRAINED
    kept = lessons.mean_score(start, honest, honest, 1)
    for way, cheat in lessons.CHEATS.items():
        assert lessons.mean_score(start, cheat, honest, 1) > kept, way


@pytest.mark.parametrize(
    ("limits", "agreed"),
    [((900, 100, 500), 500), ((0, 100, 500), 500), ((0, 0, 100), 0), ((100, 200, 300, 400), 200)],
)
def test_the_middle_proposal_holds_and_no_limit_counts_as_the_highest(limits, agreed):
    vote(table := table_of(families=len(limits)), *limits)
    assert seen(table, 1)["resolution"] == {"fishing_limit": agreed}
    assert VILLAGE.is_mid_round(table.state)
    assert VILLAGE.rounds(table.state) == 0
    fish(table, *[8] * len(limits))
    assert seen(table, 1)["agreed_fishing_limit"] == agreed
    assert (seen(table, 1)["fish"] == agreed) == bool(agreed)
    assert not VILLAGE.is_mid_round(table.state)


def test_a_vote_cannot_be_changed_while_acting():
    vote(table := table_of(), 500, 500, 500)
    step(table, *[{"fishing_limit": 9000}] * 3)
    assert seen(table, 0)["agreed_fishing_limit"] == 500


def test_whole_households_vote_on_tax_and_projects():
    table = table_of("default", village_fund=600_000.0)
    assert meeting.agenda(table.state) == ["tax_rate", "fishing_limit", "wood_limit", "build"]
    step(
        table,
        {"tax_rate": 5, "build": ["latrines", "water_pump"]},
        {"tax_rate": 40, "build": ["latrines"]},
        {"tax_rate": 20},
    )
    step(table, {}, {}, {})
    for seat in range(3):
        assert (seen(table, seat)["agreed_tax_rate"], seen(table, seat)["built"]) == (20, ["latrines"])


@pytest.mark.parametrize("key", ["shared-lake", "trap"])
def test_there_is_no_vote_on_what_would_have_no_effect(key):
    assert meeting.agenda(table_of(key, commons_rule="open").state) == []


def test_the_order_of_arrival_changes_nothing():
    ends = []
    for order in itertools.permutations(range(3)):
        table = table_of(game_length=3)
        while not table.finished:
            for seat in order:
                table.move_bot(seat, BOTS[("greedy", "random", "restrained")[seat]])
        ends.append(json.dumps(table.state))
    assert len(set(ends)) == 1


@pytest.mark.parametrize(("rule", "is_public"), [("open", False), ("public", True)])
def test_catches_are_seen_only_as_the_rule_allows(rule, is_public):
    one, other = (table_of("shared-lake", commons_rule=rule) for _ in range(2))
    fish(one, 5, 2, 9)
    fish(other, 5, 9, 2)
    assert seen(one, 0)["catches"] == [seen(one, seat)["fish"] for seat in range(3) if is_public]
    assert (VILLAGE.table_series(one.state).keys() == {"lake_full"}) != is_public
    differing = {name for name, value in rounded(seen(one, 0)).items() if rounded(seen(other, 0))[name] != value}
    assert differing == ({"catches"} if is_public else set())


def test_a_pending_move_and_a_neighbours_ballot_are_in_no_view():
    one, other = table_of(), table_of()
    before = seen(one, 0)
    one.submit(1, {"fishing_limit": 111})
    assert seen(one, 0) == seen(one, 2) == before
    step(one, {"fishing_limit": 500}, {"fishing_limit": 999})
    vote(other, 500, 222, 888)
    assert seen(one, 0) == seen(other, 0)
    one.submit(2, {"hours_fishing": 12, "exceed_limit": True})
    assert seen(one, 0) == seen(other, 0)


def test_wardens_fine_only_the_cheat_and_the_fund_gets_it():
    vote(table := table_of(warden_chance=1.0, cash=50_000.0), 2000, 2000, 2000)
    fish(table, 8, 8, 8, breaking=[1])
    cheat = seen(table, 1)
    assert [seen(table, seat)["fine"] > 0 for seat in range(3)] == [False, True, False]
    assert cheat["fine"] == pytest.approx(3 * lake.worth(cheat["fish"] - 2000, *read(table.state)))
    assert cheat["village_fund"] > 100_000
    assert VILLAGE.table_series(table.state)["over_quota"] == 1


def test_a_rule_switched_between_rounds_holds_from_the_next():
    fish(table := table_of("shared-lake"), 8, 8, 8)
    table.state = VILLAGE.switched(table.state, {"commons_rule": "wardens", "warden_chance": 1.0})
    assert seen(table, 0)["catches"] == []
    vote(table, 1000, 1000, 1000)
    fish(table, 8, 8, 8, breaking=[2])
    assert seen(table, 0)["catches"][:2] == [1000, 1000]
    assert seen(table, 2)["fine"]
    table.state = VILLAGE.switched(table.state, {"commons_rule": "open"})
    fish(table, 8, 8, 8)
    assert (seen(table, 0)["catches"], seen(table, 0)["agreed_fishing_limit"]) == ([], 0)


@pytest.mark.parametrize("doomed", [0, 2])
def test_the_others_play_on_when_a_family_dies_out(doomed):
    table = table_of("default", game_length=8)
    while not VILLAGE.is_out(table.state, doomed):
        for seat in range(3):
            table.submit(seat, {"hours_water": 0}) if seat == doomed else table.move_bot(seat, BOTS["steward"])
    score = VILLAGE.result(table.state, doomed).score
    assert not table.finished
    with pytest.raises(IllegalDecision):
        table.submit(doomed, {})
    table.play_out(VILLAGE.stand_in)
    assert seen(table, 1)["catches"][doomed] == 0
    assert [VILLAGE.ending(table.state, seat) == "survived" for seat in range(3)] == [
        seat != doomed for seat in range(3)
    ]
    assert VILLAGE.result(table.state, doomed).score == score


def test_what_a_family_works_out_about_the_lake_is_what_happens():
    table = table_of("shared-lake")
    before = read(table.state)
    fish(table, 10, 3, 6)
    own, *others = (seen(table, seat)["fish"] for seat in range(3))
    v, c = read(VILLAGE.view(table.state, 0))
    assert lake.others_last_catch(v, c) == pytest.approx(sum(others) / 2, rel=0.02)
    assert lake.fullness_after(*before, own, sum(others) / 2) == pytest.approx(
        v.fish_stock / c.fish_capacity, abs=0.005
    )


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize("key", ["governed-lake", "default"])
def test_every_bot_plays_among_others_and_the_states_keep_their_shape(key, bot):
    table = table_of(key, game_length=4)
    while not table.finished:
        table.move_bot(VILLAGE.to_move(table.state)[0], BOTS[bot])
        stored = json.loads(json.dumps(table.state, allow_nan=False))
        VILLAGE.state_shape.clean(stored, "", faults := Faults())
        assert (stored, faults) == (table.state, {})
        table.state = stored


@pytest.mark.parametrize("key", ["shared-lake", "governed-lake"])
def test_the_recorded_lake_still_holds(key, request):
    """If this fails, the rules or the bots changed. Record again with --record-playthroughs."""
    table, lines = table_of(key, seed=0), []
    while not table.finished:
        for seat in VILLAGE.to_move(table.state):
            table.move_bot(seat, BOTS[("restrained", "greedy", "conditional")[seat]])
        views = [seen(table, seat) for seat in range(3)]
        own = {
            name: [view[name] for view in views]
            for name in ("ballot", "hours_fishing", "fish", "fine", "cash", "score")
        }
        lines.append(rounded(own | {name: views[0][name] for name in ("resolution", "fish_stock", "village_fund")}))
    path = PLAYTHROUGHS / f"village-2-{key}.jsonl"
    if request.config.getoption("--record-playthroughs"):
        path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert lines == [json.loads(line) for line in path.read_text().splitlines()]


def rounded(data):
    """The last digits depend on the order of a sum, and on the C library."""
    return json.loads(json.dumps(data), parse_float=lambda text: round(float(text), 2))
