from collections import Counter
from statistics import correlation

import pytest

from engine.luck import SeededLuck, derive_seed, mix


def test_the_mixer_is_splitmix64():
    # The first two outputs of SplitMix64 from seed 0.
    assert (mix(0), mix(0x9E3779B97F4A7C15)) == (0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4)


@pytest.mark.parametrize(
    ("seed", "step", "name", "most", "drawn"),
    [
        (5, 3, "rain", 1000, 514),
        (5, 4, "rain", 1000, 39),
        (6, 3, "rain", 1000, 531),
        (0, 0, "dice#7", 5, 5),
        (2**63 - 1, 100, "flu/Zoë", 10**9, 346_775_661),
        (1, 1, "place#2", 2**62, 3_215_808_453_105_738_638),
    ],
)
def test_draws_are_those_that_stored_games_were_played_with(seed, step, name, most, drawn):
    assert SeededLuck(seed, step).draw(name, most) == drawn


def test_derived_seeds_are_those_that_stored_games_were_played_with():
    assert derive_seed(1, "bot#0") == 18_162_028_498_411_896_635
    assert derive_seed(2**63 - 1, "attempt#1") == 502_521_195_195_412_075


def test_draws_cover_both_ends_evenly():
    counts = Counter(SeededLuck(1, step).draw("fish", 10) for step in range(11_000))
    assert sorted(counts) == list(range(11))
    assert all(880 < count < 1120 for count in counts.values())


def test_names_indexes_steps_and_derived_seeds_are_independent():
    def series(seed=1, name="dice", offset=0):
        return [SeededLuck(seed, step + offset).draw(name, 99) for step in range(4000)]

    others = [series(name="rain"), series(name="dice#1"), series(offset=1), series(2), series(derive_seed(1, "bot"))]
    assert all(abs(correlation(series(), other)) < 0.06 for other in others)
    assert series(name="dice#0") == series()
