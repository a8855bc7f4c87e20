"""From paying for the plan to the village's births and deaths."""

from engine.equations import step

PAY = step(
    "Pay",
    """
    Food is bought in units of 1,800 kcal. School meals make it dearer.
        [price of food] = {food_price}
        × {school_meals_price_factor} if school meals are {built}
        {food_spending} = {food_to_buy} × [price of food]

    A road changes the market’s prices. The stove and refills of a fuel that is switched off are not traded.
        [market price] = the item’s {market.price}, unless it belongs to one of the {fuels_off}
        × {road_price_factor} if the road is {built}

    The family sells, then buys.
        {market_sales} = the sum of {sell.quantity: quantity sold} × {market.resale: resale price}
        {market_spending} = the sum of {buy.quantity: quantity bought} × [market price]

    Primary school is free. Secondary school is not.
        {school_spending} = {secondary_school_fee}
        × those at {family_plan.school} whose [school level] is secondary

    A clinic changes what the doctor charges.
        [price of a visit] = {doctor_fee}
        × {clinic_fee_factor} if the clinic is {built}
        {doctor_spending} = [price of a visit] × visits to the {family_plan.doctor}

    The bills are paid before anything is earned.
        {cash} becomes {cash} + {market_sales} + {borrow}
        − {food_spending} − {market_spending} − {school_spending} − {doctor_spending} − {business_investment}

    Goods change hands. The oldest nets are sold first.
        {equipment} loses what is in {sell: sales}, and gains what is in {buy: purchases}
        {bednet_ages} loses each net sold, and gains a 0 for each net bought
        {propane} gains {propane_per_tank} × tanks bought
    """,
)

EACH_PERSON = step(
    "Care, school and illness",
    """
    A visit to the doctor closes half of the gap to full health, or all of it for someone nearly well.
        {health_ledgers.doctor: gain from the doctor} = (100 − {people.health}) / 2,
        or the whole gap if health is above 90
        {people.health} gains that, if they see the {family_plan.doctor}

    A mother who tries for a child gives birth next season.
        {people.pregnant} becomes yes for the mother, if the parents {try_for_child}

    Each season at school adds to education. Staying away from primary school rules out secondary school for good.
        {people.schooling} = their [school level] if they go to {family_plan.school}, or else none
        {people.education} gains 1 if they go
        {people.missed_primary} becomes yes if their level is primary and they stay away

    Pneumonia comes with cooking smoke, and hardest to the very young. Only one stove counts.
        [pneumonia resistance] = {pneumonia_health_factor} × {people.health}
        − {pneumonia_infant_penalty} if {people.age} is under 5
        + {pneumonia_propane_stove_bonus} with a propane stove in {equipment},
        or else + {pneumonia_improved_stove_bonus} with an improved stove
        {people.illnesses} gains pneumonia if [pneumonia resistance] × [roll] / 100 < 0.5

    Diarrhoea comes with dirty water.
        [diarrhoea resistance] = {diarrhoea_health_factor} × {people.health}
        + {diarrhoea_latrines_bonus} if latrines are {built}
        + {diarrhoea_pump_bonus} if the water pump is {built}
        {people.illnesses} gains diarrhoea if [diarrhoea resistance] × [roll] / 100 < 0.5

    Malaria comes from infected neighbours, after last season’s rain. Nets protect, and no luck is involved.
        [malaria resistance] = {malaria_health_factor} × {people.health}
        + {malaria_net_bonus} × [net coverage]
        − {malaria_exposure} × [infected share] × [infection rate]
        {people.illnesses} gains malaria if [malaria resistance] < 0.5

    A scenario can add diseases of its own, each with a fixed chance.
        {people.illnesses} gains each of the {custom_diseases} with its {custom_diseases.chance},
        halved for each of its {custom_diseases.protections} that is {built}, in {equipment} or among the [nets]

    Flu is plain bad luck, and strikes only someone who has caught nothing else.
        {people.illnesses} gains flu if [roll] / 100 > 1 − {flu_chance}

    An illness lasts one season, and a disease that is switched off strikes nobody in the family.
        {people.illnesses} = only those caught this season, and none of the {diseases_off}

    Hours not worked restore health. Hours at school count as rest.
        {health_ledgers.rest: gain from rest} = {health_per_rest_hour} × ([capacity] − {family_plan.hours: own hours})
        {people.health} gains that, up to 100
    """,
)

PROJECTS = step(
    "Build projects",
    """
    A donor’s offer cuts a project’s price.
        [project price] = its {projects.price: full price}
        × {subsidy_price_factor} if it is in {subsidy_offers}

    The village fund pays, and the projects work from here on.
        {village_spending} = the sum of the [project price] of all to {build}
        {village_fund} loses {village_spending}
        {built} gains all to {build}
    """,
)

FREE_NETS = step(
    "Free nets",
    """
    In one year, a family with too few nets is given one for every two people.
        {free_nets} = [family size] / 2, rounded down,
        if {free_nets_enabled}, [years elapsed] is {free_nets_after} and the family has fewer [nets] than that
        {bednet_ages} gains a 0 for each of the {free_nets}
    """,
)

RAIN = step(
    "Rain",
    """
    Any amount of rain is as likely as any other. Until droughts begin, there is always enough.
        {rainfall} = {max_rainfall} × a random share from 0 to 1,
        but at least {drought_rainfall} unless {droughts_enabled} and [years elapsed] ≥ {droughts_after}

    Too little rain is a drought, unless the fields are irrigated.
        {drought} = yes if {rainfall} < {drought_rainfall} and irrigation is not {built}
    """,
)

VILLAGERS = step(
    "The village’s people",
    """
    Malaria arrives in the second season of its year.
        {village_infected} becomes at least {malaria_first_cases}, or the whole village if that is fewer,
        if {epidemics_enabled}, [years elapsed] is {malaria_arrives_after} and {season} is 2

    Rain breeds mosquitoes, and nets stop them.
        [infection rate] = {infection_base}
        + {infection_net_effect} × [net coverage]
        + {infection_rain_effect} × [relative rain] ^ {infection_rain_exponent},
        and at least 0

    Malaria spreads from the infected to the rest.
        [new cases] = [infection rate] × {village_infected} × ({village_population} − {village_infected}),
        at most everyone not yet infected,
        and 0 unless {epidemics_enabled} and [years elapsed] ≥ {malaria_arrives_after}

    Some of the infected recover, and more with a clinic.
        [recoveries] = {village_infected} × ({recovery_base}
        + {recovery_clinic} if the clinic is {built}
        + {recovery_powered_clinic} if it has electricity too)

    Malaria kills fewer where people are healthy. The family’s health stands for the village’s.
        {malaria_deaths} = {village_infected}
        × ({malaria_mortality} + {malaria_mortality_per_health} × [mean health]),
        and at least 0

    Villagers are born and die.
        {village_births} = {birth_rate} × {village_population}
        {village_deaths} = {death_rate} × {village_population} + {malaria_deaths}
        {village_population} gains {village_births} − {village_deaths},
        and is rounded and at least 0

    The infected are counted again.
        {village_infected} gains [new cases] − [recoveries] − {malaria_deaths} − {death_rate} × {village_infected},
        and is rounded and kept from 0 to {village_population}

    Three years after the free nets comes an outbreak.
        {village_infected} becomes at least {epidemic_share} × {village_population} + 1, rounded down,
        and at most the whole village,
        if {epidemics_enabled}, {free_nets_enabled} and [years elapsed] is {free_nets_after} + 3

    With enough of the village infected, it is an epidemic.
        {epidemic} = yes if anyone lives in the village and [infected share] ≥ {epidemic_share}
    """,
)
