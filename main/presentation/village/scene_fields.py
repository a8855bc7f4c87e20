"""Lays out the family's plots in the picture of the village."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

MOST_PLOTS = 6
GRAIN_COLOURS = ("#d9542b", "#f3e6c0", "#b06bb3", "#f09a3e")


class Piece(NamedTuple):
    symbol: str
    transform: str = ""
    colour: str = ""


class Plots(NamedTuple):
    """Those under one crop."""

    symbol: str
    plots: int
    colour: str = ""


def fields(crops: Sequence[Plots], irrigated: bool) -> Iterator[Piece]:
    crops = [crop for crop in crops if crop.plots > 0][:MOST_PLOTS]
    plots = sum(crop.plots for crop in crops)
    drawn = min(plots, MOST_PLOTS)
    counts = [1] * len(crops)  # Rounding must not hide a crop.
    while sum(counts) < drawn:
        shortfalls = [drawn * crop.plots / plots - count for crop, count in zip(crops, counts, strict=True)]
        counts[shortfalls.index(max(shortfalls))] += 1
    columns, shape, width = (2, "wide", 125) if drawn <= 4 else (3, "narrow", 84)
    if irrigated:
        yield Piece("irrigation")
    for place, crop in enumerate(crop for crop, count in zip(crops, counts, strict=True) for _plot in range(count)):
        row, column = divmod(place, columns)
        transform = f"translate({12 - 9 * row + column * width} {272 + 41 * row})"
        yield Piece(f"{shape}-{crop.symbol}", transform, crop.colour)


def other_crops(plantings: Sequence[Mapping[str, Any]], coefficients: Mapping[str, Any], dry: bool) -> Iterator[Plots]:
    """Each keeps its colour from season to season. One that loses less to drought than maize stands through it."""
    planted = {planting["crop"]: planting["plots"] for planting in plantings}
    for index, crop in enumerate(coefficients.get("custom_crops", ())):
        is_hardy = any(effect["on"] == "drought_loss" and effect["factor"] < 1 for effect in crop["effects"])
        symbol = "other-dry" if dry and not is_hardy else "other"
        yield Plots(symbol, planted.get(crop["name"], 0), GRAIN_COLOURS[index % len(GRAIN_COLOURS)])
