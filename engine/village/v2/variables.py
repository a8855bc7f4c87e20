"""Version 2's variables: those that it adds or redefines by category, and then its new values for the rest.

A state holds the village and its first family under version 1's names, and any other families in `neighbours`.
"""

from typing import Annotated, NotRequired, TypedDict

from engine.records import Record, Spec
from engine.village import people as classic_people
from engine.village import variables as classic
from engine.village.people import Person
from engine.village.units import Amount, Count, HealthChange, MoneyResult, Percent, ShortName, TonnesResult
from engine.village.v2.coefficients import MOST_FAMILIES
from engine.village.v2.inventions import MOST_OF_A_KIND
from engine.village.v2.matters import Matter

Names = Annotated[list[ShortName], Spec(max_length=50)]
Fish = Annotated[float, Spec(unit="fish")]
PointsResult = Annotated[float, Spec(unit="points")]
Fullness = Annotated[float, Spec(unit="share, 0 to 1", minimum=0, maximum=1)]
_Few = Spec(max_length=MOST_OF_A_KIND)


class HealthLedger(classic_people.HealthLedger, revises=classic_people.HealthLedger):
    recovery: Annotated[HealthChange, "Gained by natural healing."] = 0.0

    @property
    def healing(self) -> float:
        return self.recovery + self.clinic


class Order(TypedDict):
    item: ShortName
    quantity: Annotated[int, Spec(minimum=0, maximum=1_000_000)]


class Planting(TypedDict):
    crop: ShortName
    plots: Annotated[Count, Spec(unit="plots")]


class Harvest(TypedDict):
    crop: ShortName
    tonnes: TonnesResult


class FuelLots(TypedDict):
    fuel: ShortName
    lots: Amount


class Votes(TypedDict):
    tax_rate: NotRequired[Percent]
    fishing_limit: NotRequired[Annotated[Count, Spec(unit="fish")]]
    wood_limit: NotRequired[Annotated[Count, Spec(unit="tonnes")]]
    build: NotRequired[Names]


class ScoreParts(TypedDict):
    health: PointsResult
    livelihood: PointsResult
    schooling: PointsResult
    net_worth: PointsResult
    lake: PointsResult
    forest: PointsResult


_NO_POINTS = ScoreParts(health=0.0, livelihood=0.0, schooling=0.0, net_worth=0.0, lake=0.0, forest=0.0)


class Belongings(Record):
    equipment: Annotated[Names, "What the family owns, such as a stove, a boat or oxen."] = []
    fuel_store: Annotated[list[FuelLots], _Few, "What it has of the fuels that this scenario adds."] = []


class Village(Record):
    built: Annotated[Names, "The projects that the village has, oldest first, such as a water pump or a road."] = []
    subsidy_offers: Annotated[Names, "The projects that donors have offered to subsidise."] = []
    lake_lowest: Annotated[Fullness, "The emptiest that the lake has been."] = 1.0
    forest_lowest: Annotated[Fullness, "The emptiest that the forest has been."] = 1.0


class DecisionsForOneSeason(Record):
    buy: Annotated[list[Order], Spec(label="Purchases", max_length=50), "Purchases in the market."] = []
    sell: Annotated[list[Order], Spec(label="Sales", max_length=50), "Equipment to sell."] = []
    build: Annotated[Names, "Projects to pay for from the village fund."] = []
    plant: Annotated[
        list[Planting], Spec(label="Other crops"), _Few, "Plots under the crops that this scenario adds."
    ] = []
    exceed_limit: Annotated[bool, Spec(label="Break the fishing limit"), "Fish on beyond the village's limit."] = False


class Results(Record):
    health_ledgers: Annotated[list[HealthLedger], "Where each change in each person's health came from."] = []
    family_decided: Annotated[list[Matter], "The matters that the family decided in the player's place."] = []
    other_crops: Annotated[list[Harvest], "The harvests of the crops that this scenario adds."] = []
    fuel_burnt: Annotated[list[FuelLots], "What was used of the fuels that this scenario adds."] = []
    supplies_spending: Annotated[MoneyResult, "The part of the market's bill that was seed, fertilizer and fuel."] = 0.0
    oxen_spending: Annotated[MoneyResult, "Spent on keeping the oxen."] = 0.0
    oxen_sold: Annotated[bool, "Whether the oxen were sold because their keep could not be paid."] = False
    seized: Annotated[Names, "Equipment that the bank sold to cover arrears."] = []
    forced_sales: Annotated[MoneyResult, "Received for those oxen and that equipment."] = 0.0
    loan_interest: Annotated[MoneyResult, "The interest that the loan ran up."] = 0.0
    business_wear: Annotated[MoneyResult, "What wore out of the business's capital."] = 0.0
    own_food: Annotated[MoneyResult, "What the food that the family kept for itself would have cost to buy."] = 0.0
    fish_over_limit: Annotated[Fish, "The part of the catch that broke the limit."] = 0.0
    fine: Annotated[MoneyResult, "Paid to the village fund, after the wardens found that out."] = 0.0
    living: Annotated[MoneyResult, "Income and own food, less tax, fines, supplies, interest and wear."] = 0.0
    income: Annotated[MoneyResult, "All earnings, less transport and the oxen's keep."] = 0.0
    ballot: Annotated[Votes, "How the family has just voted, until the season is played."] = {}


class VillageResults(Record):
    """What the last season brought to all the families alike."""

    agreed_tax_rate: Annotated[Percent, "The tax that held: the middle one of the families' proposals."] = 0
    agreed_fishing_limit: Annotated[Count, Spec(unit="fish"), "The fishing limit that held; 0 for none."] = 0
    agreed_wood_limit: Annotated[Count, Spec(unit="tonnes"), "The limit on wood that held; 0 for none."] = 0
    projects_built: Annotated[Names, "The projects that were built."] = []
    projects_lost: Annotated[Names, "The project that was given up because the fund could not pay the upkeep."] = []
    upkeep_spending: Annotated[MoneyResult, "Spent on the projects' upkeep, from the village fund."] = 0.0
    warden_spending: Annotated[MoneyResult, "Spent on wardens, from the village fund."] = 0.0
    wardens_on_duty: Annotated[bool, "Whether wardens watched the lake."] = False
    village_taxes: Annotated[MoneyResult, "The whole village's tax and fines."] = 0.0
    fish_taken: Annotated[Fish, "The whole village's catch."] = 0.0
    fish_regrown: Annotated[Fish, "The fish that grew back."] = 0.0
    wood_taken: Annotated[TonnesResult, "The wood that the whole village cut."] = 0.0
    wood_regrown: Annotated[TonnesResult, "The wood that grew back."] = 0.0
    catches: Annotated[list[Fish], "Each family's catch, where there are several and the rule makes it public."] = []
    resolution: Annotated[Votes, "What several families have just voted for, until they have acted on it."] = {}


class Score(Record):
    net_worth: Annotated[MoneyResult, "Cash, the business and what the equipment would sell for, less the loan."] = 0.0
    wellbeing: Annotated[
        PointsResult, Spec(label="Well-being"), "The final score, if the rest of the game goes as it has so far."
    ] = 0.0
    wellbeing_parts: Annotated[ScoreParts, Spec(label="Parts of well-being"), "Where it comes from."] = _NO_POINTS
    score: Annotated[PointsResult, "The points earned so far. Seasons not yet played count as zero."] = 0.0
    score_parts: Annotated[ScoreParts, "Where they came from. The last three are earned at the end."] = _NO_POINTS


class OneFamilysView(  # type: ignore[misc]
    Belongings,
    Village,
    DecisionsForOneSeason,
    Results,
    VillageResults,
    Score,
    classic.Variables,
    revises=classic.Variables,
):
    people = [
        Person(name="Kodjo", role="father", gender="male", age=30, education=12),
        Person(name="Fatou", role="mother", gender="female", age=28, education=12),
        Person(name="Damba", role="child", gender="female", age=7, education=4),
        Person(name="Mamadou", role="child", gender="male", age=5, education=0),
    ]
    births = 2
    food_store = 1800000.0
    loan_offer_limit = 1000.0
    loan_offer_rate = 6.0
    fish_stock = 2800000.0
    wood_stock = 84000.0
    hours_farming = 6
    hours_fishing = 8
    hours_wood = 4


SHARED = (
    *(classic.Time.defaults | classic.Village.defaults | Village.defaults | VillageResults.defaults),
    *("village_spending", "drought", "epidemic", "malaria_deaths", "village_births", "village_deaths"),
)
"""The variables that are the same for all the families."""
ONE_SEASON = classic.DecisionsForOneSeason.defaults | DecisionsForOneSeason.defaults
RESULTS = classic.Results.defaults | Results.defaults | VillageResults.defaults
DECISIONS = (*classic.StandingDecisions.defaults, *ONE_SEASON)


class Household(OneFamilysView, revises=OneFamilysView, without=SHARED):
    pass


class Neighbours(Record):
    neighbours: Annotated[
        list[Household],
        Spec(max_length=MOST_FAMILIES - 1),
        "The families after the first, once they have played. No family's view has them.",
    ] = []
    families_out: Annotated[list[int], "The seats of the families that have died out or been ruined."] = []


class Variables(Neighbours, OneFamilysView, revises=OneFamilysView):  # type: ignore[misc]
    pass
