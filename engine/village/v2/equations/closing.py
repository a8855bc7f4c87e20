"""From selling the season's surplus to the end of the game, and the quantities that several steps use."""

from engine.equations import revised, step, taken
from engine.village.equations import closing, common, livelihood

SELL = revised(
    closing.SELL,
    {
        "Income is all": """
        Income is all that the family earned, less transport and the oxen’s keep.
            {oxen_spending} = {oxen_upkeep} with oxen in {equipment}
            {income} = {food_income} + {wood_income} + {business_income} + {cotton_income}
            − {transport_spending} − {oxen_spending}
        """,
        "Income earns": """
        Income earns interest and is taxed. A loss does neither.
            {savings_interest} = {income} × {savings_rate}
            {taxes} = ({income} + {savings_interest}) × {agreed_tax_rate} / 100
            {cash} gains {income} + {savings_interest} − {taxes}

        A family that ends the season in debt has to sell its oxen.
            {oxen_sold} = yes if it has them and {cash} < 0
            {equipment} loses them
            {forced_sales} gains their [resale price]
            {cash} gains that too

        Wardens may catch a family that broke the fishing limit.
            {fish_over_limit} = {fish} − {agreed_fishing_limit}, if there is a limit and the catch is above it
            {fine} = {fine_multiple} × {fish_over_limit} × {fish_calories} × {food_sale_price}
            × {school_meals_price_factor} if school meals are {built},
            at most {cash}, and with the {warden_chance} if there are {wardens_on_duty}
            {cash} loses {fine}
        """,
        "Every household": """
        Every household pays about what the family that stands for it does, while any of that family live.
            {village_taxes} = the families’ mean of ({taxes} + {fine}) × [households] × [luck],
            with 0 for a family that has no {people} left
            {village_fund} gains {village_taxes}
        """,
    },
)

NEXT_LOAN = step(
    "The bank’s next offer",
    """
    The business and the equipment are what the family has besides cash.
        [collateral] = {business_capital} + the [resale price] of all its {equipment}
        {net_worth} = {cash} + [collateral] − {loan_balance}

    The bank lends more to those who own more and earn more.
        {loan_offer_limit} = {loan_collateral_share} × [collateral]
        + {loan_income_multiple} × {income}, if that is above 0
    """,
) + taken(livelihood.BANK, "The interest on a new loan", into="The bank’s next offer")

WELLBEING = step(
    "Well-being",
    """
    The family’s living is what it earned and grew for itself, less what that cost.
        {living} = {income} + {own_food}
        − {taxes} − {fine} − {supplies_spending} − {loan_interest} − {business_wear}

    The dead stay in the count, as zeros, so that losing someone never pays.
        [everyone] = the number of {people} + {deaths}
        [share alive] = the number of {people} / [everyone]

    Each doubling of a sum of money adds the same, from a floor up to a ceiling.
        [comfort] = log(the sum / [everyone] / {living_floor}) / log({living_ceiling} / {living_floor}),
        kept from 0 to 1

    Each child of 5 to 17 counts for being at school, and each older one for the schooling that they had.
        [schooling mark] = the mean, over children of {people.age} 5 or more,
        of 1 for any {people.schooling}, or from 18 of {people.education} / 26, at most 1;
        without such children it is 1, or 0 after any {deaths}

    Every season earns its share of the points for health, livelihood and schooling.
        {score_parts.health: points for health} gains {health_points}
        × the sum of everyone’s {people.health} / 100 / [everyone] / {game_length}
        {score_parts.livelihood: points for livelihood} gains {livelihood_points}
        × [share alive] × the [comfort] of {living} / {game_length}
        {score_parts.schooling: points for schooling} gains {schooling_points}
        × [share alive] × [schooling mark] / {game_length}

    The lake and the forest are each judged half by their level now, and half by their lowest.
        [lake mark] = the mean of {fish_stock} / {fish_capacity} and {lake_lowest},
        each first divided by {healthy_stock_share} and at most 1
        [forest mark] = the same of {wood_stock} / {forest_capacity} and {forest_lowest}

    What the family leaves is added in the last season.
        [points for what is left] = [share alive]
        × ({worth_points} × the [comfort] of {net_worth}
        + {lake_points} × [lake mark] + {forest_points} × [forest mark])
        {score_parts} gains the three [points for what is left], in the last season only
        {score} = the sum of the {score_parts}

    During play, well-being shows the score that the game is heading for. In the end the two are the same.
        {wellbeing} = {score} × {game_length} / {seasons_played}, counting this one,
        + [points for what is left],
        or just {score} at the [end of the game]
        {wellbeing_parts} = the six parts of that
    """,
)

SUBSIDIES = step(
    "Subsidies",
    """
    Donors keep to a timetable. An offer stands for good.
        {subsidy_offers} gains each project of the {subsidy_timetable} if {subsidies_enabled},
        {seasons_played} ≥ {subsidy_timetable.after: its season},
        and it is among the {projects} or {custom_projects} and not yet {built}
    """,
)

ENDING = (
    closing.ENDING
    + step(
        "The end of the game",
        """
    With several families, one that has died or is ruined waits for the rest.
        {neighbours} = the {families} after the first, who each play the same steps. Beside a student alone,
            the {neighbour_bots} decide for them.
        {families_out} gains each that has died or is ruined
    """,
    )
    + step(
        "The vote before a season",
        """
    Several families vote first, and then plan the season knowing the result. They do not vote on what has no effect.
        {ballot} = the family’s {tax_rate}, {fishing_limit}, {wood_limit} and {build: choice} of the {projects},
        except those that are {left_to_family}
        {resolution} = the middle proposal of each, and the projects that more than half want
    """,
    )
)

QUANTITIES = revised(
    common.QUANTITIES,
    {
        "Droughts, malaria": """
        Droughts, malaria and free nets each wait for their year.
            [years elapsed] = {year} − {base_year}
        """,
        "One net covers": """
        One net covers two people. With several families, their mean counts.
            [net coverage] = 2 × [nets] / [family size], at most 1
        """,
        "Every household": """
        The village’s households are shared equally between the families that play, and act as they do.
            [households] = {village_population} / {household_size}

        A scenario can add equipment, fuels and projects. Each multiplies the amounts that it names.
            [inventions] = the product of the {custom_equipment.effects: effects of equipment} in {equipment},
            the {custom_fuels.effects: effects of fuels} in {fuel_store}
            and the {custom_projects.effects: effects of projects} that are {built},
            or 1 if there are none
        """,
    },
)
