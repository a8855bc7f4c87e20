"""From the limits on a plan to the village's births and deaths."""

from engine.equations import revised, step
from engine.village.equations import limits, opening

DECISIONS = revised(
    limits.DECISIONS,
    {
        "Cotton takes": """
        Cotton and any other crops take land from maize.
            {cotton_plots} + the sum of {plant.plots: plots under other crops} ≤ {plots}
        """,
        "The village builds": """
        The village builds each project once, and only what its fund can pay for after its running costs.
            The sum of the [project price] of all to {build}
            ≤ {village_fund} − [upkeep due] − {warden_cost} if the [rule in force] is wardens and the rest covers it,
            and none may be {built} already
        """,
        "The player speaks": """
        Each family proposes a tax and limits for the village. A limit of 0 means none.
            {tax_rate} ≤ 100
            {fishing_limit} and {wood_limit} may be any whole number from 0
        """,
        "Everything that": """
        Everything that the family decides to spend is added up.
            [cost of the plan] = {food_to_buy} × [price of food]
            + the sum of {buy.quantity: quantity bought} × [market price] + [cost of planting]
            + {secondary_school_fee} × secondary pupils
            + [price of a visit] × visits to the {family_plan.doctor}
            + {business_investment}
        """,
        "A plan that": """
        A plan that the family cannot pay for is refused.
            [cost of the plan] ≤ {cash} + {borrow} + {debt_limit}
            + the sum of {sell.quantity: quantity sold} × [resale price]
        """,
    },
) + step(
    "Limits on decisions",
    """
    A scenario can leave some matters to the family. A sensible rule then decides them in the player’s place.
        [matters left to the family] = each one {left_to_family}
        whose {left_to_family.seasons} are 0 or above {seasons_played}
    """,
)

COSTS = step(
    "Note the season’s costs",
    """
    What the family decided is noted for the report.
        {family_decided} = the [matters left to the family]

    Other crops need their seed bought each season.
        [cost of planting] = the sum of {plant.plots: plots under other crops} × {custom_crops.price: price of seed}

    Supplies, wear and interest count against the family’s living. Equipment does not: it is kept.
        {supplies_spending} = [cost of planting]
        + the [market price] of the seeds, fertilizer and fuel among the {buy: purchases}
        {business_wear} = {business_depreciation} × {business_capital}
        {loan_interest} = {loan_balance} × {loan_rate} / 100
    """,
)

PAY = revised(
    opening.PAY,
    {
        "A road changes": """
        A road changes the market’s prices. The stove and refills of a fuel that is switched off are not traded.
            [market price] = the item’s {market.price}, unless it belongs to one of the {fuels_off},
            or the price of one of the {custom_equipment} or {custom_fuels}
            × {road_price_factor} if the road is {built}

        Equipment can be sold again, for less than it cost.
            [resale price] = the item’s {market.resale}, or nothing for the {custom_fuels} and {fuels_off},
            or for {custom_equipment} its price × the lesser of 0.5 and {road_price_factor}
        """,
        "The family sells": """
        The family sells, then buys.
            {market_sales} = the sum of {sell.quantity: quantity sold} × [resale price]
            {market_spending} = the sum of {buy.quantity: quantity bought} × [market price] + [cost of planting]
        """,
    },
) + step(
    "Pay",
    """
    A fuel that the scenario adds is bought by the lot, and keeps.
        {fuel_store} gains the lots bought
    """,
)

EACH_PERSON = revised(
    opening.EACH_PERSON,
    {
        "Malaria comes": """
        Malaria comes from infected neighbours. Each net covers two people, the youngest first.
            [chance of malaria] = {malaria_exposure} × [infected share] × [inventions] on malaria
            × {malaria_net_factor} for someone under one of the [nets]
            {people.illnesses} gains malaria with the [chance of malaria]
        """,
    },
)

VOTE = step(
    "The village votes",
    """
    The lake and the forest are open to all until the scenario’s rule begins.
        [rule in force] = {commons_rule} once {seasons_played} ≥ {commons_rule_from}, or else open

    Of the families’ proposals, the middle one holds, or the lower of two. A family alone gets its way.
        {agreed_tax_rate} = the middle {tax_rate}

    Limits hold only under a quota or wardens. No limit counts as the highest proposal.
        {agreed_fishing_limit} = the middle {fishing_limit}
        {agreed_wood_limit} = the middle {wood_limit},
        or both are 0 if the [rule in force] is open or public
    """,
)

RUNNING_COSTS = step(
    "Upkeep and wardens",
    """
    Every project has to be kept up, whatever donors paid towards building it.
        [upkeep due] = {project_upkeep} × the {projects.price: full price} of all that is {built},
        the {custom_projects} included
        {upkeep_spending} = [upkeep due], at most {village_fund}
        {village_fund} loses {upkeep_spending}

    If the fund falls short, the newest project closes.
        {projects_lost} = the last one {built}, if the fund could not pay the [upkeep due]
        {built} loses {projects_lost}

    Wardens are paid next, in full or not at all.
        {wardens_on_duty} = yes if the [rule in force] is wardens and {village_fund} ≥ {warden_cost}
        {warden_spending} = {warden_cost} if so
        {village_fund} loses {warden_spending}
    """,
)

PROJECTS = step(
    "Build projects",
    """
    A donor’s offer cuts a project’s price.
        [project price] = its {projects.price: full price}, or that of one of the {custom_projects}
        × {subsidy_price_factor} if it is in {subsidy_offers}

    A project is built if more than half of the families want it and the fund still covers it. It works from here on.
        {projects_built} = those to {build} that do
        {village_spending} = the sum of their [project price]
        {village_fund} loses {village_spending}
        {built} gains {projects_built}
    """,
)

VILLAGERS = revised(
    opening.VILLAGERS,
    {
        "Malaria kills": """
        Malaria kills fewer where people are healthy. The health of the families that play stands for the village’s.
            {malaria_deaths} = {village_infected}
            × ({malaria_mortality} + {malaria_mortality_per_health} × their [mean health]),
            and at least 0
        """,
    },
)
