"""The lake and the forest that all the families draw on."""

from engine.village.v2.season import Season


def note_the_take(season: Season) -> None:
    """Apart from `regrow`, which changes each family's take in turn and needs all of them as they were."""
    season.catch, season.logs = season.v.fish, season.v.wood


def regrow(season: Season) -> None:
    v, c, households = season.v, season.c, season.households
    fish_wanted = season.for_each_household(lambda one: one.catch) * households
    wood_wanted = season.for_each_household(lambda one: one.logs) * households
    v.fish_taken = min(fish_wanted, max(0.0, v.fish_stock - c.refuge_share * c.fish_capacity))
    v.wood_taken = min(wood_wanted, max(0.0, v.wood_stock - c.refuge_share * c.forest_capacity))
    if v.fish_taken < fish_wanted:
        v.fish *= v.fish_taken / fish_wanted
    if v.wood_taken < wood_wanted:
        v.wood *= v.wood_taken / wood_wanted

    fish_left, wood_left = v.fish_stock - v.fish_taken, v.wood_stock - v.wood_taken
    v.fish_regrown = regrowth(fish_left, season.effects.on("lake_growth", c.fish_growth), c.fish_capacity)
    v.wood_regrown = regrowth(wood_left, season.effects.on("forest_growth", c.forest_growth), c.forest_capacity)
    v.fish_stock, v.wood_stock = fish_left + v.fish_regrown, wood_left + v.wood_regrown
    v.lake_lowest = min(v.lake_lowest, v.fish_stock / c.fish_capacity)
    v.forest_lowest = min(v.forest_lowest, v.wood_stock / c.forest_capacity)


def regrowth(left: float, rate: float, capacity: float) -> float:
    """Logistic growth, which never carries a stock past its capacity. One that is above it shrinks."""
    return min(1.0, min(rate, 1.0) * left / capacity) * (capacity - left)


def publish_catches(season: Season) -> None:
    if season.families > 1 and season.rule != "open":
        by_seat = {one.seat: one.v.fish for one in season.neighbours}
        season.v.catches = [by_seat.get(seat, 0.0) for seat in range(season.families)]
