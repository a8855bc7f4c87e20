"""The numbers that define a village and stay fixed through a game. Each class is one category."""

from typing import Annotated, TypedDict, get_args

from engine.records import Record, Spec
from engine.village.diseases import DISEASES
from engine.village.fuels import FUELS
from engine.village.goods import EQUIPMENT, NET, Item
from engine.village.units import (
    LARGEST,
    Amount,
    Calories,
    Count,
    Exponent,
    Factor,
    Gender,
    Health,
    Money,
    Percent,
    PersonHours,
    Points,
    Positive,
    Project,
    ProjectName,
    Rain,
    Seasons,
    Share,
    ShortName,
    Year,
    Years,
)

Signed = Annotated[float, Spec(minimum=-LARGEST, maximum=LARGEST)]
HealthEffect = Annotated[Amount, Spec(unit="health points")]
Rate = Annotated[Amount, Spec(unit="% a season")]
Protection = Annotated[str, Spec(choices=(*get_args(Project), *EQUIPMENT, NET))]


class MarketItem(TypedDict):
    item: Item
    price: Money
    resale: Annotated[Money, "What the family gets for selling one."]


class ProjectPrice(TypedDict):
    project: ProjectName
    price: Money


class Child(TypedDict):
    name: ShortName
    gender: Gender


class CustomDisease(TypedDict):
    name: ShortName
    chance: Annotated[Share, "The chance that it strikes a person in a season."]
    protections: Annotated[list[Protection], "Each one that is present halves the chance."]


class Game(Record):
    game_length: Annotated[Seasons, Spec(minimum=1, maximum=1000), "The game ends after this many seasons."] = 100
    base_year: Annotated[Year, "Droughts, malaria, free nets and subsidies count their years from this one."] = 2009
    debt_limit: Annotated[Money, "How far below zero the family's cash may go."] = 100.0


class Hours(Record):
    hours_adult: Annotated[PersonHours, "What a person of 15 or more can work."] = 12
    hours_pregnant: Annotated[PersonHours, "What a mother can work while expecting or trying for a child."] = 6
    hours_age_10_to_14: Annotated[PersonHours, "What a child of 10 to 14 can work."] = 8
    hours_age_5_to_9: Annotated[PersonHours, "What a child of 5 to 9 can work."] = 4
    hours_under_5: Annotated[PersonHours, "What a child under 5 can work."] = 0


class School(Record):
    hours_primary_school: Annotated[PersonHours, "Working time that primary school takes."] = 8
    hours_secondary_school: Annotated[PersonHours, "Working time that secondary school takes."] = 8
    secondary_school_fee: Annotated[Money, "The fee for one pupil for one season."] = 1.0


class FoodAndWater(Record):
    calories_needed: Annotated[Positive, Spec(unit="kcal"), "What a person needs to eat in a season."] = 450000.0
    food_price: Annotated[Money, "The price of one unit of food, 1,800 kcal."] = 4.0
    food_sale_price: Annotated[Money, "What one kcal of surplus food sells for."] = 0.0015
    school_meal_calories: Annotated[Calories, "What school meals give each pupil in a season."] = 225000.0
    school_meals_price_factor: Annotated[Factor, "School meals multiply the prices of food by this."] = 1.2
    maize_calories: Annotated[Calories, "The food in a tonne of maize."] = 990000.0
    fish_calories: Annotated[Calories, "The food in one fish."] = 700.0
    water_needed: Annotated[Amount, Spec(unit="litres"), "What a person needs to drink in a season."] = 425.0
    water_per_hour: Annotated[Amount, Spec(unit="litres"), "Water for each daily hour and point of health."] = 2.0


class HealthAndCare(Record):
    health_per_calorie: Annotated[HealthEffect, "Lost for each kcal that a person goes short."] = 0.0004
    health_per_rest_hour: Annotated[HealthEffect, "Gained for each daily hour not worked."] = 1.0
    health_lost_to_illness: Annotated[HealthEffect, "Lost in a season with any illness."] = 25.0
    clinic_healing: Annotated[Share, "The part of the gap to full health that a clinic closes."] = 0.7
    powered_clinic_healing: Annotated[Share, "What electricity adds to the clinic's healing."] = 0.9
    doctor_fee: Annotated[Money, "The price of one visit to the doctor."] = 300.0
    clinic_fee_factor: Annotated[Factor, "A clinic multiplies the doctor's fee by this."] = 0.2
    fatal_health: Annotated[Health, "A person dies at this health or below."] = 0.0
    fatal_average_health: Annotated[Health, "A person dies whose last three seasons average less."] = 10.0
    childbirth_risk: Annotated[Percent, "The chance that a mother dies giving birth."] = 5
    childbirth_risk_with_clinic: Annotated[Percent, "The same chance once there is a clinic."] = 1


class Diseases(Record):
    flu_chance: Annotated[Share, "The chance of flu for someone with no other illness."] = 0.05
    pneumonia_health_factor: Annotated[Amount, "Resistance to pneumonia from each point of health."] = 0.11
    pneumonia_infant_penalty: Annotated[Amount, "Resistance to pneumonia that children under 5 lack."] = 9.0
    pneumonia_improved_stove_bonus: Annotated[Amount, "Resistance to pneumonia from an improved stove."] = 6.0
    pneumonia_propane_stove_bonus: Annotated[Amount, "Resistance to pneumonia from a propane stove."] = 9.0
    diarrhoea_health_factor: Annotated[Amount, "Resistance to diarrhoea from each point of health."] = 0.04
    diarrhoea_latrines_bonus: Annotated[Amount, "Resistance to diarrhoea from latrines."] = 8.0
    diarrhoea_pump_bonus: Annotated[Amount, "Resistance to diarrhoea from a water pump."] = 3.0
    malaria_health_factor: Annotated[Amount, "Resistance to malaria from each point of health."] = 0.02
    malaria_net_bonus: Annotated[Amount, "Resistance to malaria with one net for every two people."] = 8.0
    malaria_exposure: Annotated[Amount, "How strongly malaria in the village reaches the family."] = 200.0
    diseases_off: Annotated[
        list[Annotated[str, Spec(choices=tuple(disease.name for disease in DISEASES))]],
        Spec(label="Diseases switched off"),
        "These infect nobody in the family.",
    ] = []
    custom_diseases: Annotated[list[CustomDisease], Spec(max_length=20), "Diseases that this scenario adds."] = []


class MalariaInTheVillage(Record):
    epidemics_enabled: Annotated[bool, "Whether malaria arrives and spreads."] = True
    malaria_arrives_after: Annotated[Years, "When malaria arrives, counted from the base year."] = 10
    malaria_first_cases: Annotated[Count, Spec(unit="people"), "How many are infected when it arrives."] = 5
    infection_base: Annotated[Share, "The infection rate with no rain and no nets."] = 0.003
    infection_rain_effect: Annotated[Amount, "What average rain adds to the infection rate."] = 0.01
    infection_rain_exponent: Annotated[Exponent, "How steeply the infection rate rises with rain."] = 1.0
    infection_net_effect: Annotated[Signed, "What one net for every two people adds to the infection rate."] = -0.5
    recovery_base: Annotated[Share, "The part of the infected who recover each season."] = 0.3
    recovery_clinic: Annotated[Share, "What a clinic adds to recovery."] = 0.1
    recovery_powered_clinic: Annotated[Share, "What electricity at the clinic adds on top."] = 0.1
    malaria_mortality: Annotated[Share, "The part of the infected who would die each season at no health."] = 0.5
    malaria_mortality_per_health: Annotated[Signed, "What each point of mean health adds to that part."] = -0.0045
    epidemic_share: Annotated[Share, "With this part of the village infected, it is an epidemic."] = 0.3
    free_nets_enabled: Annotated[bool, "Whether nets are handed out, with an outbreak three years later."] = True
    free_nets_after: Annotated[Years, "When nets are handed out, counted from the base year."] = 15
    net_lifetime: Annotated[Seasons, Spec(minimum=1), "How long a bednet lasts."] = 10


class Population(Record):
    household_size: Annotated[Positive, Spec(unit="people"), "The size of the village's other households."] = 4.0
    birth_rate: Annotated[Share, "Births each season, as a part of the village."] = 0.02
    death_rate: Annotated[Share, "Deaths each season besides malaria, as a part of the village."] = 0.01
    children: Annotated[list[Child], Spec(max_length=100), "The family's children to come, in order of birth."] = [
        {"name": name, "gender": "male" if index % 2 else "female"}
        for index, name in enumerate(
            [
                "Damba", "Mamadou", "Awa", "Yao", "Jeanne", "Amadou", "Mariam", "Samuel", "Aminata",
                "Kuoakou", "Kady", "Jean", "Mame", "Patrick", "Sale", "Oumar", "Kuomba", "Didier",
            ]
        )
    ]  # fmt: skip


class Weather(Record):
    max_rainfall: Annotated[Rain, "A season's rain is equally likely to be anything from none to this."] = 1800.0
    average_rainfall: Annotated[Positive, Spec(unit="mm"), "The rain that counts as normal."] = 900.0
    droughts_enabled: Annotated[bool, "Whether rain can fall short enough for a drought."] = True
    drought_rainfall: Annotated[Rain, "Less rain than this is a drought, unless there is irrigation."] = 350.0
    droughts_after: Annotated[Years, "When droughts begin, counted from the base year."] = 2
    drought_factor: Annotated[Factor, "A drought multiplies the harvest by this."] = 0.5


class Farming(Record):
    plots: Annotated[int, Spec(unit="plots", minimum=1, maximum=1000), "The family's land."] = 4
    farming_hours_scale: Annotated[Amount, "Tillage from each daily hour of farming."] = 0.2
    maize_yield: Annotated[Amount, Spec(unit="tonnes"), "Maize from all plots at a tillage of 1."] = 1.0
    maize_exponent: Annotated[Exponent, "How steeply maize rises with tillage."] = 0.3
    cotton_yield: Annotated[Amount, Spec(unit="tonnes"), "Cotton from all plots at a tillage of 1."] = 0.1
    cotton_exponent: Annotated[Exponent, "How steeply cotton rises with tillage."] = 0.3
    fertilizer_maize_factor: Annotated[Factor, "Fertilizer multiplies maize by this."] = 2.0
    fertilizer_cotton_factor: Annotated[Factor, "Fertilizer multiplies cotton by this."] = 10.0
    seeds_maize_factor: Annotated[Factor, "High-yield seeds multiply maize by this."] = 2.0
    irrigation_factor: Annotated[Factor, "Irrigation multiplies the harvest by this."] = 1.5
    depleted_soil: Annotated[Share, "What soil yields more than two years after its last fertilizer."] = 0.7
    cotton_price: Annotated[Money, "What a tonne of cotton sells for."] = 18000.0
    transport_cost: Annotated[Money, "The cost of taking a tonne of cotton to market."] = 42000.0
    transport_cost_with_road: Annotated[Money, "The same cost once there is a road."] = 85.0


class LakeAndForest(Record):
    fish_per_hour: Annotated[Amount, Spec(unit="fish"), "A season's catch for each daily hour."] = 247.5
    boat_factor: Annotated[Factor, "A boat multiplies the catch by this."] = 2.0
    dragnet_factor: Annotated[Factor, "A dragnet multiplies the catch by this."] = 1.5
    fish_capacity: Annotated[Positive, Spec(unit="fish"), "The most that the lake can hold."] = 4000000.0
    fish_growth: Annotated[Share, "How fast a small stock of fish grows each season."] = 0.02
    fish_warning_share: Annotated[Share, "Reports warn when the lake is below this part of its capacity."] = 0.33
    wood_per_hour: Annotated[Amount, Spec(unit="tonnes"), "A season's wood for each daily hour."] = 9.9
    wood_price: Annotated[Money, "What a tonne of spare wood sells for."] = 9.0
    forest_capacity: Annotated[Positive, Spec(unit="tonnes"), "The most wood that the forest can hold."] = 90000.0
    forest_growth: Annotated[Share, "How fast a small forest grows each season."] = 0.01
    forest_warning_share: Annotated[Share, "Reports warn when the forest is below this part of its capacity."] = 0.33


class Cooking(Record):
    wood_cooks: Annotated[Positive, Spec(unit="kcal"), "The food that a tonne of wood cooks."] = 75000.0
    improved_stove_factor: Annotated[Positive, Spec(unit="×"), "An improved stove multiplies that."] = 1.33333333
    propane_cooks: Annotated[Positive, Spec(unit="kcal"), "The food that a kg of propane cooks."] = 250000.0
    propane_per_tank: Annotated[Amount, Spec(unit="kg"), "The propane in one tank."] = 10.0
    fuels_off: Annotated[
        list[Annotated[str, Spec(choices=tuple(fuel.name for fuel in FUELS))]],
        Spec(label="Fuels switched off"),
        "These cook nothing, and their goods leave the market.",
    ] = []


class BusinessAndBank(Record):
    business_productivity: Annotated[Factor, "Scales the income of the family's business."] = 0.8
    business_labour_share: Annotated[Share, "How much that income depends on work, not capital."] = 0.4
    business_depreciation: Annotated[Share, "The part of the capital that wears out each season."] = 0.1
    business_road_effect: Annotated[Amount, "A road multiplies business income by 1 plus this."] = 5.0
    business_electricity_effect: Annotated[Amount, "Electricity multiplies business income by 1 plus this."] = 3.0
    business_rain_exponent: Annotated[Exponent, "How steeply business income rises with rain."] = 0.4
    savings_rate: Annotated[Share, "Interest on each season's income."] = 0.0
    loan_base_rate: Annotated[Rate, "The interest on a loan before rain and epidemics."] = 2.0
    loan_rain_effect: Annotated[Rate, "What average rain adds to the interest offered."] = 1.0
    loan_epidemic_effect: Annotated[Rate, "What an epidemic adds to the interest offered."] = 1.0
    loan_term: Annotated[Seasons, Spec(minimum=1), "A loan is repaid over this many seasons."] = 8


class Market(Record):
    market: Annotated[list[MarketItem], Spec(max_length=50), "What the family can buy and sell."] = [
        {"item": "bednet", "price": 4500.0, "resale": 3600.0},
        {"item": "improved_stove", "price": 2250.0, "resale": 1800.0},
        {"item": "propane_stove", "price": 31500.0, "resale": 25200.0},
        {"item": "propane", "price": 900.0, "resale": 0.0},
        {"item": "fertilizer", "price": 20000.0, "resale": 0.0},
        {"item": "seeds", "price": 4050.0, "resale": 0.0},
        {"item": "boat", "price": 160000.0, "resale": 128000.0},
        {"item": "dragnet", "price": 100000.0, "resale": 80000.0},
    ]
    road_price_factor: Annotated[Factor, "A road multiplies the market's prices by this."] = 0.8


class Projects(Record):
    projects: Annotated[list[ProjectPrice], Spec(max_length=50), "What the village can build."] = [
        {"project": "road", "price": 27000000.0},
        {"project": "electricity", "price": 337500000.0},
        {"project": "latrines", "price": 18000000.0},
        {"project": "water_pump", "price": 3375000.0},
        {"project": "irrigation", "price": 3600000.0},
        {"project": "clinic", "price": 18000000.0},
        {"project": "school_meals", "price": 1944000.0},
    ]
    subsidies_enabled: Annotated[bool, "Whether donors offer to pay for most of a project."] = True
    subsidy_price_factor: Annotated[Factor, "A subsidy multiplies a project's price by this."] = 0.05
    road_subsidy_after: Annotated[Years, "The road can be offered once more years than this have passed."] = 5
    road_subsidy_chance: Annotated[Percent, "The chance each season of that offer."] = 50
    other_subsidies_after: Annotated[Years, "With a road, other projects can be offered from this year on."] = 8
    other_subsidy_chance: Annotated[Percent, "The chance each season of each such offer."] = 5


class Score(Record):
    score_per_health: Annotated[Points, "Each season, for each point of the family's health."] = 30.0
    score_per_purchase: Annotated[Points, "For each CFA spent in the market, less sales."] = 2.0
    score_per_project_price: Annotated[Points, "For each CFA of a project's full price."] = 0.037037037
    score_per_unpaid_loan: Annotated[Points, "Lost for each CFA still owed at the end."] = 3.0
    score_per_villager: Annotated[Points, "For each person that the village grows by."] = 12.0


class Coefficients(
    Game,
    Hours,
    School,
    FoodAndWater,
    HealthAndCare,
    Diseases,
    MalariaInTheVillage,
    Population,
    Weather,
    Farming,
    LakeAndForest,
    Cooking,
    BusinessAndBank,
    Market,
    Projects,
    Score,
):
    pass
