"""Work, the lake and the forest, the loan, and meals."""

from engine.equations import revised, step
from engine.village.equations import home, livelihood

WORK = revised(
    livelihood.WORK,
    {
        "Fish are easy": """
        The emptier the lake, the harder the fish are to find.
            [lake abundance] = ({fish_stock} / {fish_capacity}) ^ 0.5, at most 1
        """,
        "The catch grows": """
        The catch grows with hours, skill and gear.
            {fish} = {fish_per_hour} × {hours_fishing} × {productivity} × [lake abundance] × [luck]
            × {boat_factor} with a boat in {equipment}
            × {dragnet_factor} with a dragnet
            × [inventions] on the catch,
            and at most {agreed_fishing_limit}, unless that is 0 or the family chose to {exceed_limit}
        """,
        "Both crops": """
        A drought takes part of the harvest.
            [drought loss] = (1 − {drought_factor}) × [inventions] on drought loss, and at most 1

        Every crop depends on skill, soil, water and oxen.
            [growing conditions] = {productivity} × {soil}
            × (1 − [drought loss]) in a {drought}
            × {irrigation_factor} if irrigation is {built}
            × {oxen_factor} with oxen in {equipment}
            × [inventions] on the harvest
        """,
        "Maize grows": """
        Maize grows on every plot that has no other crop.
            {maize} = {maize_yield} × [tillage] ^ {maize_exponent} × [growing conditions] × [luck]
            × ({plots} − {cotton_plots} − {plant.plots: plots under other crops}) / {plots}
            × {fertilizer_maize_factor} if fertilizer is among the {buy: purchases}
            × {seeds_maize_factor} if seeds are

        A crop that the scenario adds grows as maize would on its plots, but for its own effects. It gains from
        fertilizer, and not from maize’s seeds.
            {other_crops} = {maize_yield} × [tillage] ^ {maize_exponent} × [growing conditions] × maize’s [luck]
            × {plant.plots: its plots} / {plots}
            × {fertilizer_maize_factor} if fertilizer is among the {buy: purchases},
            with the harvest and the [drought loss] each multiplied by {custom_crops.effects: its effect} on them
        """,
        "Wood is easy": """
        The thinner the forest, the farther the walk for wood.
            [forest abundance] = ({wood_stock} / {forest_capacity}) ^ 0.5, at most 1
        """,
        "Wood is gathered": """
        Wood is gathered to cook with and to sell.
            {wood} = {wood_per_hour} × {hours_wood} × {productivity} × [forest abundance] × [luck]
            × [inventions] on wood,
            and at most {agreed_wood_limit}, unless that is 0
        """,
        "Carrying water": """
        Carrying water takes health, not schooling.
            {water} = {water_per_hour} × {hours_water} × [mean health] × [luck] × [inventions] on water
        """,
    },
) + step(
    "Work",
    """
    What the scenario adds may help the business too.
        {business_income} becomes {business_income} × [inventions] on business
    """,
)

LAKE_AND_FOREST = step(
    "Lake and forest",
    """
    Every household takes what the family that stands for it does. A last refuge is out of everyone’s reach.
        {fish_taken} = the families’ mean {fish} × [households],
        at most {fish_stock} − {refuge_share} × {fish_capacity}
        {wood_taken} = the families’ mean {wood} × [households],
        at most {wood_stock} − {refuge_share} × {forest_capacity}

    If the village wanted more than that, every family’s take shrinks in proportion.
        {fish} becomes its share of {fish_taken}
        {wood} becomes its share of {wood_taken}

    The fish that are left breed, and fastest in a half-full lake. They never outgrow it.
        [fish left] = {fish_stock} − {fish_taken}
        {fish_regrown} = ({fish_growth} × [inventions] on lake growth, at most 1)
        × [fish left] × (1 − [fish left] / {fish_capacity})
        {fish_stock} becomes [fish left] + {fish_regrown}

    The forest grows back in the same way.
        [wood left] = {wood_stock} − {wood_taken}
        {wood_regrown} = ({forest_growth} × [inventions] on forest growth, at most 1)
        × [wood left] × (1 − [wood left] / {forest_capacity})
        {wood_stock} becomes [wood left] + {wood_regrown}

    The lowest level of each is remembered.
        {lake_lowest} becomes {fish_stock} / {fish_capacity}, if that is lower
        {forest_lowest} becomes {wood_stock} / {forest_capacity}, if that is lower

    Where several families play, they may see each other’s catches.
        {catches} = each family’s {fish}, unless the [rule in force] is open
    """,
)

BANK = step(
    "The bank",
    """
    If a family that is already behind cannot pay again, the bank first sells its equipment, the dearest first.
        {seized} = with {loan_arrears}, as much {equipment} as it takes
        for {cash} + {business_capital} to reach the [payment due]
        {equipment} loses {seized}
        {forced_sales} gains its [resale price]
        {cash} gains that too
    """,
) + revised(livelihood.BANK, {"The bank offers": "", "The interest on a new loan": ""})

EAT = revised(
    home.EAT,
    {
        "A clinic closes": """
        Part of the gap to full health closes by itself.
            {health_ledgers.recovery} = {natural_healing} × (100 − {people.health})

        A clinic closes more of it, and more still with electricity.
            {health_ledgers.clinic: gain from the clinic} = (100 − {people.health})
            × ({clinic_healing} + {powered_clinic_healing} with electricity, together at most 1 − {natural_healing}),
            if the clinic is {built}
        """,
        "Several illnesses": """
        Several illnesses cost no more health than one.
            {health_ledgers.illness} = − {health_lost_to_illness} × [inventions] on illness,
            if they have any {people.illnesses}
        """,
        "Hunger, illness": """
        Healing, hunger and illness tell on health together.
            {people.health} gains {health_ledgers.recovery} + {health_ledgers.clinic: gain from the clinic}
            + {health_ledgers.hunger} + {health_ledgers.illness}, which are both 0 or less,
            and is kept from 0 to 100
        """,
    },
)

COOK = revised(
    home.COOK,
    {
        "The family keeps": """
        The family keeps as much of its grain and fish as it will need, counting a new baby and school meals.
            {food_harvested} = ({maize} + {other_crops}) × {maize_calories} + {fish} × {fish_calories}
            {food_wanted} = the number of {people} × {calories_needed} − {school_meals_food},
            kept within 0 to {food_harvested}
        """,
        "Food is no use": """
        Food is no use without fuel to cook it.
            [fuel needed] = [inventions] on fuel needed
            {fuel_could_cook} = ({wood} × [cooked by a tonne]
            + {propane} × {propane_cooks} with a propane stove in {equipment}
            + the lots in {fuel_store} × {custom_fuels.cooks: what a lot cooks}) / [fuel needed],
            leaving out any {fuels_off}
            {food_cooked} = {food_wanted}, at most {fuel_could_cook}
        """,
        "Propane burns": """
        Fuels that the scenario adds burn first, then propane, then wood. All but wood keep.
            {fuel_burnt} = the food that each cooks × [fuel needed] / {custom_fuels.cooks: what a lot cooks}
            {fuel_store} loses {fuel_burnt}
            {propane_burnt} = the food that it cooks × [fuel needed] / {propane_cooks}
            {propane} loses {propane_burnt}
            {wood_burnt} = the rest of {food_cooked} × [fuel needed] / [cooked by a tonne]
        """,
    },
) + step(
    "Cook next season’s food",
    """
    Food that the family keeps is part of its living, at what it would cost to buy.
        {own_food} = ({food_store}, at most the number of {people} × {calories_needed}) × {food_price} / 1,800
    """,
)
