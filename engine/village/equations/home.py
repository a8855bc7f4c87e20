"""Eating, birth, cooking, drinking and death."""

from engine.equations import step

EAT = step(
    "Eat",
    """
    The family eats what it cooked last season and what it has bought. What is left over is lost.
        [food at hand] = {food_store} + 1,800 × {food_to_buy}
        {food_short} = yes if [food at hand] < [family size] × {calories_needed}

    Everyone eats their fill, or else their ration for 180 days. Going short costs health.
        {health_ledgers.eaten} = {calories_needed},
        or 180 × their {family_plan.daily_calories} if {food_short: food is short}
        {health_ledgers.hunger} = {health_per_calorie} × ({health_ledgers.eaten} − {calories_needed})

    A clinic closes part of the gap to full health, and more of it with electricity.
        {health_ledgers.clinic: gain from the clinic} = (100 − {people.health})
        × ({clinic_healing} + {powered_clinic_healing} with electricity, together at most 1),
        if the clinic is {built}

    Several illnesses cost no more health than one.
        {health_ledgers.illness} = − {health_lost_to_illness} if they have any {people.illnesses}

    Hunger, illness and the clinic tell on health together.
        {people.health} gains {health_ledgers.clinic: gain from the clinic}
        + {health_ledgers.hunger} + {health_ledgers.illness}, which are both 0 or less,
        and is kept from 0 to 100
    """,
)

BIRTH = step(
    "Birth",
    """
    A mother who was expecting when the season began gives birth. The baby’s health is a matter of luck.
        {people} gains a baby, the next of the {children}, whose {people.health} is a [roll]
        {births} gains 1
        {people.pregnant} becomes no

    Childbirth can kill the mother. A clinic changes the risk.
        {people} loses the mother if a [roll] > 100 − {childbirth_risk},
        or > 100 − {childbirth_risk_with_clinic} if the clinic is {built}
        If so:
        {died} gains her name
        {deaths} gains 1
        {departed} gains her record, with the {year} and {season}
    """,
)

COOK = step(
    "Cook next season’s food",
    """
    The family keeps as much of its maize and fish as it will need, counting a new baby.
        {food_harvested} = {maize} × {maize_calories} + {fish} × {fish_calories}
        {food_wanted} = the number of {people} × {calories_needed}, at most {food_harvested}

    An improved stove makes wood go further.
        [cooked by a tonne] = {wood_cooks}
        × {improved_stove_factor} with an improved stove in {equipment}

    Food is no use without fuel to cook it.
        {fuel_could_cook} = {wood} × [cooked by a tonne]
        + {propane} × {propane_cooks} with a propane stove in {equipment},
        leaving out any {fuels_off}
        {food_cooked} = {food_wanted}, at most {fuel_could_cook}

    Propane burns first, and what is left of it keeps. Wood cooks the rest.
        {propane_burnt} = {food_wanted} / {propane_cooks}, at most {propane},
        or 0 without its stove or if it is among the {fuels_off}
        {propane} loses {propane_burnt}
        {wood_burnt} = ({food_cooked} − {propane_burnt} × {propane_cooks}) / [cooked by a tonne]

    What was cooked, with any school meals, is next season’s food.
        {school_meals_food} = {school_meal_calories} × those with any {people.schooling}, if school meals are {built}
        {food_store} = {food_cooked} + {school_meals_food}
    """,
)

DRINK = step(
    "Drink",
    """
    Without a pump, all of the family’s water must be fetched.
        {water_wanted} = the number of {people} × {water_needed},
        or 0 if the water pump is {built}

    If there is too little, everyone loses health in proportion to what is missing.
        {health_ledgers.thirst} = −100 × ({water_wanted} − {water}) / {water_wanted}, if any is missing
        {people.health} loses that much, down to 0
    """,
)

DEATHS = step(
    "Deaths",
    """
    A person dies when their health gives out, or after three seasons of very poor health before this one.
        {people} loses anyone whose {people.health} ≤ {fatal_health},
        or the mean of whose {people.health_history} < {fatal_average_health}

    The dead are remembered. When health gives out, the cause is the season’s greatest loss.
        {died} gains their names
        {deaths} gains 1 for each
        {departed} gains a record of each, with the {year}, {season} and {health_ledgers.cause_of_death}
    """,
)
