"""Rain, the lake and the forest."""

from engine.village.season import Season


def rain(season: Season) -> None:
    v, c = season.v, season.c
    v.rainfall = season.luck.draw("rain", 1000) / 1000 * c.max_rainfall
    if not c.droughts_enabled or season.elapsed < c.droughts_after:
        v.rainfall = max(v.rainfall, c.drought_rainfall)
    v.drought = v.rainfall < c.drought_rainfall and "irrigation" not in v.built


def abundance(stock: float, capacity: float) -> float:
    return Season.abundance(stock, capacity)


def regrow(season: Season) -> None:
    """Every household takes about what the family took."""
    v, c = season.v, season.c
    fish_taken = v.fish * season.households * (90 + season.luck.draw("village_fishing", 20)) / 100
    wood_taken = v.wood * season.households * season.fortune("village_logging")
    v.fish_stock = max(0.0, v.fish_stock + growth(v.fish_stock, c.fish_growth, c.fish_capacity) - fish_taken)
    v.wood_stock = max(0.0, v.wood_stock + growth(v.wood_stock, c.forest_growth, c.forest_capacity) - wood_taken)


def growth(stock: float, rate: float, capacity: float) -> float:
    return rate * stock * (1 - stock / capacity)
