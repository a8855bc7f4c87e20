"""From selling the season's surplus to the end of the game."""

from engine.equations import step

SELL = step(
    "Sell",
    """
    Food that was not cooked is sold.
        {food_income} = ({food_harvested} − {food_cooked}), rounded down, × {food_sale_price}
        × {school_meals_price_factor} if school meals are {built}

    Wood that was not burnt is sold.
        {wood_income} = ({wood} − {wood_burnt}) × {wood_price}

    Cotton must be carried to market, at a cost that depends on the road.
        {cotton_income} = {cotton} × {cotton_price}
        {transport_spending} = {cotton} × {transport_cost},
        or × {transport_cost_with_road} instead if the road is {built}

    Cotton rots if the family cannot pay to carry it. It then earns nothing and costs nothing.
        {cotton_rotted} = yes if there is {cotton} and {transport_spending}
        > {cash} + {food_income} + {wood_income} + {business_income} + {cotton_income}

    Income is all that the family earned, less transport.
        {income} = {food_income} + {wood_income} + {business_income} + {cotton_income} − {transport_spending}

    Income earns interest and is taxed. A loss does neither.
        {savings_interest} = {income} × {savings_rate}
        {taxes} = ({income} + {savings_interest}) × {tax_rate} / 100
        {cash} gains {income} + {savings_interest} − {taxes}

    Every household pays about the same tax as the family.
        {village_taxes} = {taxes} × [households] × [luck], while any of the family’s {people} live
        {village_fund} gains {village_taxes}
    """,
)

TIME = step(
    "Time passes",
    """
    A year has two seasons, and everyone has their birthday at the end of the second.
        {year} gains 1 after {season} 2
        {people.age} gains 1 then too
        {season} becomes the other one
        {seasons_played} gains 1

    Each person’s last three seasons of health are kept.
        {people.health_history} gains their {people.health}, and drops the oldest

    Nets wear out.
        {bednet_ages} gains 1 on each age, and drops those that reach {net_lifetime}
        {nets_worn_out} = the number dropped
    """,
)

SCORE = step(
    "Score",
    """
    Points come from health, income, goods, projects and a growing village. A loan left unpaid at the end costs points.
        [points this season] = {score_per_health} × the sum of everyone’s {people.health}
        + {income}
        + {score_per_purchase} × ({market_spending} − {market_sales})
        + {score_per_project_price} × the {projects.price: full price} of all to {build}
        + {score_per_villager} × ({village_births} − {village_deaths})
        − {score_per_unpaid_loan} × {loan_balance} at the [end of the game]

    The score adds up over the seasons.
        {score} gains [points this season], and is rounded down and at least 0
        {score_parts} gains the six parts of those points, each in a total of its own
    """,
)

SUBSIDIES = step(
    "Subsidies",
    """
    In time, donors may offer to pay for most of the road. An offer stands for good.
        {subsidy_offers} gains the road if {subsidies_enabled}, it is among the {projects} and not {built},
        [years elapsed] > {road_subsidy_after}
        and a [roll] < {road_subsidy_chance}

    Once there is a road, they may offer the other projects.
        {subsidy_offers} gains each other project not yet {built} if {subsidies_enabled}, the road is built,
        [years elapsed] ≥ {other_subsidies_after}
        and a [roll] < {other_subsidy_chance}
    """,
)

WARNINGS = step(
    "Warnings in the report",
    """
    The report can warn that the lake is running low. This changes nothing in the game.
        The lake is low if {fish_stock} < {fish_warning_share} × {fish_capacity}

    It can warn about the forest in the same way.
        The forest is low if {wood_stock} < {forest_warning_share} × {forest_capacity}
    """,
)

ENDING = step(
    "The end of the game",
    """
    The game ends when the family has died, is ruined by debt, or has lived through every season.
        [end of the game] = when none of the {people} is left,
        or {cash} < − {debt_limit},
        or {seasons_played} ≥ {game_length}
    """,
)
