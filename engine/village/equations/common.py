"""Quantities that several steps use. Each is worked out from the values at the step that uses it."""

from engine.equations import step

QUANTITIES = step(
    "Used in several steps",
    """
    Droughts, malaria, free nets and subsidies each wait for their year.
        [years elapsed] = {year} − {base_year}

    The family is counted before any birth or death.
        [family size] = the number of {people} when the season began

    The family’s health, on average.
        [mean health] = the sum of everyone’s {people.health} / the number of {people}

    The bednets that the family owns.
        [nets] = the number of {bednet_ages}

    One net covers two people.
        [net coverage] = 2 × [nets] / [family size]

    Rain is measured against a normal season’s.
        [relative rain] = {rainfall} / {average_rainfall}

    The part of the village that has malaria.
        [infected share] = {village_infected} / {village_population}, or 0 in an empty village

    Every household in the village is taken to act as the family does.
        [households] = {village_population} / {household_size}

    A little good or bad fortune, drawn separately for each use in each season. No decision changes it.
        [luck] = a random factor from 0.95 to 1.05

    Like a throw of dice, drawn separately for each use in each season. No decision changes it.
        [roll] = a random whole number from 0 to 100
    """,
)
