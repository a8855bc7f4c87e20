"""Everything that changes from season to season. Each class is one category."""

from typing import Annotated, NotRequired, TypedDict

from engine.records import Record, Spec
from engine.village.goods import Equipment, Item
from engine.village.people import CauseOfDeath, HealthLedger, Person
from engine.village.units import (
    LARGEST,
    MOST_NETS,
    MOST_PEOPLE,
    Amount,
    Calories,
    CaloriesResult,
    Count,
    FamilyHours,
    Money,
    MoneyResult,
    Name,
    PeopleResult,
    Percent,
    PersonHours,
    ProjectName,
    Rain,
    Seasons,
    TonnesResult,
    Year,
    Years,
)

TASKS = ("hours_farming", "hours_fishing", "hours_wood", "hours_water", "hours_business")

WholeMoney = Annotated[Count, Spec(unit="CFA")]
Projects = Annotated[list[ProjectName], Spec(max_length=50)]


class PersonPlan(TypedDict):
    name: Name
    hours: NotRequired[Annotated[PersonHours, "How long they work."]]
    doctor: NotRequired[Annotated[bool, "Whether they see the doctor."]]
    school: NotRequired[Annotated[bool, "Whether they go to school."]]
    daily_calories: NotRequired[Annotated[Count, Spec(unit="kcal a day"), "Their ration, if food is short."]]


class Order(TypedDict):
    item: Item
    quantity: Annotated[int, Spec(minimum=0, maximum=1_000_000)]


class Departed(TypedDict):
    name: Name
    age: Years
    cause: CauseOfDeath
    illnesses: list[Name]
    year: Year
    season: int


class ScoreParts(TypedDict):
    health: float
    income: float
    purchases: float
    projects: float
    village: float
    unpaid_loan: float


class Time(Record):
    year: Annotated[Year, "The year of the coming season."] = 2011
    season: Annotated[int, Spec(minimum=1, maximum=2), "The coming season: the first or second of its year."] = 1
    seasons_played: Annotated[Seasons, "How far the game has come."] = 0


class Family(Record):
    people: Annotated[
        list[Person],
        Spec(max_length=MOST_PEOPLE),
        "The living members of the family. Each needs about 450,000 kcal in the food store for the first season.",
    ] = [
        Person(name="Kodjo", role="father", gender="male", age=15, education=12),
        Person(name="Fatou", role="mother", gender="female", age=15, education=12),
    ]
    births: Annotated[Count, Spec(unit="people"), "Children born to the family so far."] = 0
    deaths: Annotated[Count, Spec(unit="people"), "Members of the family who have died so far."] = 0
    departed: Annotated[list[Departed], "Who has died, when and why."] = []


class Belongings(Record):
    cash: Annotated[Money, Spec(minimum=-LARGEST), "The family's money."] = 1000.0
    food_store: Annotated[Calories, "Food cooked last season, to eat in the coming one."] = 900000.0
    equipment: Annotated[list[Equipment], "The stoves and fishing gear that the family owns."] = []
    bednet_ages: Annotated[list[Seasons], Spec(max_length=MOST_NETS), "The age of each net that it owns."] = []
    propane: Annotated[Amount, Spec(unit="kg"), "Propane in store."] = 0.0
    last_fertilized_year: Annotated[Year, "The soil stays good through the second year after this."] = 2010
    business_capital: Annotated[Money, "The tools and stock of the family's business."] = 0.0


class Loan(Record):
    loan_principal: Annotated[Money, "The sum borrowed."] = 0.0
    loan_balance: Annotated[Money, "What is still owed."] = 0.0
    loan_rate: Annotated[Amount, Spec(unit="% a season"), "The interest on the loan."] = 0.0
    loan_arrears: Annotated[Money, "What fell due and could not be paid."] = 0.0
    loan_offer_limit: Annotated[Money, "The most that the bank would lend now."] = 36000.0
    loan_offer_rate: Annotated[Amount, Spec(unit="% a season"), "The interest that it would charge."] = 2.5


class Village(Record):
    village_population: Annotated[Count, Spec(unit="people"), "Everyone in the village."] = 1000
    village_infected: Annotated[Count, Spec(unit="people"), "Villagers with malaria."] = 0
    village_fund: Annotated[Money, "Taxes saved up for projects."] = 0.0
    built: Annotated[Projects, "The projects that the village has."] = []
    subsidy_offers: Annotated[Projects, "The projects that donors have offered to subsidise."] = []
    fish_stock: Annotated[Amount, Spec(unit="fish"), "The fish in the lake."] = 4000000.0
    wood_stock: Annotated[Amount, Spec(unit="tonnes"), "The wood in the forest."] = 80000.0
    rainfall: Annotated[Rain, "Rain in the last season."] = 0.0


class StandingDecisions(Record):
    """They hold until the player changes them."""

    hours_farming: Annotated[FamilyHours, "The family's work in the fields."] = 10
    hours_fishing: Annotated[FamilyHours, "The family's work on the lake."] = 6
    hours_wood: Annotated[FamilyHours, Spec(label="Hours gathering wood"), "The family's work gathering wood."] = 2
    hours_water: Annotated[FamilyHours, Spec(label="Hours fetching water"), "The family's work fetching water."] = 6
    hours_business: Annotated[
        FamilyHours, Spec(label="Hours in the business"), "The family's work in its business."
    ] = 0
    cotton_plots: Annotated[Count, Spec(unit="plots"), "Plots under cotton. The rest grow maize."] = 0
    tax_rate: Annotated[Percent, "The part of every household's income that goes to the village fund."] = 0
    fishing_limit: Annotated[Count, Spec(unit="fish"), "The most a household may catch; 0 for no limit."] = 0
    wood_limit: Annotated[Count, Spec(unit="tonnes"), "The most a household may cut; 0 for no limit."] = 0


class DecisionsForOneSeason(Record):
    """The state keeps those last played, but they never carry over."""

    family_plan: Annotated[list[PersonPlan], Spec(max_length=MOST_PEOPLE), "Each person's season."] = []
    try_for_child: Annotated[bool, "The mother becomes pregnant, and gives birth next season."] = False
    food_to_buy: Annotated[Count, Spec(unit="units of 1,800 kcal"), "Food to cover a shortfall."] = 0
    buy: Annotated[list[Order], Spec(label="Purchases", max_length=50), "Purchases in the market."] = []
    sell: Annotated[list[Order], Spec(label="Sales", max_length=50), "Nets and equipment to sell."] = []
    business_investment: Annotated[WholeMoney, "Cash to add to the business's capital."] = 0
    borrow: Annotated[WholeMoney, "A new loan."] = 0
    build: Annotated[Projects, "Projects to pay for from the village fund."] = []


class Results(Record):
    """What the last season brought."""

    food_spending: Annotated[MoneyResult, "Spent on food."] = 0.0
    market_sales: Annotated[MoneyResult, "Received for nets and equipment."] = 0.0
    market_spending: Annotated[MoneyResult, "Spent in the market."] = 0.0
    school_spending: Annotated[MoneyResult, "Spent on school fees."] = 0.0
    doctor_spending: Annotated[MoneyResult, "Spent on the doctor."] = 0.0
    village_spending: Annotated[MoneyResult, "Spent on projects, from the village fund."] = 0.0
    free_nets: Annotated[int, Spec(unit="nets"), "Nets that the family was given."] = 0
    nets_worn_out: Annotated[int, Spec(unit="nets"), "Nets that reached the end of their life."] = 0
    drought: Annotated[bool, "Whether the crops lacked water."] = False
    epidemic: Annotated[bool, "Whether malaria was an epidemic."] = False
    malaria_deaths: Annotated[PeopleResult, "Villagers who died of malaria."] = 0.0
    village_births: Annotated[PeopleResult, "Villagers born."] = 0.0
    village_deaths: Annotated[PeopleResult, "Villagers who died, of any cause."] = 0.0
    productivity: Annotated[float, Spec(unit="×"), "The workers' skill, from health, schooling and age."] = 0.0
    soil: Annotated[float, Spec(unit="×"), "What the soil yielded, against fertilized soil."] = 0.0
    fish: Annotated[float, Spec(unit="fish"), "The family's catch."] = 0.0
    maize: Annotated[TonnesResult, "The maize harvest."] = 0.0
    cotton: Annotated[TonnesResult, "The cotton harvest."] = 0.0
    wood: Annotated[TonnesResult, "Wood gathered."] = 0.0
    water: Annotated[float, Spec(unit="litres"), "Water fetched."] = 0.0
    water_wanted: Annotated[float, Spec(unit="litres"), "Water that had to be fetched; none with a pump."] = 0.0
    business_income: Annotated[MoneyResult, "Earned by the business."] = 0.0
    loan_payment: Annotated[MoneyResult, "Paid to the bank."] = 0.0
    loan_paid_from_capital: Annotated[MoneyResult, "The part of it that the bank took from the business."] = 0.0
    food_short: Annotated[bool, "Whether there was too little for everyone to eat their fill."] = False
    food_harvested: Annotated[CaloriesResult, "The food in the maize and fish."] = 0.0
    food_wanted: Annotated[CaloriesResult, "As much of it as the family needs next season."] = 0.0
    food_cooked: Annotated[CaloriesResult, "As much of that as the fuel could cook."] = 0.0
    fuel_could_cook: Annotated[CaloriesResult, "The food that all the family's fuel was enough for."] = 0.0
    school_meals_food: Annotated[CaloriesResult, "Food from school meals, for next season."] = 0.0
    wood_burnt: Annotated[TonnesResult, "Wood used for cooking."] = 0.0
    propane_burnt: Annotated[float, Spec(unit="kg"), "Propane used for cooking."] = 0.0
    health_ledgers: Annotated[list[HealthLedger], "Where each change in each person's health came from."] = []
    died: Annotated[list[Name], "Who died."] = []
    food_income: Annotated[MoneyResult, "Earned from food that was not cooked."] = 0.0
    wood_income: Annotated[MoneyResult, "Earned from wood that was not burnt."] = 0.0
    cotton_income: Annotated[MoneyResult, "Earned from cotton, before transport."] = 0.0
    transport_spending: Annotated[MoneyResult, "Spent taking cotton to market."] = 0.0
    cotton_rotted: Annotated[bool, "Whether cotton was lost because transport could not be paid."] = False
    income: Annotated[MoneyResult, "All earnings, less transport."] = 0.0
    savings_interest: Annotated[MoneyResult, "Interest on that income."] = 0.0
    taxes: Annotated[MoneyResult, "The family's tax."] = 0.0
    village_taxes: Annotated[MoneyResult, "The whole village's tax."] = 0.0


class Score(Record):
    score: Annotated[Count, Spec(unit="points"), "Points so far."] = 0
    score_parts: Annotated[ScoreParts, "Where the points so far came from."] = {
        "health": 0.0,
        "income": 0.0,
        "purchases": 0.0,
        "projects": 0.0,
        "village": 0.0,
        "unpaid_loan": 0.0,
    }


class Variables(Time, Family, Belongings, Loan, Village, StandingDecisions, DecisionsForOneSeason, Results, Score):
    pass
