"""The village against seasons that other implementations of its model agree on."""

import copy
import json
from pathlib import Path

import pytest

from engine.logic import Turn, default_state

DATA = Path(__file__).parent.parent / "data" / "village"
DEFAULT = json.loads((DATA / "default-state.json").read_text())
SEASONS = [json.loads(line) for line in (DATA / "reference-seasons.jsonl").read_text().splitlines()]
UNORDERED = {"equipment", "built", "subsidy_offers", "bednet_ages"}
HEALTH_CHANGES = ("doctor", "rest", "clinic", "hunger", "illness", "thirst", "floor")


class RecordedLuck:
    def __init__(self, draws):
        self.draws = draws

    def draw(self, name, n):
        assert 0 <= self.draws[name] <= n
        return self.draws[name]


def play(season):
    state = {"variables": season["before"], "coefficients": {**DEFAULT["coefficients"], **season["coefficients"]}}
    untouched = copy.deepcopy((state, season["decisions"]))
    outcome = Turn("village", state, season["decisions"], RecordedLuck(season["luck"])).go()
    assert (state, season["decisions"]) == untouched
    return outcome


def assert_close(actual, expected, path):
    if isinstance(expected, dict):
        assert actual.keys() == expected.keys(), path
        for key in expected:
            assert_close(actual[key], expected[key], f"{path}.{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), path
        for index, (ours, theirs) in enumerate(zip(actual, expected, strict=True)):
            assert_close(ours, theirs, f"{path}.{index}")
    elif isinstance(expected, bool | str):
        assert actual == expected, path
    else:
        assert actual == pytest.approx(expected, rel=1e-6, abs=0.01), path


@pytest.mark.parametrize("season", SEASONS, ids=lambda season: f"{season['id']}-{season['source']}")
def test_reference_season(season):
    outcome = play(season)

    assert outcome.finished == season["finished"]
    for name, expected in season["after"].items():
        actual = outcome.state["variables"][name]
        if name == "score":
            assert abs(actual - expected) <= 1
        elif name in UNORDERED:
            assert sorted(actual) == sorted(expected), name
        else:
            assert_close(actual, expected, name)


def test_every_change_in_health_and_every_death_has_its_cause():
    causes = set()
    for season in SEASONS:
        after = play(season).state["variables"]
        health_before = {person["name"]: person["health"] for person in season["before"]["people"]}
        health_after = {person["name"]: person["health"] for person in after["people"]}
        assert {ledger["name"] for ledger in after["health_ledgers"]} == {*health_after, *after["died"]}
        for ledger in after["health_ledgers"]:
            assert ledger["newborn"] or ledger["start"] == health_before[ledger["name"]]
            assert ledger["start"] + sum(ledger[change] for change in HEALTH_CHANGES) == pytest.approx(ledger["end"])
            assert bool(ledger["cause_of_death"]) == (ledger["name"] in after["died"])
            assert ledger["cause_of_death"] or ledger["end"] == health_after[ledger["name"]]
        assert [person["name"] for person in after["departed"]] == after["died"]
        causes |= {person["cause"] for person in after["departed"]}
    assert causes >= {"childbirth", "hunger", "thirst", "illness", "weakness"}


def test_default_state_is_the_reference_one_and_all_else_starts_empty():
    state = default_state("village")
    assert not any(state["variables"].pop("score_parts").values())
    for part, expected in DEFAULT.items():
        assert {name: state[part][name] for name in expected} == expected
        assert not any(value for name, value in state[part].items() if name not in expected)
