"""What the family cooks with. A new fuel is one class with `@fuel` above it; they burn in this order.

A fuel's stove goes on sale wherever a starting state's `market` prices it. One that is bought and stored also needs a
`refill`, `stock_up` and a variable for its store. Raise the engine's version if an existing state would play otherwise.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from engine.village.coefficients import Coefficients
    from engine.village.season import Season


class Fuel(ABC):
    name: str
    stove: str | None = None
    """Equipment from the market that goes with it."""
    refill: str | None = None
    """The market item that supplies it."""

    @abstractmethod
    def can_cook(self, season: Season) -> float:
        """The kcal that what the family has of it would cook."""

    @abstractmethod
    def burn(self, season: Season, kcal: float) -> None:
        """Use up enough to cook `kcal`, which is at most what it `can_cook`."""

    def stock_up(self, season: Season, refills: int) -> None:  # noqa: B027
        """Take delivery of refills."""

    def smoke_protection(self, c: Coefficients) -> float:
        """What its stove adds to resistance to pneumonia."""
        return 0.0


FUELS: list[Fuel] = []
FuelType = TypeVar("FuelType", bound=type[Fuel])


def fuel(kind: FuelType) -> FuelType:
    FUELS.append(kind())
    return kind


@fuel
class Propane(Fuel):
    """Bought by the tank, needs its stove, and keeps."""

    name = "propane"
    stove = "propane_stove"
    refill = "propane"

    def can_cook(self, season: Season) -> float:
        return season.v.propane * season.c.propane_cooks if self.stove in season.v.equipment else 0.0

    def burn(self, season: Season, kcal: float) -> None:
        v = season.v
        v.propane_burnt = min(v.propane, kcal / season.c.propane_cooks)
        v.propane -= v.propane_burnt

    def stock_up(self, season: Season, refills: int) -> None:
        season.v.propane += refills * season.c.propane_per_tank

    def smoke_protection(self, c: Coefficients) -> float:
        return c.pneumonia_propane_stove_bonus


@fuel
class Wood(Fuel):
    """Gathered each season. What is not burnt is sold."""

    name = "wood"
    stove = "improved_stove"

    def can_cook(self, season: Season) -> float:
        return season.v.wood * self._kcal_per_tonne(season)

    def burn(self, season: Season, kcal: float) -> None:
        season.v.wood_burnt = min(season.v.wood, kcal / self._kcal_per_tonne(season))

    def smoke_protection(self, c: Coefficients) -> float:
        return c.pneumonia_improved_stove_bonus

    def _kcal_per_tonne(self, season: Season) -> float:
        return season.c.wood_cooks * (season.c.improved_stove_factor if self.stove in season.v.equipment else 1)


def fuels_in_play(c: Coefficients) -> list[Fuel]:
    return [known for known in FUELS if known.name not in c.fuels_off]
