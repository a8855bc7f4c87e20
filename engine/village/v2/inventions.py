"""The crops, fuels, equipment and projects that a starting state adds, as data."""

from typing import Annotated, Literal, TypedDict, get_args

from engine.records import Spec
from engine.village.units import Money, Positive, ShortName

MOST_OF_A_KIND = 10
RESALE_SHARE = 0.5
LEAST_FUEL_NEEDED = 0.01

CropQuantity = Literal["harvest", "drought_loss"]
HouseholdQuantity = Literal[CropQuantity, "catch", "wood", "water", "business", "fuel_needed", "illness", "malaria"]
VillageQuantity = Literal[HouseholdQuantity, "lake_growth", "forest_growth"]

Icon = Literal["tool", "sun", "flame", "grain", "leaf", "tree", "water", "fish", "animal", "wheel", "house", "health"]
_Factor = Annotated[float, Spec(unit="×", minimum=0, maximum=10, default=1.0), "Above 1 raises it; below 1 lowers it."]
_Name = Annotated[ShortName, "As students see it."]
_Icon = Annotated[Icon, "Its picture in the form and the village."]


def _effects(quantities: object) -> Spec:
    return Spec(max_length=len(get_args(quantities)))


class CropEffect(TypedDict):
    on: Annotated[CropQuantity, Spec(label="Multiplies")]
    factor: _Factor


class HouseholdEffect(TypedDict):
    on: Annotated[HouseholdQuantity, Spec(label="Multiplies")]
    factor: _Factor


class VillageEffect(TypedDict):
    on: Annotated[VillageQuantity, Spec(label="Multiplies")]
    factor: _Factor


class CustomCrop(TypedDict):
    name: _Name
    price: Annotated[Money, "The seed for one plot, for one season."]
    icon: Annotated[_Icon, Spec(default="grain")]
    effects: Annotated[list[CropEffect], _effects(CropQuantity), "How it differs from maize on the same plots."]


class CustomFuel(TypedDict):
    name: _Name
    price: Annotated[Money, "The price of one lot."]
    icon: Annotated[_Icon, Spec(default="flame")]
    cooks: Annotated[Positive, Spec(unit="kcal", default=1_000_000.0), "The food that one lot cooks."]
    effects: Annotated[list[HouseholdEffect], _effects(HouseholdQuantity), "They hold while the family has some."]


class CustomEquipment(TypedDict):
    name: _Name
    price: Annotated[Money, "It sells again for half of this."]
    icon: _Icon
    effects: Annotated[list[HouseholdEffect], _effects(HouseholdQuantity), "They hold while the family owns it."]


class CustomProject(TypedDict):
    name: _Name
    price: Annotated[Money, "Paid from the village fund, which also pays its upkeep."]
    icon: Annotated[_Icon, Spec(default="house")]
    effects: Annotated[list[VillageEffect], _effects(VillageQuantity), "They hold while the village has it."]


Invention = CustomCrop | CustomFuel | CustomEquipment | CustomProject
