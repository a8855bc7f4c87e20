"""What the family's equipment and the village's projects multiply."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.village.coefficients import Coefficients
    from engine.village.variables import Variables


class Effects:
    """Follows `v`, so what is bought or built counts from then on."""

    def __init__(self, v: Variables, c: Coefficients) -> None:
        self.v = v
        self.factors: dict[str, list[tuple[str, float]]] = {
            "harvest": [("irrigation", c.irrigation_factor)],
            "catch": [("boat", c.boat_factor), ("dragnet", c.dragnet_factor)],
            "business": [("road", 1 + c.business_road_effect), ("electricity", 1 + c.business_electricity_effect)],
        }
        """For each quantity, the things that multiply it, each with its factor."""

    def on(self, quantity: str, amount: float = 1.0) -> float:
        """The amount, multiplied by each thing at hand that bears on it."""
        for name, factor in self.factors.get(quantity, ()):
            if self.has(name):
                amount *= factor
        return amount

    def has(self, name: str) -> bool:
        return name in self.v.equipment or name in self.v.built

    def of(self, name: str) -> dict[str, float]:
        """What one thing would multiply, and by how much."""
        return {kind: factor for kind, things in self.factors.items() for thing, factor in things if thing == name}
