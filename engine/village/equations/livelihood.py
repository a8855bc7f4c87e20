"""What the family's hours produce, its loan, and what is left in the lake and the forest."""

from engine.equations import step

WORK = step(
    "Work",
    """
    Health and schooling make a better worker. Skill fades after 50, and a child under 5 has none.
        [skill] = {people.health} / 100 × (6 + {people.education} / 2) / 12
        × 0.95 for each year of {people.age} over 50

    The family works at the average skill of its hours.
        {productivity} = the sum of [skill] × {family_plan.hours: own hours}
        / the sum of {family_plan.hours: own hours},
        or 0 if nobody works

    Fish are easy to find until the lake is less than half full.
        [lake abundance] = 1, or {fish_stock} / {fish_capacity} once that is below 0.5

    The catch grows with hours, skill and gear.
        {fish} = {fish_per_hour} × {hours_fishing} × {productivity} × [lake abundance] × [luck]
        × {boat_factor} with a boat in {equipment}
        × {dragnet_factor} with a dragnet,
        and at most {fishing_limit}, unless that is 0

    Fertilizer keeps the soil good through the second year after it is spread.
        {last_fertilized_year} becomes {year} if fertilizer is among the {buy: purchases}
        {soil} = 1 if {year} − {last_fertilized_year} ≤ 2, or else {depleted_soil}

    Both crops depend on skill, soil and water.
        [growing conditions] = {productivity} × {soil}
        × {drought_factor} in a {drought}
        × {irrigation_factor} if irrigation is {built}

    Hours in the fields till the land.
        [tillage] = {farming_hours_scale} × {hours_farming}

    Maize grows on every plot that is not under cotton.
        {maize} = {maize_yield} × [tillage] ^ {maize_exponent} × [growing conditions] × [luck]
        × ({plots} − {cotton_plots}) / {plots}
        × {fertilizer_maize_factor} if fertilizer is among the {buy: purchases}
        × {seeds_maize_factor} if seeds are

    Cotton is grown only to be sold.
        {cotton} = {cotton_yield} × [tillage] ^ {cotton_exponent} × [growing conditions] × [luck]
        × {cotton_plots} / {plots}
        × {fertilizer_cotton_factor} if fertilizer is among the {buy: purchases}

    Wood is easy to find until the forest is less than half full.
        [forest abundance] = 1, or {wood_stock} / {forest_capacity} once that is below 0.5

    Wood is gathered to cook with and to sell.
        {wood} = {wood_per_hour} × {hours_wood} × {productivity} × [forest abundance] × [luck],
        and at most {wood_limit}, unless that is 0

    Carrying water takes health, not schooling.
        {water} = {water_per_hour} × {hours_water} × [mean health] × [luck]

    The business’s tools and stock wear out, and investment renews them.
        {business_capital} becomes (1 − {business_depreciation}) × {business_capital} + {business_investment}

    The business needs both work and capital. It does better with a road, electricity and rain.
        {business_income} = {business_productivity}
        × ({productivity} × {hours_business}) ^ {business_labour_share}
        × {business_capital} ^ (1 − {business_labour_share})
        × [relative rain] ^ {business_rain_exponent}
        × (1 + {business_road_effect}) if the road is {built}
        × (1 + {business_electricity_effect}) if electricity is {built},
        or 0 in an {epidemic}
    """,
)

BANK = step(
    "The bank",
    """
    A new loan keeps the rate that was offered. Nothing is due on it in its first season.
        When the family takes a loan:
        {loan_principal} = {borrow}
        {loan_balance} = {borrow}
        {loan_rate} = {loan_offer_rate}
        {loan_arrears} = 0

    An older loan gathers interest.
        [interest] = {loan_balance} × {loan_rate} / 100

    Each season an equal part of the loan falls due, with the interest and whatever was missed.
        [payment due] = {loan_principal} / {loan_term} + [interest] + {loan_arrears},
        and at most {loan_balance} + [interest]

    The bank takes cash first, then the business’s capital.
        [paid in cash] = [payment due], at most {cash} and at least 0
        {loan_paid_from_capital} = [payment due] − [paid in cash], at most {business_capital}
        {loan_payment} = [paid in cash] + {loan_paid_from_capital}
        {cash} loses [paid in cash]
        {business_capital} loses {loan_paid_from_capital}

    What cannot be paid is carried over. A balance under 0.005 CFA ends the loan, and all of its figures become 0.
        {loan_balance} gains [interest] − {loan_payment}
        {loan_arrears} becomes [payment due] − {loan_payment}

    The bank offers more to a larger family, and to one with a business.
        {loan_offer_limit} = [family size] × {calories_needed} / 100 × [price of food] + {business_capital}

    The interest on a new loan moves with rain and with epidemics.
        {loan_offer_rate} = {loan_base_rate} × a random factor from 1 to 1.1
        + {loan_rain_effect} × [relative rain]
        + {loan_epidemic_effect} in an {epidemic}
    """,
)

LAKE_AND_FOREST = step(
    "Lake and forest",
    """
    Fish breed fastest in a half-full lake, and every household catches about what the family did.
        {fish_stock} gains {fish_growth} × {fish_stock} × (1 − {fish_stock} / {fish_capacity})
        − {fish} × [households] × a random factor from 0.9 to 1.1,
        and is at least 0

    The forest grows in the same way, and every household cuts about what the family did.
        {wood_stock} gains {forest_growth} × {wood_stock} × (1 − {wood_stock} / {forest_capacity})
        − {wood} × [households] × [luck],
        and is at least 0
    """,
)
