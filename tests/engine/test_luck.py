from collections import Counter
from statistics import correlation

from engine.luck import SeededLuck, derive_seed, mix, name_key


def test_the_mixer_is_splitmix64():
    # The first two outputs of SplitMix64 from seed 0.
    assert (mix(0), mix(0x9E3779B97F4A7C15)) == (0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4)


def test_a_draw_mixes_seed_step_and_name():
    assert SeededLuck(5, 3).draw("rain", 1000) == mix(mix(mix(5) + 3) ^ name_key("rain")) % 1001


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
