import json
import statistics

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.lab.setup import game_seeds
from engine.lab.statistics import Distribution, paired_interval, student_t, wilson
from engine.luck import mix


@settings(max_examples=40)
@given(st.lists(st.lists(st.integers(-9999, 9999), max_size=20), max_size=5).filter(lambda c: sum(map(len, c)) > 1))
def test_chunks_merged_through_json_give_the_statistics_of_the_whole(chunks):
    merged, values = Distribution(), [value for chunk in chunks for value in chunk]
    for chunk in chunks:
        merged.merge(Distribution.from_json(json.loads(json.dumps(Distribution.of(np.array(chunk)).as_json()))))
    found = merged.moments
    assert (found.count, found.least, found.greatest) == (len(values), min(values), max(values))
    assert (found.mean, found.stdev) == pytest.approx((statistics.mean(values), statistics.stdev(values)), abs=1e-6)
    assert [one.games for one in merged.bins()] == [sum(b.low <= v < b.high for v in values) for b in merged.bins()]


def test_frequencies_do_not_grow_with_the_number_of_games():
    assert len(Distribution.of(np.linspace(1, 10, 40_000)).frequencies) == 9001


def test_intervals_match_published_values():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe, 1998.
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert [student_t(n) for n in (1, 5, 10, 100)] == pytest.approx([12.706, 2.571, 2.228, 1.984], rel=1e-3)


def test_the_paired_interval_covers_the_truth_95_times_in_100():
    draws = np.random.default_rng(1).multinomial(500, [0.06, 0.03, 0.91], 2000)
    intervals = [paired_interval(first, second, 500) for first, second, _alike in draws]
    assert np.mean([low < 0.03 < high for low, high in intervals]) == pytest.approx(0.95, abs=0.015)


def test_seeds_come_from_the_engines_mixer_and_neighbouring_runs_share_none():
    assert game_seeds(2**64 - 1, 5, 2).tolist() == [mix(mix(2**64 - 1) + n) for n in (5, 6)]
    assert not set(game_seeds(1, 0, 1000)) & set(game_seeds(2, 0, 1000))
