"""The starting states that ship with the village."""

from typing import Any

from engine.contract import Scenario
from engine.village.coefficients import Coefficients
from engine.village.goods import NET
from engine.village.people import Person

# Nature that can keep up with a careful village, for the scenarios that need it.
_RENEWING_NATURE = {"fish_growth": 0.3, "forest_growth": 0.3}
_NO_MALARIA = {"epidemics_enabled": False, "free_nets_enabled": False}


def _person(name: str, role: str, gender: str, age: int, education: int) -> dict[str, Any]:
    return vars(Person(name=name, role=role, gender=gender, age=age, education=education))


SCENARIOS = (
    Scenario(
        "default",
        "Fifty years in the village",
        "Kodjo and Fatou start with a few plots and little else. Keep the family alive for 100 seasons, "
        "and find a way out of poverty that does not use up the lake and the forest.",
    ),
    Scenario(
        "one-class",
        "The first ten years",
        "Kodjo and Fatou start with a few plots and little else, in a game short enough for one class period. "
        "How far out of poverty can they climb in 20 seasons?",
        coefficients={"game_length": 20},
    ),
    Scenario(
        "lake",
        "Everyone’s lake",
        "The soil here is poor but the fishing is the best for miles, and every household fishes just as yours does. "
        "Can the family make a living from the lake for 24 seasons?",
        variables={"hours_farming": 6, "hours_fishing": 10},
        coefficients={
            **_RENEWING_NATURE,
            **_NO_MALARIA,
            "game_length": 24,
            "maize_yield": 0.5,
            "fish_per_hour": 500.0,
            "subsidies_enabled": False,
        },
    ),
    Scenario(
        "fever",
        "The fever comes",
        "Kodjo and Fatou have two small children and 4,000 CFA saved, and malaria is little more than a year away. "
        "How should they use their money to bring all four through the next 20 seasons?",
        variables={
            "people": [
                _person("Kodjo", "father", "male", 28, education=12),
                _person("Fatou", "mother", "female", 27, education=12),
                _person("Damba", "child", "female", 7, education=4),
                _person("Mamadou", "child", "male", 5, education=0),
            ],
            "births": 2,
            "cash": 4000.0,
            "fish_stock": 2200000.0,
            "food_store": 1800000.0,
            "built": ["water_pump"],
            "hours_farming": 16,
            "hours_fishing": 5,
            "hours_wood": 3,
            "hours_water": 0,
        },
        coefficients={
            **_RENEWING_NATURE,
            "game_length": 20,
            "doctor_fee": 800.0,
            "maize_yield": 1.7,
            "malaria_arrives_after": 3,
            # Weaker than by default, so that one net does not protect everybody.
            "infection_net_effect": -0.025,
            "free_nets_enabled": False,
            "subsidies_enabled": False,
            "market": [
                {"item": NET, "price": 1000.0, "resale": 0.0},
                *(entry for entry in Coefficients().market if entry["item"] != NET),
            ],
        },
    ),
    Scenario(
        "road",
        "The long way to market",
        "The fields are irrigated and the family has enough to eat, but the market town is days away and donors "
        "have offered to pay for most of a road. How much better off can the family be in 20 seasons?",
        variables={
            "built": ["irrigation"],
            "subsidy_offers": ["road"],
            "village_fund": 600000.0,
            "fish_stock": 2400000.0,
            "hours_farming": 14,
            "hours_fishing": 2,
        },
        coefficients={**_NO_MALARIA, "game_length": 20, "forest_growth": 0.15, "other_subsidy_chance": 0},
    ),
)
