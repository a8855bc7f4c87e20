"""What a season's decisions must keep to."""

from engine.equations import step

DECISIONS = step(
    "Limits on decisions",
    """
    Age sets how many hours a day a person has for work and school. A mother who is expecting, or trying for a
    child, has fewer.
        [capacity] =
        {hours_under_5} while {people.age} is under 5,
        {hours_age_5_to_9} from 5 to 9,
        {hours_age_10_to_14} from 10 to 14,
        {hours_adult} from 15,
        or {hours_pregnant} for a mother who is {people.pregnant} or will {try_for_child}

    School is for ages 5 to 17, and only someone with a level can attend. Secondary school takes only children who
    never missed a season of primary school.
        [school level] =
        none unless {people.age} is 5 to 17;
        primary while {people.education} < 12;
        then secondary, if their {people.role} is child and they never {people.missed_primary}

    Nobody works more than they can, and school takes time from work.
        {family_plan.hours: own hours} ≤ [capacity]
        − {hours_primary_school} if at primary school
        − {hours_secondary_school} if at secondary school,
        a limit that is never below 0

    The tasks share the hours that the family works.
        {hours_farming} + {hours_fishing} + {hours_wood} + {hours_water} + {hours_business}
        ≤ the sum of everyone’s {family_plan.hours: own hours}

    Cotton takes land from maize.
        {cotton_plots} ≤ {plots}

    Food does not keep, so the family buys at most what it lacks.
        {food_to_buy} ≤ ([family size] × {calories_needed} − {food_store}) / 1,800,
        rounded up and never below 0

    When food is short, the rations must fit the food. A season has 180 days.
        Each person’s {family_plan.daily_calories} ≤ {calories_needed} / 180
        180 × the sum of everyone’s {family_plan.daily_calories} ≤ [food at hand]

    The family sells only nets and equipment that it owns.
        {sell.quantity: quantity sold} ≤ the number in {equipment} or of [nets]

    The market has limits. Fertilizer and seeds are used up in the season that they are bought.
        After {sell: sales} and {buy: purchases}, the family has at most 1 of each piece of {equipment},
        1 lot of fertilizer, 1 lot of seeds and 1,000 [nets]

    The family can have one loan at a time.
        {borrow} ≤ {loan_offer_limit}, and only while {loan_balance} is 0

    Trying for a child takes a mother and a father.
        To {try_for_child}, both must be among the {people},
        and the mother must be of {people.age} 20 to 39 and not {people.pregnant}

    The village builds each project once, and only what its fund can pay for.
        The sum of the [project price] of all to {build} ≤ {village_fund},
        and none may be {built} already

    The player speaks for the village on tax and quotas. A quota of 0 means no limit.
        {tax_rate} ≤ 100
        {fishing_limit} and {wood_limit} may be any whole number from 0

    Everything that the family decides to spend is added up.
        [cost of the plan] = {food_to_buy} × [price of food]
        + the sum of {buy.quantity: quantity bought} × [market price]
        + {secondary_school_fee} × secondary pupils
        + [price of a visit] × visits to the {family_plan.doctor}
        + {business_investment}

    A plan that the family cannot pay for is refused.
        [cost of the plan] ≤ {cash} + {borrow} + {debt_limit}
        + the sum of {sell.quantity: quantity sold} × {market.resale: resale price}
    """,
)
