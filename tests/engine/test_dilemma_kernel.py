"""The kernel gives the very results of the readable rules."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.dilemma import STRATEGIES, C, Chance, D, Machine, MemoryOne, Payoffs, Player, arena, match
from engine.dilemma.scoring import tally
from engine.lab.kit import Kit, kit_for
from engine.registry import get_engine
from tests.helpers import state_with

ENGINE = get_engine("dilemma")
KIT = kit_for(ENGINE)
SEEDS = np.array([0, 1, 2**64 - 1], np.uint64)
ROUGH = {"turns": 12, "noise": 0.15, "continuation": 0.8, "reward": 3.3, "sucker": -0.7}

chances = st.sampled_from([0, 1]) | st.floats(0, 1)
moods = st.tuples(st.sampled_from([C, D]) | st.builds(Chance, chances), st.integers(0, 2), st.integers(0, 2))
families = st.builds(MemoryOne, *[chances] * 5) | st.builds(Machine, moods, moods, moods)


def plain(batch):
    return [(part.dtype, part.tolist()) for part in batch[:3]], batch.setbacks


def by_the_rules(start, a, b, seed):
    c = start["coefficients"]
    return match(a, b, c["turns"], noise=c["noise"], continuation=c["continuation"], seed=int(seed))


@pytest.mark.parametrize("coefficients", [{"turns": 1}, {"turns": 15}, ROUGH])
def test_every_pair_meets_as_in_the_readable_rules(coefficients):
    start = state_with(ENGINE, **coefficients)
    payoffs = Payoffs.among(start["coefficients"])
    for seed, (a, b) in enumerate(product(STRATEGIES.values(), repeat=2)):
        batch = KIT.meet(start, [Player(a), Player(b)], np.array([seed], np.uint64))
        expected = by_the_rules(start, a, b, seed)
        assert (tuple(batch.scores[0]), batch.rounds[0]) == (expected.scores(payoffs), len(expected.a))


@pytest.mark.parametrize("name", STRATEGIES)
def test_every_bot_plays_a_series_as_in_the_readable_rules(name):
    start = state_with(ENGINE, {"opponents": ["joss", "surprise", "prober", "surprise"]}, **ROUGH)
    bots = [ENGINE.bots[name]]
    assert plain(KIT.play(start, bots, SEEDS)) == plain(Kit(ENGINE).play(start, bots, SEEDS))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    a=families,
    b=families,
    opponents=st.lists(st.sampled_from(["surprise", "surprise", *STRATEGIES]), min_size=1, max_size=20),
    shuffled=st.booleans(),
    noise=chances,
)
def test_any_memory_one_or_machine_is_played_by_the_kernel_alike(a, b, opponents, shuffled, noise):
    start = state_with(ENGINE, {"opponents": opponents, "shuffled": shuffled}, turns=3, noise=noise, continuation=0.5)
    assert plain(KIT.play(start, [Player(a)], SEEDS)) == plain(Kit(ENGINE).play(start, [Player(a)], SEEDS))
    met = KIT.meet(start, [Player(a), Player(b)], SEEDS)
    assert met.scores.tolist() == [list(by_the_rules(start, a, b, seed).scores()) for seed in SEEDS]


def test_the_longest_match_is_cut_at_the_same_turn():
    start = state_with(ENGINE, turns=2, continuation=1)
    met = KIT.meet(start, [ENGINE.bots["go-by-majority"], ENGINE.bots["defector"]], SEEDS[:1])
    assert met.rounds.tolist() == [len(by_the_rules(start, STRATEGIES["grudger"], STRATEGIES["defector"], 0).a)]
    assert (met.scores.tolist(), met.endings.tolist()) == ([[1001, 1006]], [[2, 0]])


def test_a_plain_function_takes_only_its_own_matches_to_the_readable_rules(monkeypatch):
    def copycat(mine, theirs):
        return theirs[-1] if theirs else "C"

    start, readable = state_with(ENGINE, **ROUGH), []
    monkeypatch.setattr(arena, "match", lambda *given, **terms: readable.append(given[:2]) or match(*given, **terms))
    strategies, pairs = [copycat, STRATEGIES["joss"]], np.array([[0, 1], [1, 1], [1, 0]])
    tallies = arena.play_pairs(start, strategies, pairs, SEEDS.reshape(1, 3))[0]
    assert readable == [(copycat, STRATEGIES["joss"]), (STRATEGIES["joss"], copycat)]
    for (a, b), seed, counts in zip(pairs, SEEDS, tallies, strict=True):
        assert tuple(counts) == tally(*by_the_rules(start, strategies[a], strategies[b], seed))
    own, known = (KIT.play(start, [bot], SEEDS) for bot in (KIT.adopt(copycat), ENGINE.bots["tit-for-tat"]))
    assert plain(own) == plain(known)


@pytest.mark.parametrize(
    ("key", "better", "worse"),
    [
        ("default", "tit-for-tat", "random"),
        ("default", "random", "cooperator"),
        ("no-last-turn", "tit-for-tat", "defector"),
        ("crossed-wires", "generous-tit-for-tat", "tit-for-tat"),
        ("crossed-wires", "tit-for-tat", "grudger"),
        ("long-game", "generous-tit-for-tat", "defector"),
        ("high-stakes", "alternator", "tit-for-tat"),
    ],
)
def test_the_ladder_climbs_and_each_scenario_rewards_its_lesson(key, better, worse):
    start = ENGINE.starting_state(next(scenario for scenario in ENGINE.scenarios if scenario.key == key))
    seeds = np.arange(2000, dtype=np.uint64)
    high, low = (KIT.play(start, [ENGINE.bots[name]], seeds).scores.mean() for name in (better, worse))
    assert high > low + 1
