"""Version 2's coefficients: those that it adds or redefines by category, and then its new values for the rest."""

from typing import Annotated, Literal, TypedDict, get_args

from engine.records import Record, Spec
from engine.village import coefficients as classic
from engine.village.goods import EQUIPMENT, FARM_SUPPLIES, NET, REFILLS
from engine.village.units import Factor, Money, Points, Positive, Seasons, Share, ShortName
from engine.village.v2.inventions import MOST_OF_A_KIND, CustomCrop, CustomEquipment, CustomFuel, CustomProject
from engine.village.v2.matters import LeftToFamily, Matter

OXEN = "oxen"
MOST_FAMILIES = 8

CommonsRule = Literal["open", "public", "quota", "wardens"]
Neighbour = Literal["restrained", "greedy", "conditional", "novice", "steward"]
_Few = Spec(max_length=MOST_OF_A_KIND)
_Living = Annotated[Positive, Spec(unit="CFA")]


class MarketItem(TypedDict):
    item: Annotated[str, Spec(choices=(NET, *EQUIPMENT, OXEN, *REFILLS, *FARM_SUPPLIES))]
    price: Money
    resale: Annotated[Money, "What the family gets for selling one."]


class CustomDisease(TypedDict):
    name: ShortName
    chance: Annotated[Share, "The chance that it strikes a person in a season."]
    protections: Annotated[
        list[ShortName], "Each one that is present halves the chance: bednet, or any equipment or project."
    ]


class Subsidy(TypedDict):
    project: ShortName
    after: Annotated[Seasons, "The offer comes once this many seasons have been played."]


class Game(Record):
    families: Annotated[
        int,
        Spec(unit="families", minimum=1, maximum=MOST_FAMILIES),
        "How many play. They start alike, and each stands for an equal part of the village's households.",
    ] = 1
    neighbour_bots: Annotated[
        list[Neighbour],
        Spec(label="Bot neighbours", min_length=1, max_length=MOST_FAMILIES - 1),
        "Who plays the other families when a student plays alone. A short list is repeated.",
    ] = ["steward"]
    left_to_family: Annotated[
        list[LeftToFamily],
        Spec(label="Left to the family", max_length=len(get_args(Matter))),
        "Decisions that a sensible rule makes in the player's place, for the first seasons or for the whole game.",
    ] = []


class HealthAndCare(Record):
    natural_healing: Annotated[Share, "The part of the gap to full health that closes by itself each season."] = 0.3
    clinic_healing: Annotated[Share, "What a clinic adds to natural healing."] = 0.4


class Diseases(Record):
    malaria_exposure: Annotated[Factor, "A person's chance of malaria is the village's infected share times this."] = (
        1.0
    )
    malaria_net_factor: Annotated[Share, "A net multiplies that chance by this, for the two who sleep under it."] = 0.3
    custom_diseases: Annotated[list[CustomDisease], Spec(max_length=20), "Diseases that this scenario adds."] = []


class Farming(Record):
    oxen_factor: Annotated[Factor, "Oxen multiply the harvest by this."] = 1.8
    oxen_upkeep: Annotated[Money, "What oxen cost to keep for a season."] = 600.0


class LakeAndForest(Record):
    refuge_share: Annotated[Share, "The part of a full lake or forest that nobody can reach."] = 0.05


class Commons(Record):
    commons_rule: Annotated[
        CommonsRule,
        "Open: no limits. Public: catches are seen too. Quota: limits apply, but can be broken. Wardens: with fines.",
    ] = "quota"
    commons_rule_from: Annotated[Seasons, "Access is open until this many seasons have been played."] = 0
    warden_cost: Annotated[Money, "What wardens cost the village fund each season."] = 25000.0
    warden_chance: Annotated[Share, "The chance that they catch a family that breaks the fishing limit."] = 0.5
    fine_multiple: Annotated[Factor, "The fine is what the extra fish would sell for, times this."] = 3.0


class BusinessAndBank(Record):
    loan_collateral_share: Annotated[
        Share, "The bank lends this part of what the business and equipment are worth."
    ] = 0.5
    loan_income_multiple: Annotated[Factor, "On top, it lends the last season's income times this."] = 1.0


class Market(Record):
    market: Annotated[list[MarketItem], Spec(max_length=50), "What the family can buy and sell."] = [
        {"item": "seeds", "price": 700.0, "resale": 0.0},
        {"item": "fertilizer", "price": 900.0, "resale": 0.0},
        {"item": "bednet", "price": 600.0, "resale": 0.0},
        {"item": "improved_stove", "price": 600.0, "resale": 300.0},
        {"item": "dragnet", "price": 1000.0, "resale": 500.0},
        {"item": "propane_stove", "price": 2400.0, "resale": 1200.0},
        {"item": "propane", "price": 900.0, "resale": 0.0},
        {"item": "boat", "price": 3000.0, "resale": 1500.0},
        {"item": "oxen", "price": 7000.0, "resale": 3500.0},
    ]


class Projects(Record):
    project_upkeep: Annotated[Share, "Each season, the fund pays this part of each project's full price."] = 0.04
    subsidies_enabled: Annotated[bool, "Whether donors offer to pay for part of a project."] = True
    subsidy_timetable: Annotated[list[Subsidy], Spec(max_length=50), "When donors make each offer."] = [
        {"project": "clinic", "after": 8},
        {"project": "electricity", "after": 12},
    ]


class Inventions(Record):
    custom_crops: Annotated[list[CustomCrop], _Few, "Food crops that this scenario adds."] = []
    custom_fuels: Annotated[list[CustomFuel], _Few, "Fuels that it adds. They keep, need no stove and burn first."] = []
    custom_equipment: Annotated[list[CustomEquipment], _Few, "Equipment that it adds to the market."] = []
    custom_projects: Annotated[list[CustomProject], _Few, "Projects that it adds."] = []


class Score(Record):
    health_points: Annotated[Points, "For a family in full health in every season."] = 25.0
    livelihood_points: Annotated[Points, "For a living at the ceiling in every season."] = 45.0
    schooling_points: Annotated[Points, "For every child in school in every season."] = 15.0
    worth_points: Annotated[Points, "For ending with a net worth at the ceiling."] = 5.0
    lake_points: Annotated[Points, "For a lake that stayed healthy throughout."] = 5.0
    forest_points: Annotated[Points, "For a forest that stayed healthy throughout."] = 5.0
    living_floor: Annotated[_Living, "A living or net worth of this much a person earns no points."] = 600.0
    living_ceiling: Annotated[_Living, "This much a person earns them all."] = 15000.0
    healthy_stock_share: Annotated[Share, Spec(minimum=0.01), "A lake or forest this full counts as healthy."] = 0.5


class Coefficients(
    Game,
    HealthAndCare,
    Diseases,
    Farming,
    LakeAndForest,
    Commons,
    BusinessAndBank,
    Market,
    Projects,
    Inventions,
    Score,
    classic.Coefficients,
    revises=classic.Coefficients,
    without=(
        "malaria_health_factor",
        "malaria_net_bonus",
        "road_subsidy_after",
        "road_subsidy_chance",
        "other_subsidies_after",
        "other_subsidy_chance",
        *classic.Score.defaults,
    ),
):
    game_length = 20

    secondary_school_fee = 300.0
    water_per_hour = 4.0
    health_per_calorie = 0.00015
    powered_clinic_healing = 0.3
    birth_rate = 0.015
    diarrhoea_latrines_bonus = 20.0
    diarrhoea_pump_bonus = 1.0

    malaria_arrives_after = 5
    malaria_first_cases = 100
    infection_base = 0.0007
    infection_rain_effect = 0.0003
    infection_net_effect = -0.0006
    malaria_mortality = 0.03
    malaria_mortality_per_health = -0.00025
    epidemic_share = 0.5

    droughts_after = 3
    drought_factor = 0.4
    maize_yield = 1.1
    seeds_maize_factor = 1.5
    fertilizer_maize_factor = 1.6
    fertilizer_cotton_factor = 3.0

    fish_per_hour = 350.0
    fish_growth = 0.5
    forest_capacity = 120000.0
    forest_growth = 0.25

    business_productivity = 24.0
    business_labour_share = 0.6
    business_road_effect = 0.5
    business_electricity_effect = 0.8
    loan_base_rate = 5.0

    subsidy_price_factor = 0.5
    projects = [
        {"project": "latrines", "price": 150000.0},
        {"project": "water_pump", "price": 400000.0},
        {"project": "clinic", "price": 600000.0},
        {"project": "school_meals", "price": 800000.0},
        {"project": "irrigation", "price": 2000000.0},
        {"project": "road", "price": 4000000.0},
        {"project": "electricity", "price": 8000000.0},
    ]
